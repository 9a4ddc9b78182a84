import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runClaude } from '../support/claude-code.ts';
import { lacksDesktop } from '../support/desktop.ts';
import { CLIENT_FILES, LITERAL_TOKEN, moveIn } from '../support/lived-in-home.ts';
import { useTool } from '../support/mock-anthropic.ts';
import { launchPackage, PACKAGING_MS } from '../support/package.ts';
import { sandbox } from '../support/sandbox.ts';
import { seriousAxeFindings } from '../support/window.ts';

test.skipIf(lacksDesktop())(
  'the package goes from a lived-in home to a tool call of Claude Code, and removal puts every key back',
  { timeout: PACKAGING_MS + 120_000 },
  async () => {
    // PATH holds a shell and no Node, so the bridge and hooks can only be the package's own.
    const home = sandbox();
    home.env.PATH = path.join(home.root, 'bin');
    mkdirSync(home.env.PATH);
    symlinkSync('/bin/sh', path.join(home.env.PATH, 'sh'));
    const clientFiles = moveIn(home);
    const before = clientFiles();
    const note = home.write('project/note.txt', 'Read through Gatehouse');
    const { page, api, goTo } = await launchPackage(home);
    const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
    const findings: string[] = [];
    async function arriveAt(text: string | RegExp) {
      await page.getByText(text).first().waitFor({ timeout: 60_000 });
      findings.push(...(await seriousAxeFindings(page)));
    }

    await arriveAt('You have 7 MCP servers');
    await page.getByLabel('notes', { exact: true }).check();
    await press('Continue');
    await arriveAt('What else should it do?');
    await page.getByLabel('Start Gatehouse at login').check();
    await press('Show the changes');
    await arriveAt('This is all that changes');
    for (const file of ['.claude.json', 'settings.json', 'claude_desktop_config.json'])
      await page.locator('figcaption', { hasText: file }).waitFor();
    expect(await page.content()).not.toContain(LITERAL_TOKEN);
    expect(clientFiles()).toEqual(before);

    await press('Apply these changes');
    await page.getByText('Did not start').waitFor({ timeout: 60_000 });
    await page.getByText('1 flagged').waitFor({ timeout: 60_000 });
    await arriveAt('Approve 3 servers');
    await press('Approve 3 servers');
    await arriveAt(/Still held: (weather, database|database, weather)/);
    await press('Finish');
    await page.getByRole('heading', { name: 'Overview' }).waitFor();
    expect(findings).toEqual([]);
    expect(existsSync(path.join(home.home, '.config/autostart/gatehouse.desktop'))).toBe(true);

    // The person's own allow rule still covers the first call, and the second is answered in Gatehouse.
    const running = runClaude(home, {
      // Otherwise it starts without the servers that a loaded machine is slow to connect.

      script: [
        useTool('mcp__files__read_text_file', { path: note }),
        useTool('mcp__issues__echo', { message: 'Allowed' }),
      ],
    });
    await expect
      .poll(() => api('approval.list'), { timeout: 60_000 })
      .toMatchObject([{ tool: 'mcp__issues__echo' }]);
    await api('approval.answer', { id: (await api('approval.list'))[0].id, decision: 'allow' });
    const { init, toolResults } = await running;
    expect(JSON.stringify(toolResults)).toMatch(/Read through Gatehouse.*Allowed/);
    expect(init.tools).toEqual(
      expect.arrayContaining(['mcp__notes__read_graph', 'mcp__gatehouse-memory__ctx_remember']),
    );
    expect(init.tools).not.toContain('mcp__weather__forecast');
    await expect.poll(async () => JSON.stringify(await api('activity.list'))).toContain('read_text_file');

    // Claude Code has written keys of its own meanwhile, and those must stay.
    const used = home.readJson(CLIENT_FILES.claude);
    await goTo({ view: 'settings' });
    await press('Remove Gatehouse from Claude…');
    await press('Remove');
    await page.getByText('Gatehouse is removed from Claude').waitFor();
    const original = JSON.parse(before.claude!);
    used.mcpServers = original.mcpServers;
    used.projects[home.project].mcpServers = original.projects[home.project].mcpServers;
    expect(home.readJson(CLIENT_FILES.claude)).toEqual(used);
    expect(used).toMatchObject({ userID: original.userID, projects: original.projects });
    expect({ ...clientFiles(), claude: '' }).toEqual({ ...before, claude: '' });
  },
);
