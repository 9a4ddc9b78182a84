import path from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runClaude } from '../support/claude-code.ts';
import { BIN, createHome } from '../support/home.ts';
import { connectHttp } from '../support/mcp-client.ts';
import { useTool } from '../support/mock-anthropic.ts';
import { post } from '../support/proxy.ts';
import { loggedEvents } from '../support/servers/events.ts';
import { fixtureServer } from '../support/servers/index.ts';
import { startSdkServer } from '../support/servers/sdk-2026.ts';

const CLIENTS = ['2025 over HTTP', '2026 over HTTP', '2026 over the bridge'];
const UPSTREAMS = ['2025 on stdio', '2026 on stdio', '2026 over HTTP'];
const PAIRINGS = CLIENTS.flatMap((client) => UPSTREAMS.map((upstream) => ({ client, upstream }))).map(
  (pairing, index) => ({
    ...pairing,
    name: `s${index}`,
  }),
);

const home = createHome();
const logOf = (name: string) => path.join(home.root, `${name}.log`);
let app;

async function entryFor(upstream: string, log: string) {
  if (upstream === '2025 on stdio') return fixtureServer([`--log=${log}`]);
  if (upstream === '2026 on stdio')
    return {
      ...fixtureServer(),
      args: [path.join(import.meta.dirname, '../support/servers/sdk-2026.ts'), log],
    };
  const server = await startSdkServer(log);
  home.defer(server.close);
  return { url: server.url, startup_mode: 'active' };
}

beforeAll(async () => {
  const entries = await Promise.all(
    PAIRINGS.map(async ({ name, upstream }) => [name, await entryFor(upstream, logOf(name))]),
  );
  home.writeConfig({ mcpServers: Object.fromEntries(entries) });
  app = await home.serve();
  await Promise.all(PAIRINGS.map(({ name }) => app.waitForState(name, 'connected')));
});
afterAll(home.dispose);

async function connect(kind: string, server: string) {
  const isNew = kind.startsWith('2026');
  const client = new Client(
    { name: 'test-client', version: '1.0.0' },
    {
      capabilities: { elicitation: { form: {} } },
      versionNegotiation: { mode: isNew ? { pin: '2026-07-28' } : 'legacy' },
    },
  );
  const changes: unknown[] = [];
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { name: kind } }));
  client.setNotificationHandler(
    'notifications/tools/list_changed',
    (notification) => void changes.push(notification),
  );
  home.defer(() => client.close());
  await client.connect(
    kind.endsWith('bridge')
      ? new StdioClientTransport({
          command: process.execPath,
          args: [BIN, 'mcp', '--server', server],
          env: home.env,
        })
      : new StreamableHTTPClientTransport(new URL(`${app.url}/mcp/servers/${server}`), {
          requestInit: { headers: { authorization: `Bearer ${app.clientToken}` } },
        }),
  );
  if (isNew) await client.listen({ toolsListChanged: true });
  const toolNames = async () => (await client.listTools()).tools.map(({ name }) => name);
  const call = async (name: string, args = {}, options = {}) =>
    (await client.callTool({ name, arguments: args }, options)).content[0]['text'];
  return { client, changes, toolNames, call };
}

test.for(PAIRINGS)('a client of $client and a server of $upstream', async ({ client, name }) => {
  const { changes, toolNames, call } = await connect(client, name);
  expect(await toolNames()).toContain('spare');
  expect(await call('echo', { message: 'é\n日本' })).toBe('é\n日本');
  expect(JSON.parse(await call('elicit'))).toEqual({ action: 'accept', content: { name: client } });

  const controller = new AbortController();
  const hanging = call('hang', {}, { signal: controller.signal }).catch(() => 'cancelled');
  await expect.poll(() => loggedEvents(logOf(name), 'hanging')).toHaveLength(1);
  controller.abort();
  expect(await hanging).toBe('cancelled');
  await expect.poll(() => loggedEvents(logOf(name), 'notifications/cancelled')).toHaveLength(1);

  changes.length = 0;
  await call('shrink');
  await expect.poll(() => changes.length).toBeGreaterThan(0);
  expect(await toolNames()).not.toContain('spare');
});

describe('revision 2026-07-28', () => {
  test('a retry resumes the call once: its state cannot be used again or for another tool', async () => {
    await app.api('server.restart', { name: 's0' });
    const call = (name: string, more = {}) => {
      const _meta = {
        'io.modelcontextprotocol/protocolVersion': '2026-07-28',
        'io.modelcontextprotocol/clientCapabilities': { elicitation: {} },
      };
      const headers = { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': name };
      return post(app, '/mcp', { method: 'tools/call', params: { name, _meta, ...more } }, headers);
    };
    const callsBefore = loggedEvents(logOf('s0'), 'tools/call').length;
    const { inputRequests, requestState } = (await call('s0__elicit')).result;
    const retry = {
      requestState,
      inputResponses: { [Object.keys(inputRequests)[0]]: { action: 'decline' } },
    };
    expect((await call('s0__echo', retry)).error.code).toBe(-32602);
    expect((await call('s0__elicit', retry)).result).toMatchObject({
      resultType: 'complete',
      content: [{ text: '{"action":"decline"}' }],
    });
    expect((await call('s0__elicit', retry)).error.code).toBe(-32602);
    expect(loggedEvents(logOf('s0'), 'tools/call')).toHaveLength(callsBefore + 1);
  });

  test('output that is no object reaches a new client as it is, and an older one as text', async () => {
    const { client } = await connect('2026 over HTTP', 's1');
    expect((await client.callTool({ name: 'primes', arguments: {} })).structuredContent).toEqual([2, 3]);
    const older = await connectHttp(home, app, '/mcp/servers/s1');
    expect(await older.toolNames()).toContain('primes');
    expect(JSON.parse(await older.callText('primes'))).toEqual([2, 3]);
    const bare = { result: { content: [], structuredContent: 5 } };
    expect(await (await connectHttp(home, app)).callText('s3__reply', bare)).toBe('5');
  });

  test('real Claude Code speaks it to us, and reaches a server that speaks nothing else', async () => {
    const mcpServers = {
      gatehouse: {
        type: 'http',
        url: `${app.url}/mcp/servers/s2`,
        headers: { Authorization: `Bearer ${app.clientToken}` },
      },
    };
    const debugFile = path.join(home.root, 'claude-debug.log');
    const { toolResults } = await runClaude(home, {
      args: [
        '--debug-file',
        debugFile,
        '--mcp-config',
        JSON.stringify({ mcpServers }),
        '--allowedTools',
        'mcp__gatehouse',
      ],
      script: [useTool('mcp__gatehouse__echo', { message: 'stateless' })],
    });
    expect(JSON.stringify(toolResults)).toContain('stateless');
    expect(home.read(debugFile)).toContain('2026-07-28');
  });
});
