// The fixture server over Streamable HTTP (/mcp) and legacy SSE (/sse), in this process.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { createFixture, type Fixture, type FixtureOptions } from './fixture.ts';

interface RemoteOptions extends FixtureOptions {
  port?: number;
  /** The same for each message of a known session. */
  interceptMessage?: (message: any, response: ServerResponse) => unknown;
  /** Sees each request first, and returns true if it has answered. */
  intercept?: (request: IncomingMessage, response: ServerResponse) => unknown;
}

interface Session {
  fixture: Fixture;
  stream?: ServerResponse;
  open: Map<unknown, ServerResponse>;
}

const openStream = (response: ServerResponse, headers = {}) =>
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers }).flushHeaders();

export async function startRemoteServer(options: RemoteOptions = {}) {
  const sessions = new Map<string, Session>();
  const received: any[] = [];

  function openSession() {
    const id = randomUUID();
    const session: Session = {
      open: new Map(),
      fixture: createFixture((message) => {
        const event = `data: ${JSON.stringify(message)}\n\n`;
        const answered = !message.method && session.open.get(message.id);
        if (answered && session.open.delete(message.id)) answered.end(event);
        else ([...session.open.values()].at(-1) ?? session.stream)?.write(event);
      }, options),
    };
    sessions.set(id, session);
    return id;
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    if (await options.intercept?.(request, response)) return;
    const url = new URL(request.url!, 'http://localhost');
    if (url.pathname === '/sse') {
      if (request.method !== 'GET') return response.writeHead(405).end();
      const id = openSession();
      sessions.get(id)!.stream = response;
      openStream(response);
      return response.write(`event: endpoint\ndata: /messages?session=${id}\n\n`);
    }
    const message: any = request.method === 'POST' ? await json(request) : undefined;
    const isStreamable = url.pathname === '/mcp';
    const given = isStreamable
      ? (request.headers['mcp-session-id'] as string)
      : url.searchParams.get('session');
    const id = isStreamable && message?.method === 'initialize' ? openSession() : given;
    const session = sessions.get(id!);
    if (!session) return response.writeHead(id ? 404 : 400).end('No such session');
    if (request.method === 'DELETE') return response.end(String(sessions.delete(id!)));
    if (request.method === 'GET') return openStream((session.stream = response));

    received.push({ ...message, headers: request.headers });
    if (await options.interceptMessage?.(message, response)) return;
    if (isStreamable && message.method && message.id !== undefined) {
      session.open.set(message.id, response);
      openStream(response, { 'mcp-session-id': id });
    } else {
      response.writeHead(202).end();
    }
    session.fixture.receive(message);
  }

  const server = createServer(
    (request, response) => void answer(request, response).catch(() => response.destroy()),
  );
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    port,
    url: `http://127.0.0.1:${port}/mcp`,
    sseUrl: `http://127.0.0.1:${port}/sse`,
    /** Every message that a session took, with its HTTP headers. */
    received,
    forgetSessions: () => sessions.clear(),
    close: () => server.close().closeAllConnections(),
  };
}
