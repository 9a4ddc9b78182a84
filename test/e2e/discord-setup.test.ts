import { expect, test } from 'vitest';
import { lacksDesktop, launchDesktop } from '../support/desktop.ts';
import { startDiscordRig } from '../support/discord-rig.ts';
import { sandbox } from '../support/sandbox.ts';
import { seriousAxeFindings } from '../support/window.ts';

test.skipIf(lacksDesktop())('Settings leads from a token to a working bot with a project', async () => {
  const home = sandbox();
  const { discord, base, addProject } = await startDiscordRig(home, { allowMessageContent: false });
  const project = addProject('storefront');
  home.writeConfig({ discord: { api_url: discord.api } });
  const { page, goTo, api } = await launchDesktop(home);
  await goTo({ view: 'settings', item: 'discord' });
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();

  await page.getByLabel('Bot token').fill('mistyped');
  await press('Connect');
  // This desktop has no keyring.
  await press('Keep secrets in an unencrypted file');
  await page.getByText('Discord rejected the bot token.').waitFor();
  await page.getByLabel('Bot token').fill(discord.token);
  await press('Connect');

  const invite = new URL(
    (await page.getByRole('link', { name: 'Open the invite link' }).getAttribute('href'))!,
  );
  expect(Object.fromEntries(invite.searchParams)).toMatchObject({
    client_id: discord.bot.id,
    permissions: '101440',
  });
  await page.getByLabel('Channel for requests').selectOption('#approvals · Workshop');
  await press('Send a test message');
  await discord.click(await discord.prompt('can post here'), 'test');
  expect((await api('discord.status')).allowedUserIds).toEqual([]);
  await press('Allow @owner');

  await page.getByLabel('Base folder').fill(base);
  await page.keyboard.press('Enter');
  await page.getByText('The bot may not read messages').waitFor();
  await expect.poll(async () => (await api('discord.status')).state).toBe('connected');
  discord.allowMessageContent = true;
  await press('Reconnect');
  await page.getByLabel('Level of #storefront').selectOption('Strict');
  await expect
    .poll(async () => (await api('discord.status')).channels)
    .toContainEqual(expect.objectContaining({ project: project.folder, level: 'strict' }));
  await expect.poll(() => api('discord.status')).toMatchObject({ state: 'connected', problem: null });
  expect(home.readJson(home.paths.config).discord).toMatchObject({
    channel_id: discord.channelId,
    allowed_user_ids: [discord.human.id],
  });
  expect(await seriousAxeFindings(page)).toEqual([]);
});
