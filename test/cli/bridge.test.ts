import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { expect, test } from 'vitest';
import { connectStdio } from '../support/mcp-client.ts';
import { serving } from '../support/proxy.ts';
import { sandbox } from '../support/sandbox.ts';
import { loggedEvents } from '../support/servers/events.ts';
import { fixtureServer } from '../support/servers/index.ts';

const line = (id: number, method: string, params = {}) =>
  `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`;

test('ten bridges starting at once yield one instance, which has none of their variables', async () => {
  const home = sandbox();
  const log = path.join(home.root, 'fixture.log');
  home.writeConfig({ mcpServers: { a: fixtureServer([`--log=${log}`]) } });
  const clients = await Promise.all(
    Array.from({ length: 10 }, () => connectStdio(home, ['mcp'], { env: { PROJECT_KEY: 'private' } })),
  );
  expect(new Set(await Promise.all(clients.map((client) => client.callText('a__pid')))).size).toBe(1);
  expect(loggedEvents(log, 'start')).toHaveLength(1);
  expect(home.read(path.join(home.paths.logs, 'gatehouse.log')).match(/Listening on/g)).toHaveLength(1);
  expect(await clients[0].callText('a__context')).not.toContain('private');
});

test('after a restart on another port the session, its subscriptions and its abilities carry on', async () => {
  const { home, app, logged } = await serving((log) => ({ a: fixtureServer(['--mode=conformance', log]) }));
  const client = await connectStdio(home, ['mcp', '--server', 'a'], {
    capabilities: { elicitation: {} },
    answer: () => ({ action: 'cancel' }),
  });
  await client.client.subscribeResource({ uri: 'test://watched-resource' });
  const interrupted = client.call('hang').catch((error) => error.message);
  await expect.poll(() => logged('tools/call')).toHaveLength(1);
  await app.stop('SIGKILL');
  expect(await interrupted).toContain('may have run');

  await home.serve();
  expect(await client.callText('elicit')).toContain('cancel');
  await expect.poll(() => logged('resources/subscribe')).toHaveLength(2);
  expect(client.heard('notifications/tools/list_changed').length).toBeGreaterThan(0);
  expect(logged('tools/call').map(({ params }) => params.name)).toEqual(['hang', 'elicit']);
});

test('the next call after a quit starts Gatehouse again', async () => {
  const { home, app } = await serving({ a: fixtureServer() });
  const client = await connectStdio(home);
  await app.stop();
  expect(await client.callText('a__echo', { message: 'again' })).toBe('again');
});

test('another program on our old port is sent no token and is not believed', async () => {
  const { home, app } = await serving({ a: fixtureServer() });
  await app.stop();
  const seen: string[] = [];
  const squatter = createServer((request, response) => {
    seen.push(JSON.stringify(request.headers));
    response.writeHead(200, { 'gatehouse-proof': 'trust me' }).end('{}');
  });
  home.defer(() => squatter.close().closeAllConnections());
  await once(squatter.listen(0, '127.0.0.1'), 'listening');
  home.write(home.paths.endpoint, {
    ...home.readJson(home.paths.endpoint),
    url: `http://127.0.0.1:${(squatter.address() as AddressInfo).port}`,
  });

  expect(await home.cli(['status'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not running'),
  });
  expect(await (await connectStdio(home)).callText('a__echo', { message: 'ours' })).toBe('ours');
  expect(seen.length).toBeGreaterThan(1);
  for (const token of [app.clientToken, app.adminToken]) expect(seen.join()).not.toContain(token);
});

test('bad lines are answered one by one, and piped requests are answered before it exits', async () => {
  const { home } = await serving({ a: fixtureServer() });
  const echo = (id: number, message: string) =>
    line(id, 'tools/call', { name: 'a__echo', arguments: { message } });
  const input = `not json\r\n${echo(1, 'x'.repeat(64 * 2 ** 20))}${echo(2, 'é'.repeat(100_000)).replace('\n', '\r\n')}`;
  const { code, stdout } = await home.cli(['mcp'], { input });
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((text) => JSON.parse(text)),
  ).toMatchObject([
    { id: null, error: { code: -32700 } },
    { id: 1, error: { message: expect.stringContaining('64 MiB') } },
    { id: 2, result: { content: [{ text: 'é'.repeat(100_000) }] } },
  ]);
});

test('an unknown server or flag is a clear error', async () => {
  const { home } = await serving({});
  expect((await home.cli(['mcp', '--server', 'nope'], { input: line(1, 'initialize') })).stdout).toContain(
    'There is no server \\"nope\\"',
  );
  expect((await home.cli(['mcp', '--search', '--group', 'x'])).code).toBe(2);
});

test('when Gatehouse cannot start, the client is told why', async () => {
  const home = sandbox();
  home.write(home.paths.state, 'x'.repeat(5000));
  expect((await home.cli(['mcp'], { input: line(1, 'initialize') })).stdout).toContain('state.db is damaged');
});
