import { afterAll, beforeAll, expect, test } from 'vitest';
import { runClaude } from '../support/claude-code.ts';
import { BIN, createHome } from '../support/home.ts';
import type { RunningInstance } from '../support/instance.ts';
import { connectHttp } from '../support/mcp-client.ts';
import { sandbox } from '../support/sandbox.ts';
import { changingServer } from './changing-server.ts';
import { tool } from './examples/define.ts';

const HELD = 'zebrawood';
const soon = { timeout: 30_000 };
const home = createHome();
const [keep, greet] = [tool('keep', 'Stays as it is'), { name: 'greet', description: 'Greets' }];
const live = changingServer(home, 'live', {
  tools: [keep, tool('turn', 'Turns')],
  prompts: [greet],
  instructions: 'Be brief.',
});
const fresh = changingServer(home, 'fresh', { tools: [keep] }, { startup_mode: undefined });
let app: RunningInstance;

beforeAll(async () => {
  home.writeConfig({
    mcpServers: { live: live.entry, fresh: fresh.entry },
    groups: { both: ['live', 'fresh'] },
  });
  app = await home.serve();
  await app.waitForState('live', 'connected');
});
afterAll(home.dispose);

const waitingIn = async (name: string) =>
  (await app.api('quarantine.list')).find((row) => row.name === name)?.definitions ?? [];
const outcomeOf = (asking: Promise<unknown>) =>
  asking.then(JSON.stringify, (error) => `${error.message} ${JSON.stringify(error.data)}`);

test('what is held cannot be listed, searched or called on any endpoint, and its text is in no answer', async () => {
  const prompts = [{ ...greet, description: HELD }];
  live.define({ tools: [keep, tool('turn', HELD), tool('extra', HELD)], prompts, instructions: HELD });
  await app.api('server.restart', { name: 'live' });
  await expect.poll(() => waitingIn('live'), soon).toHaveLength(4);
  await app.waitForState('live', 'connected');

  const answers: unknown[] = [];
  for (const [route, prefix] of [
    ['/mcp', 'live__'],
    ['/mcp/groups/both', 'live__'],
    ['/mcp/servers/live', ''],
  ]) {
    const { client, toolNames, call, callText } = await connectHttp(home, app, route);
    expect(await toolNames()).toEqual([`${prefix}keep`]);
    expect(await callText(`${prefix}keep`)).toBe('ran keep');
    answers.push(
      client.getInstructions(),
      await outcomeOf(client.listPrompts()),
      await outcomeOf(client.getPrompt({ name: `${prefix}greet` })),
    );
    for (const name of ['turn', 'extra']) answers.push(await outcomeOf(call(prefix + name)));
  }
  const search = await connectHttp(home, app, '/mcp/search');
  expect((await search.call('retrieve_tools', { query: HELD })).structuredContent.tools).toEqual([]);
  answers.push(await outcomeOf(search.call('call_tool', { name: 'live__turn', arguments: {} })));
  answers.push(await outcomeOf(app.api('server.callTool', { name: 'live', tool: 'turn' })));

  expect(JSON.stringify(answers)).not.toContain(HELD);
  expect(live.saw('tools/call').map(({ params }) => params.name)).toEqual(['keep', 'keep', 'keep']);
  expect(live.saw('prompts/get')).toEqual([]);
});

test('real Claude Code sends its model the pinned tool and none of the held text', async () => {
  const mcpServers = { gatehouse: { command: process.execPath, args: [BIN, 'mcp'] } };
  const { turns } = await runClaude(home, { args: ['--mcp-config', home.write('mcp.json', { mcpServers })] });
  expect(JSON.stringify(turns)).toContain('Stays as it is');
  expect(JSON.stringify(turns)).not.toContain(HELD);
});

test('approve --yes covers what inspect printed, and not what came later', async () => {
  live.define({
    tools: [keep, tool('turn', 'Turns\ntool fake (approved)\u001b[2J')],
    prompts: [greet],
    instructions: 'Be brief.',
  });
  await app.api('server.restart', { name: 'live' });
  await expect.poll(() => waitingIn('live'), soon).toHaveLength(1);
  const { stdout } = await home.cli(['quarantine', 'inspect', 'live']);
  expect(stdout).toContain('\n    | tool fake (approved)');
  expect(stdout).toContain('‹U+001B›');

  live.define({ tools: [keep, tool('turn', 'Later')], prompts: [greet] });
  await expect.poll(async () => (await waitingIn('live'))[0]?.verdict, soon).toBe('clean');
  expect(await home.cli(['quarantine', 'approve', 'live', '--yes'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has changed since'),
  });
  const { toolNames } = await connectHttp(home, app);
  expect(await toolNames()).toEqual(['live__keep']);
  expect((await home.cli(['quarantine', 'approve', '--clean', '--yes'])).stdout).toContain('Later');
  expect(await toolNames()).toEqual(['live__keep', 'live__turn']);
});

test('a new server runs only for inspect, and serves once a script approves it', async () => {
  const { toolNames } = await connectHttp(home, app);
  expect(await home.cli(['quarantine', 'approve', 'fresh', '--yes'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has not been inspected'),
  });
  expect(fresh.saw('start')).toEqual([]);
  expect((await home.cli(['quarantine', 'inspect', 'fresh'])).stdout).toContain('Stays as it is');
  expect(await toolNames()).not.toContain('fresh__keep');
  expect((await home.cli(['quarantine', 'approve', 'fresh'])).code).toBe(2);
  expect((await home.cli(['quarantine', 'approve', 'fresh', '--yes'])).code).toBe(0);
  await expect.poll(toolNames, soon).toContain('fresh__keep');

  await home.cliJson(['quarantine', 'add', 'fresh']);
  expect(await toolNames()).not.toContain('fresh__keep');
  await app.api('server.disable', { name: 'fresh' });
  expect(await app.api('server.enable', { name: 'fresh' })).toMatchObject({ state: 'quarantined' });
});

test('review works with no instance, and a change made while it was down is held at the next start', async () => {
  const other = sandbox();
  const server = changingServer(
    other,
    's',
    { tools: [keep, tool('turn', 'Turns')] },
    { startup_mode: undefined },
  );
  other.writeConfig({ mcpServers: { s: server.entry } });
  await other.cliJson(['quarantine', 'inspect', 's']);
  await other.cliJson(['quarantine', 'approve', 's', '--yes']);
  server.define({ tools: [keep, tool('turn', HELD)] });
  const started = await other.serve();
  await started.waitForState('s', 'connected');
  expect(await (await connectHttp(other, started)).toolNames()).toEqual(['s__keep']);
  expect(await other.cliJson(['quarantine', 'reject', 's', 'turn'])).toMatchObject({ waiting: false });

  // The name now stands for the rejected version, and the old pin gives way to it.
  const { definitions } = await other.cliJson(['quarantine', 'approve', 's', 'turn', '--yes']);
  expect(definitions.filter(({ name }) => name === 'turn')).toMatchObject([{ status: 'pinned' }]);
});
