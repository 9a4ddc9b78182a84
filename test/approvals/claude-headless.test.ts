import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, test } from 'vitest';
import { runClaude } from '../support/claude-code.ts';
import { createHome } from '../support/home.ts';
import { useTool } from '../support/mock-anthropic.ts';
import { officialServer } from '../support/servers/index.ts';
import { answerNext, QUESTIONS, waiting } from './asking.ts';
import { connectApprovals, promptToolFlags } from './connected-claude.ts';

const home = createHome();
afterAll(home.dispose);
home.writeConfig({
  mcpServers: { demo: officialServer('everything') },
  approvals: { ask: ['mcp__demo__echo'], projects: { [home.project]: { deny: ['Bash(touch forbidden)'] } } },
});
const app = await home.serve();
const args = promptToolFlags(app);
const touch = (file: string) => useTool('Bash', { command: `touch ${file}` });
const made = (...files: string[]) => files.filter((file) => existsSync(`${home.project}/${file}`));
const told = (result: { content: unknown }) => JSON.stringify(result.content);

describe('through the approve tool', () => {
  test('real Claude Code obeys a session allow, a denial, a project rule and an answered question', async () => {
    const script = [
      touch('yes'),
      touch('yes'),
      touch('no'),
      touch('forbidden'),
      useTool('AskUserQuestion', { questions: QUESTIONS }),
    ];
    const run = runClaude(home, { args, script });
    expect(await answerNext(app, 'allow', { remember: 'session' })).toMatchObject({
      source: 'headless',
      client: 'Claude Code',
      project: home.project,
      input: { command: 'touch yes' },
    });
    expect((await answerNext(app, 'deny', { message: 'Not that file' })).input.command).toBe('touch no');
    await answerNext(app, 'allow', { answers: [['DuckDB']] });
    const { toolResults } = await run;
    expect(made('yes', 'no', 'forbidden')).toEqual(['yes']);
    expect(toolResults.slice(2).map(told)).toEqual(
      ['Not that file', 'Bash(touch forbidden)', 'DuckDB'].map((text) => expect.stringContaining(text)),
    );
  });

  test('a request that nobody answers runs nothing', async () => {
    await app.api('config.set', { changes: [{ path: ['approvals', 'timeout'], value: 0.2 }] });
    const { toolResults } = await runClaude(home, { args, script: [touch('late')] });
    await app.api('config.set', { changes: [{ path: ['approvals', 'timeout'] }] });
    expect(told(toolResults[0])).toContain('Expired');
    expect(made('late')).toEqual([]);
  });
});

test('with hook and tool both asking, each call is one request, also when the proxy would ask again', async () => {
  await connectApprovals(home);
  await home.cliJson(['claude', 'connect', '--proxy', '--yes']);
  const events = await app.watchEvents();
  const run = runClaude(home, {
    args,
    script: [touch('merged'), useTool('mcp__gatehouse__demo__echo', { message: 'once' })],
  });
  for (const tool of ['Bash', 'mcp__gatehouse__demo__echo']) {
    expect((await waiting(app))[0].tool).toBe(tool);
    // Gives the slower of the two time to arrive; a second request would fail the next line.
    await sleep(1500);
    await answerNext(app, 'allow');
  }
  const { toolResults } = await run;
  expect(made('merged')).toEqual(['merged']);
  expect(told(toolResults[1])).toContain('Echo: once');
  expect(events.filter(({ type }) => type === 'approval.requested')).toHaveLength(2);
});
