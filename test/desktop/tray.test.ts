import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Desktop, lacksDesktop, launchDesktop } from '../support/desktop.ts';
import { createHome } from '../support/home.ts';
import { connectHttp } from '../support/mcp-client.ts';
import { isAlive, until } from '../support/processes.ts';
import { fixtureServer } from '../support/servers/index.ts';

describe.skipIf(lacksDesktop())('the real tray', () => {
  const ODD_NAME = 'R&D_<b>tools';
  let home: ReturnType<typeof createHome>;
  let desktop: Desktop;

  beforeAll(async () => {
    home = createHome();
    home.writeConfig({
      mcpServers: { notes: fixtureServer(), [ODD_NAME]: fixtureServer() },
      groups: { research: [ODD_NAME] },
    });
    home.write('home/.claude.json', {
      mcpServers: { weather: { command: 'weather-server' } },
      projects: { [home.project]: { hasTrustDialogAccepted: true } },
    });
    desktop = await launchDesktop(home);
    await until(async () => (await desktop.tray.icon()).tooltip.includes('2 of 2'));
  });
  afterAll(() => home.dispose());

  it('disables a server: its process ends, the window shows it, and a client hears', async () => {
    const client = await connectHttp(home, desktop);
    const pid = Number(await client.callText('notes__pid'));
    await desktop.goTo({ view: 'servers', item: 'notes' });
    await desktop.page.getByText('Connected', { exact: true }).first().waitFor();
    const heard = client.heard('notifications/tools/list_changed').length;

    await desktop.tray.click('Servers', 'notes', 'Disable');

    await expect.poll(() => isAlive(pid)).toBe(false);
    await desktop.page.getByText('Switched off.').waitFor();
    await expect.poll(() => client.heard('notifications/tools/list_changed').length).toBeGreaterThan(heard);
    expect(await client.toolNames()).not.toContain('notes__pid');

    await desktop.tray.click('Servers', 'notes (disabled)', 'Enable');
    await desktop.waitForState('notes', 'connected');
  });

  it('switches a group, and shows a name as it is written', async () => {
    await desktop.tray.click('Groups', 'research');
    await expect
      .poll(() => desktop.tray.item('Servers', ODD_NAME))
      .toMatchObject({ label: `${ODD_NAME} (disabled)` });
    expect(await desktop.tray.item('Groups', 'research')).toMatchObject({ checked: false });
  });

  it('switches one of Claude’s servers for a recent project', async () => {
    await desktop.tray.click('Claude projects', 'project', 'weather');
    await expect
      .poll(() => home.readJson('home/.claude.json').projects[home.project].disabledMcpServers)
      .toEqual(['weather']);
    await expect
      .poll(() => desktop.tray.item('Claude projects', 'project', 'weather'))
      .toMatchObject({ checked: false });
  });

  it('shows in its icon that a server waits for review, and opens it', async () => {
    const { image } = await desktop.tray.icon();
    const { command, args } = fixtureServer();
    await desktop.api('server.add', { name: 'stranger', entry: { command, args } });
    await expect.poll(async () => (await desktop.tray.icon()).image).not.toBe(image);
    await desktop.page.evaluate(() => Object.assign(window, { draft: 'kept' }));
    await desktop.tray.click('Review stranger');
    await expect.poll(() => desktop.page.url()).toMatch(/#\/review\/stranger$/);
    expect(await desktop.page.evaluate('window.draft')).toBe('kept');
  });

  it('announces a server that is auto-disabled, and the notification opens it', async () => {
    const entry = fixtureServer(['--mode=exit'], { auto_disable_threshold: 1 });
    await desktop.api('server.add', { name: 'broken', entry, trust: true });
    await desktop.waitForState('broken', 'auto_disabled');
    await desktop.tray.click('broken (auto-disabled)', 'Details');
    await desktop.page.close();

    await desktop.notifications.press(
      await desktop.notifications.waitFor('broken was switched off'),
      'default',
    );
    expect((await desktop.window()).url()).toMatch(/#\/servers\/broken$/);
  });

  it('sets the override, and shows it until it ends', async () => {
    await desktop.tray.click('Override approvals', 'Allow everything for 15');
    await expect.poll(async () => (await desktop.tray.icon()).tooltip).toContain('Allowing everything until');
    await desktop.tray.click('Allowing everything', 'Go back');
    await expect.poll(async () => (await desktop.api('approval.status')).override.mode).toBe('off');
  });

  it('says why a click failed', async () => {
    home.writeConfig('{ "mcpServers": ');
    await expect.poll(() => desktop.tray.item('config.json')).toBeDefined();
    await desktop.tray.click('Servers', 'notes', 'Disable');
    expect((await desktop.notifications.waitFor('could not do that')).body).toContain('config.json');
    expect((await desktop.server('notes')).state).toBe('connected');
  });
});
