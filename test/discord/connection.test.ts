import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { createStateStore } from '../../src-main/app/state-store.ts';
import { configSchema } from '../../src-main/contract/config.ts';
import { openStore } from '../../src-main/discord/store.ts';
import { hookSession } from '../approvals/asking.ts';
import { startDiscordRig } from '../support/discord-rig.ts';
import { sandbox } from '../support/sandbox.ts';

test('discord.js is loaded only once Discord is set up, and DISCORD_TOKEN alone does not do that', async () => {
  const home = sandbox();
  const { discord, serve } = await startDiscordRig(home);
  home.writeConfig({ discord: { api_url: discord.api } });
  const spy = home.write(
    'spy.mjs',
    `import { registerHooks } from 'node:module';
     registerHooks({ resolve(name, context, next) {
       if (name === 'discord.js') console.log('loading discord.js');
       return next(name, context);
     } });`,
  );
  const app = await serve({ NODE_OPTIONS: `--import ${pathToFileURL(spy)}` });
  expect(await app.status()).toMatchObject({ state: 'off', problem: null, overriddenBy: ['DISCORD_TOKEN'] });
  expect(app.output()).not.toContain('loading discord.js');

  await app.set(['discord', 'channel_id'], discord.channelId);
  expect((await app.reaches('connected')).problem.message).toContain('No Discord user');
  expect(app.output()).toContain('loading discord.js');

  await app.set(['discord', 'enabled'], false);
  await expect.poll(discord.openSockets).toBe(0);
});

test('a wrong token, a stored right one, and one revoked later each show as what they are', async () => {
  const home = sandbox();
  const { discord, serve } = await startDiscordRig(home);
  const app = await serve({ DISCORD_TOKEN: '' });
  await app.api('secret.useStore', { store: 'file' });
  await expect.poll(async () => (await app.status()).problem?.message).toContain('no bot token');
  const events = await app.watchEvents();

  await app.api('discord.setToken', { token: 'wrong.token' });
  await expect.poll(async () => (await app.status()).problem?.message).toContain('rejected the bot token');
  await expect
    .poll(() => events)
    .toContainEqual(expect.objectContaining({ title: 'Discord is not working' }));

  await app.api('discord.setToken', { token: ` Bot ${discord.token}\r\n` });
  await app.reaches('connected');
  expect(home.read(home.paths.config)).not.toContain(discord.token);

  discord.disconnect(4004);
  expect((await app.reaches('failed')).problem.code).toBe('unauthorized');
  const decision = app.ask('Bash', { command: 'touch revoked' });
  await expect.poll(() => app.api('approval.list')).toHaveLength(1);
  await app.api('approval.answer', { id: (await app.api('approval.list'))[0].id, decision: 'deny' });
  expect(await decision).toMatchObject({ behavior: 'deny' });

  await app.api('discord.forget');
  expect(await app.api('secret.list')).toEqual([]);
});

test('Discord being down at start is waited out, and approvals need no privileged intent', async () => {
  const { discord, serve } = await startDiscordRig(sandbox(), { allowMessageContent: false });
  await discord.close();
  const app = await serve({ ALLOWED_USER_ID: `${discord.stranger.id}, 7` });
  expect((await app.reaches('retrying')).problem.message).toContain('Cannot reach Discord');
  await discord.comeBack();
  expect(await app.reaches('connected')).toMatchObject({
    problem: null,
    allowedUserIds: [discord.stranger.id, '7'],
  });
});

test('without Message Content Intent requests are still answered, and a message is told why it starts nothing', async () => {
  const { discord, base, serve, addProject } = await startDiscordRig(sandbox(), {
    allowMessageContent: false,
  });
  const project = addProject('unread');
  const app = await serve({ BASE_FOLDER: base });
  expect((await app.reaches('connected')).problem.remedy).toContain('Message Content Intent');
  const decision = app.ask('Bash', { command: 'touch x' });
  await discord.click(await discord.prompt('touch x'), 'allow');
  expect(await decision).toMatchObject({ behavior: 'allow' });
  project.say('Hello');
  await expect.poll(project.text).toContain('Message Content Intent');
  expect(discord.openSockets()).toBe(1);

  discord.allowMessageContent = true;
  await app.api('discord.reconnect');
  expect((await app.reaches('connected')).problem).toBeNull();
  project.say('', { attachments: [{ id: '1', filename: 'message.txt' }] });
  await expect.poll(project.text).toContain('not shown attachments');

  discord.allowMessageContent = false;
  discord.disconnect(4014);
  await expect
    .poll(app.status)
    .toMatchObject({ state: 'connected', problem: { remedy: expect.stringContaining('Message Content') } });
});

test('an expired session is renewed, and an outage holds up neither switching off nor quitting', async () => {
  const { discord, serve } = await startDiscordRig(sandbox());
  const app = await serve();
  await app.reaches('connected');
  discord.disconnect(4009);
  await app.reaches('retrying');
  await app.reaches('connected');

  await discord.close();
  await app.reaches('retrying');
  await app.set(['discord', 'enabled'], false);
  await app.set(['discord', 'enabled'], true);
  await discord.comeBack();
  await app.reaches('connected');
  // Longer than discord.js pauses between two attempts.
  await sleep(1500);
  await expect.poll(discord.openSockets).toBe(1);

  await discord.close();
  await app.reaches('retrying');
  const quitAt = Date.now();
  await app.stop();
  expect(Date.now() - quitAt).toBeLessThan(10_000);
});

test.each([
  ['SIGTERM', /Gatehouse/],
  ['SIGKILL', /no longer waits/],
] as const)('no prompt sticks on the phone after %s', async (signal, outcome) => {
  const { discord, serve } = await startDiscordRig(sandbox());
  const app = await serve();
  app.ask('Bash', { command: 'touch stuck' }).catch(() => {});
  const message = await discord.prompt('touch stuck');
  await expect.poll(() => message.ownReactions).toHaveLength(2);
  await app.stop(signal);
  if (signal === 'SIGKILL') await serve();
  await expect.poll(() => message.components).toEqual([]);
  expect(message.content.split('\n').at(-1)).toMatch(outcome);
});

test.each([
  [{ channel_id: 1234567890 }, 'in quotes'],
  [{ allowed_user_ids: ['@me'] }, 'Copy ID'],
  [{ api_url: 'http://127.0.0.1.example.com/api' }, 'https or a loopback'],
])('the config refuses %j and says why', (discord, why) => {
  expect(configSchema.safeParse({ discord }).error?.message).toContain(why);
});

test('the saved sample of our tables opens whole', () => {
  const file = sandbox().write('state.db', '');
  new Sqlite(file).exec(readFileSync(new URL('samples/state-1.sql', import.meta.url), 'utf8')).close();
  const state = createStateStore(file);
  const store = openStore(state);
  expect(store.sessionOf('11', '/code/app')).toBe('0b8f6c1e-52a7-4c53-9d0e-3f1a2b4c5d6e');
  expect(store.prompts()).toEqual([
    { messageId: '21', channelId: '11', requestId: 'a1b2c3d4', content: '**Run a command**', outcome: null },
  ]);
  void state.stop?.();
});

test('two variables and a channel are enough to run the bot', async () => {
  const home = sandbox();
  const { discord, serve } = await startDiscordRig(home);
  home.writeConfig({ discord: { api_url: discord.api, channel_id: discord.channelId } });
  const app = await serve({ ALLOWED_USER_ID: discord.human.id });
  await app.reaches('connected');
  const decision = hookSession(home, app).bash('touch x');
  discord.react(await discord.prompt('touch x'), '✅');
  expect((await decision).behavior).toBe('allow');
});
