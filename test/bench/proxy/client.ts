// An MCP client in bare JSON-RPC, so that its own cost does not hide the server's.
import { spawn } from 'node:child_process';
import http from 'node:http';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { Home } from '../../support/home.ts';
import { endChild } from '../../support/processes.ts';

export type Address =
  { url: string; token?: string; legacySse?: boolean } | { command: string; args: string[] };
export type Session = Awaited<ReturnType<typeof connect>>;

interface Inbox {
  receive: (message: any) => void;
  fail: (error: Error) => void;
}

function readEvents(stream: Readable, onEvent: (name: string, data: string) => void) {
  let name = 'message';
  createInterface({ input: stream })
    .on('error', () => {})
    .on('line', (line) => {
      if (line.startsWith('event:')) name = line.slice('event:'.length).trim();
      else if (line.startsWith('data:') && line.length > 'data: '.length)
        onEvent(name, line.slice('data:'.length).trim());
      else if (line === '') name = 'message';
    });
}

function overStdio(home: Home, { command, args }, { receive, fail }: Inbox) {
  const child = spawn(command, args, { env: home.env, cwd: home.project, stdio: ['pipe', 'pipe', 'ignore'] });
  home.defer(() => endChild(child));
  child.on('exit', () => fail(new Error(`${args.join(' ')} exited`))).stdin.on('error', fail);
  createInterface({ input: child.stdout }).on('line', (line) => receive(JSON.parse(line)));
  return {
    pid: child.pid,
    headers: {},
    send: (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`),
  };
}

async function overHttp(home: Home, { url, token, legacySse }: any, { receive, fail }: Inbox) {
  // Idle sockets are dropped before a server would drop them under a request.
  const agent = new http.Agent({ keepAlive: true, timeout: 3000 });
  home.defer(() => agent.destroy());
  const headers: Record<string, string> = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const target = legacySse
    ? await new Promise<URL>((resolve, reject) => {
        const onEvent = (name, data) =>
          name === 'endpoint' ? resolve(new URL(data, url)) : receive(JSON.parse(data));
        const onStream = (stream) =>
          stream.statusCode === 200
            ? readEvents(stream, onEvent)
            : reject(new Error(`HTTP ${stream.statusCode}`));
        http.get(url, { agent, headers }, onStream).on('error', reject);
      })
    : new URL(url);

  function onResponse(response: http.IncomingMessage) {
    const {
      statusCode = 0,
      headers: { 'mcp-session-id': session, 'content-type': type },
    } = response;
    if (session) headers['mcp-session-id'] = String(session);
    if (statusCode >= 300) fail(new Error(`HTTP ${statusCode} from ${url}`));
    if (statusCode !== 200) return response.resume();
    if (type?.includes('event-stream')) return readEvents(response, (_, data) => receive(JSON.parse(data)));
    const chunks: Buffer[] = [];
    response
      .on('data', (chunk) => chunks.push(chunk))
      .on('end', () => receive(JSON.parse(Buffer.concat(chunks).toString())));
  }
  const send = (message: object) =>
    http
      .request(target, { method: 'POST', agent, headers }, onResponse)
      .on('error', fail)
      .end(JSON.stringify(message));
  return { pid: undefined, headers, send };
}

/** Opens a session that ends with the home. */
export async function connect(home: Home, address: Address) {
  const open = new Map<number, PromiseWithResolvers<any>>();
  const inbox: Inbox = {
    receive({ id, method, result, error }) {
      const waiter = open.get(id);
      if (method || !open.delete(id)) return;
      if (error) waiter!.reject(new Error(error.message));
      else waiter!.resolve(result);
    },
    fail: (error) => open.forEach(({ reject }) => reject(error)),
  };
  const { pid, headers, send } = await ('url' in address
    ? overHttp(home, address, inbox)
    : overStdio(home, address, inbox));

  let lastId = 0;
  function request(method: string, params: object = {}) {
    const waiter = Promise.withResolvers<any>();
    open.set(++lastId, waiter);
    send({ jsonrpc: '2.0', id: lastId, method, params });
    return waiter.promise;
  }

  const hello = await request('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1.0.0' },
  });
  headers['mcp-protocol-version'] = hello.protocolVersion;
  send({ jsonrpc: '2.0', method: 'notifications/initialized' });

  return {
    pid,
    /** The text of the result. An error never counts as an answer. */
    async call(name: string, args: object): Promise<string> {
      const { content, isError } = await request('tools/call', { name, arguments: args });
      if (isError) throw new Error(`${name} failed: ${content[0].text}`);
      return content[0].text;
    },
    async toolNames() {
      const names: string[] = [];
      let cursor: string | undefined;
      do {
        const page = await request('tools/list', { cursor });
        names.push(...page.tools.map(({ name }) => name));
        cursor = page.nextCursor;
      } while (cursor);
      return names;
    },
  };
}
