import { once } from 'node:events';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { MemoryCall } from '../../contract/memory.ts';
import { createMemoryServer } from './server.ts';

/** Resolves when the client has closed its end. */
export async function serveStdio(call: MemoryCall, project: string | undefined): Promise<void> {
  await createMemoryServer(call, project).connect(new StdioServerTransport());
  // Not at the end of input, as requests that came just before it are still being answered.
  await once(process, 'beforeExit');
}
