// A server on version 2 of the SDK that refuses every revision but 2026-07-28. Run it for stdio, with a log file.
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createMcpHandler, fromJsonSchema, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const text = (value: unknown) => ({ content: [{ type: 'text' as const, text: String(value) }] });
const anything = { inputSchema: fromJsonSchema<any>({ type: 'object' }) };

/** Its tools act like the fixture's tools of the same names. */
function createSdkServer(logFile: string, announce?: () => void) {
  const log = (event: string) => appendFileSync(logFile, `${JSON.stringify({ event })}\n`);
  const server = new McpServer({ name: 'sdk-2026', version: '1.0.0' });
  const mirrored = fromJsonSchema<any>({
    type: 'object',
    properties: { message: { type: 'string', 'x-mcp-header': 'Message' } },
  } as any);
  server.registerTool('echo', { inputSchema: mirrored }, ({ message }) => text(message));
  server.registerTool('elicit', anything, (_args, { mcpReq }) => {
    if (mcpReq.inputResponses?.name) return text(JSON.stringify(mcpReq.inputResponses.name));
    const requestedSchema = { type: 'object' as const, properties: { name: { type: 'string' as const } } };
    return inputRequired({
      inputRequests: { name: inputRequired.elicit({ message: 'name?', requestedSchema }) },
    });
  });
  server.registerTool('hang', anything, async (_args, { mcpReq }) => {
    log('hanging');
    await once(mcpReq.signal, 'abort');
    log('notifications/cancelled');
    return text('cancelled');
  });
  const outputSchema = fromJsonSchema<any>({ type: 'array' });
  server.registerTool('primes', { ...anything, outputSchema }, () => ({
    content: [],
    structuredContent: [2, 3],
  }));
  const spare = server.registerTool('spare', anything, () => text('spare'));
  if (shrunk.has(logFile)) spare.remove();
  server.registerTool('shrink', anything, () => {
    shrunk.add(logFile);
    spare.remove();
    announce?.();
    return text('shrunk');
  });
  return server;
}

/** Over HTTP each request gets a new server, so what has changed is kept outside it. */
const shrunk = new Set<string>();

export async function startSdkServer(logFile: string) {
  const handler = createMcpHandler(() => createSdkServer(logFile, () => handler.notify.toolsChanged()), {
    legacy: 'reject',
  });
  const server = createServer(async (request, response) => {
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const body = request.method === 'POST' ? await buffer(request) : undefined;
    const init = {
      method: request.method,
      headers: request.headers as Record<string, string>,
      body,
      signal: gone.signal,
    };
    const answer = await handler.fetch(new Request(`http://127.0.0.1${request.url}`, init));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    Readable.from(answer.body ?? [])
      .on('error', () => response.destroy())
      .pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    close: () => server.close().closeAllConnections(),
  };
}

if (import.meta.main) serveStdio(() => createSdkServer(process.argv[2]), { legacy: 'reject' });
