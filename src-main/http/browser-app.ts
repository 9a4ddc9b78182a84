import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Host } from '../common/host.ts';

export interface BrowserApp {
  /** Answers a request outside /mcp, /api, /hooks and /proof. Host and Origin are already checked. */
  serve(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Whether this /api request comes from a browser that arrived by a link of ours. */
  admits(request: IncomingMessage): boolean;
}

export function createBrowserApp(host: Host): BrowserApp {
  return {
    serve: (_request, response) => Promise.resolve(void response.writeHead(401).end()),
    admits: () => false,
  };
}
