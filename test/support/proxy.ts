import path from 'node:path';
import { connectHttp } from './mcp-client.ts';
import { sandbox } from './sandbox.ts';
import { loggedEvents } from './servers/events.ts';

/** A running instance with these servers. `mcpServers` may be a function of the file that fixtures log to. */
export async function serving(
  mcpServers: object | ((log: string, home) => object),
  settings: object = {},
  env: Record<string, string> = {},
) {
  const home = sandbox(env);
  const log = path.join(home.root, 'fixture.log');
  home.writeConfig({
    ...settings,
    mcpServers: typeof mcpServers === 'function' ? mcpServers(`--log=${log}`, home) : mcpServers,
  });
  const app = await home.serve();
  return {
    home,
    app,
    logged: (event?: string) => loggedEvents(log, event),
    connect: (route = '/mcp', options = {}) => connectHttp(home, app, route, options),
    entry: (name: string) => home.readJson(home.paths.config).mcpServers[name],
  };
}

/** Bare JSON-RPC over HTTP, for what an SDK would refuse to send or would tidy up. */
export async function post(app, route: string, body: unknown, headers: Record<string, string> = {}) {
  const response = await fetch(app.url + route, {
    method: 'POST',
    headers: { authorization: `Bearer ${app.clientToken}`, 'content-type': 'application/json', ...headers },
    body: typeof body === 'string' ? body : JSON.stringify({ jsonrpc: '2.0', id: 1, ...(body as object) }),
  });
  const whole = await response.text();
  const text = whole.startsWith('{') ? whole : whole.slice(whole.lastIndexOf('data: ') + 'data: '.length);
  return { status: response.status, headers: response.headers, text, ...(text && JSON.parse(text)) };
}

export const toolCall = (name: string, args: object = {}) => ({
  method: 'tools/call',
  params: { name, arguments: args },
});
