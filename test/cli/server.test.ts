import { existsSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createHome } from '../support/home.ts';
import { connectHttp } from '../support/mcp-client.ts';
import { sandbox } from '../support/sandbox.ts';
import { fixtureServer } from '../support/servers/index.ts';
import { startRemoteServer } from '../support/servers/remote.ts';

const home = createHome();
let app;
beforeAll(async () => (app = await home.serve()));
afterAll(home.dispose);

const { command, args } = fixtureServer();
const entryOf = (name: string) => home.readJson(home.paths.config).mcpServers[name];

test('a server is added, switched, read and removed from the command line', async () => {
  const words = [command, ...args, '--banner=hello \u001b[31m\n', '--json', 'a "b" & c'];
  const added = await home.cli([
    'server',
    'add',
    'local',
    '--trust',
    '-e',
    'A=b=c',
    '--env',
    'EMPTY=',
    '--',
    ...words,
  ]);
  expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining('Added local') });
  await app.waitForState('local', 'connected');
  const client = await connectHttp(home, app, '/mcp/servers/local');
  expect(JSON.parse(await client.callText('context'))).toMatchObject({
    argv: words.slice(2),
    env: { A: 'b=c', EMPTY: '' },
  });
  expect(await home.cliJson(['server', 'list'])).toMatchObject([
    {
      name: 'local',
      startup_mode: 'active',
      state: 'connected',
      reason: expect.any(String),
      tools: (await client.toolNames()).length,
    },
  ]);

  await home.cliJson(['server', 'disable', 'local', '--tool', 'echo']);
  expect(await client.toolNames()).not.toContain('echo');
  expect((await home.cli(['server', 'tools', 'local'])).stdout).toMatch(/^echo +disabled/m);
  const { stdout: log } = await home.cli(['server', 'logs', 'local', '-n', '20']);
  expect(log).toContain('hello');
  expect(log).not.toContain('\u001b');

  expect(await home.cliJson(['server', 'stop', 'local'])).toMatchObject({ state: 'stopped' });
  await home.cliJson(['server', 'restart', 'local', '--yes']);
  await app.waitForState('local', 'connected');

  await home.cliJson(['group', 'set', 'work', 'local']);
  await home.cliJson(['group', 'disable', 'work']);
  expect((await home.cli(['group', 'list'])).stdout).toMatch(/^work +disabled +local$/m);
  await home.cliJson(['group', 'enable', 'work']);
  await app.waitForState('local', 'connected');
  await app.api('config.set', { changes: [{ path: ['groups', 'work'], value: ['local', 'locl'] }] });
  expect((await home.cli(['group', 'list'])).stdout).toContain('local, locl (no such server');
  await home.cliJson(['group', 'remove', 'work']);
  await home.cliJson(['server', 'remove', 'local']);
  expect(home.readJson(home.paths.config)).toMatchObject({ mcpServers: {}, groups: {} });
  expect(await app.api('server.list')).toEqual([]);
});

test('a remote server gets its headers', async () => {
  const remote = await startRemoteServer();
  home.defer(remote.close);
  await home.cliJson([
    'server',
    'add',
    'remote',
    '--trust',
    '--type',
    'sse',
    '--url',
    remote.sseUrl,
    '-H',
    'X-Team: a: b',
  ]);
  await app.waitForState('remote', 'connected');
  expect(remote.received[0].headers['x-team']).toBe('a: b');
});

test('with no instance and no --trust, a server is saved, held, and keeps the folder of its script', async () => {
  const offline = sandbox();
  offline.write('project/server.js', '');
  const { stdout } = await offline.cli([
    'server',
    'add',
    'mine',
    '--share',
    'client',
    '--',
    'node',
    'server.js',
  ]);
  expect(stdout).toContain('quarantined');
  expect(offline.readJson(offline.paths.config).mcpServers.mine).toMatchObject({
    cwd: offline.project,
    share: 'client',
  });
  expect(await offline.cli(['server', 'list'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not running'),
  });
});

test.each([
  [['add', 'x'], 2, /needs a command or a URL/],
  [['add', 'x', '--url', 'https://a.test', '--', 'node'], 2, /not both/],
  [['add', 'x', '--url', 'a.test'], 2, /starts with http/],
  [['add', 'x', '--env', 'oops', '--', 'node'], 2, /KEY=VALUE/],
  [['add', 'x', 'npx', '-y', 'package'], 2, /Put -- before the command/],
  [['add', 'x', 'https://a.test/mcp'], 2, /after --url/],
  [['enable', 'nobody'], 1, /nobody/],
])('server %j fails with its cause', async (words, code, cause) => {
  expect(await home.cli(['server', ...words])).toMatchObject({
    code,
    stdout: '',
    stderr: expect.stringMatching(cause),
  });
});

describe('import', () => {
  const logOf = (name: string) => path.join(home.root, `${name}.log`);
  const listed = (name: string, more = {}) => ({ name, ...fixtureServer([`--log=${logOf(name)}`]), ...more });

  test('it previews, waits for agreement, and runs nothing unreviewed', async () => {
    const file = home.write('untrusted.json', {
      groups: [{ id: 1, name: 'imported', enabled: true }],
      mcpServers: [
        listed('held', { group_id: 1, env: { API_TOKEN: 'literal-secret' } }),
        listed('off', { group_id: 1, startup_mode: 'disabled' }),
        { name: 'broken' },
      ],
    });
    const preview = await home.cli(['server', 'import', file, '--dry-run']);
    expect(preview.stdout).toMatch(/held +new .*\noff +new, disabled .*\nbroken +invalid[^]*broken: Skipped/);
    expect(await home.cli(['server', 'import', file])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--yes'),
    });
    expect(entryOf('held')).toBeUndefined();

    expect(await home.cliJson(['server', 'import', file, '--yes'])).toMatchObject({ added: ['held', 'off'] });
    expect(entryOf('held').env).toEqual({ API_TOKEN: 'literal-secret' });
    expect(entryOf('off').startup_mode).toBe('disabled');
    expect(await app.api('group.enable', { name: 'imported' })).toMatchObject({ servers: ['held', 'off'] });
    for (const name of ['held', 'off']) {
      await app.waitForState(name, 'quarantined');
      expect(existsSync(logOf(name))).toBe(false);
    }
    expect((await app.api('import.apply', { file })).added).toEqual([]);
  });

  test('--trust starts what was on, and leaves the rest as its source had it', async () => {
    const modes = {
      on: 'active',
      lazy: 'lazy_loading',
      paused: 'disabled',
      failed: 'auto_disabled',
      suspect: 'quarantined',
    };
    const mcpServers = Object.entries(modes).map(([name, mode]) => listed(name, { startup_mode: mode }));
    const file = home.write('trusted.json', { mcpServers: [...mcpServers, listed('unwanted')] });
    await home.cliJson(['server', 'import', file, '--trust', '--yes', '--only', ...Object.keys(modes)]);
    await app.waitForState('on', 'connected');
    for (const [name, mode] of Object.entries(modes))
      expect((await app.server(name)).startup_mode).toBe(mode);
    expect(['paused', 'failed', 'suspect'].map(logOf).filter(existsSync)).toEqual([]);
    expect(entryOf('unwanted')).toBeUndefined();
    await home.cliJson(['server', 'enable', 'paused']);
    await app.waitForState('paused', 'connected');
  });
});
