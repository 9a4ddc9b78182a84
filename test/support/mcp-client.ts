import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { BIN, type Home } from './home.ts';

export type TestClient = Awaited<ReturnType<typeof connect>>;

interface Options {
  name?: string;
  capabilities?: Record<string, unknown>;
  /** Answers the server's requests: sampling, elicitation and roots. */
  answer?: (request: any, signal: AbortSignal) => any;
}

async function connect(home: Home, transport, { name = 'test-client', capabilities = {}, answer }: Options) {
  const client = new Client({ name, version: '1.0.0' }, { capabilities });
  const notifications: any[] = [];
  client.fallbackNotificationHandler = async (notification) => void notifications.push(notification);
  if (answer) client.fallbackRequestHandler = async (request, { signal }) => answer(request, signal);
  home.defer(() => client.close());
  await client.connect(transport);
  const call = (name: string, args = {}): Promise<any> => client.callTool({ name, arguments: args });
  return {
    client,
    notifications,
    call,
    callText: async (name: string, args = {}): Promise<string> => (await call(name, args)).content[0].text,
    toolNames: async () => (await client.listTools()).tools.map((tool) => tool.name),
    heard: (method: string) => notifications.filter((notification) => notification.method === method),
  };
}

/** The SDK's client over Streamable HTTP. */
export function connectHttp(
  home: Home,
  instance: { url: string; clientToken: string },
  route = '/mcp',
  options: Options = {},
) {
  const requestInit = { headers: { authorization: `Bearer ${instance.clientToken}` } };
  return connect(
    home,
    new StreamableHTTPClientTransport(new URL(instance.url + route), { requestInit }),
    options,
  );
}

/** The SDK's client over stdio, to `gatehouse ARGS`. */
export function connectStdio(
  home: Home,
  args = ['mcp'],
  options: Options & { cwd?: string; env?: Record<string, string> } = {},
) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BIN, ...args],
    cwd: options.cwd ?? home.project,
    env: { ...home.env, ...options.env },
  });
  return connect(home, transport, options);
}
