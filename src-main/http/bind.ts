import { once } from 'node:events';
import type { Server } from 'node:http';
import { codeOf, type Failure, GatehouseError } from '../contract/errors.ts';

const DEFAULT_PORT = 7431;

export function chosenPort(env: NodeJS.ProcessEnv, configured: number | undefined): number | undefined {
  const text = env.MCP_SERVER_PORT?.trim();
  if (!text) return configured;
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new GatehouseError(
    'invalid_input',
    `MCP_SERVER_PORT is "${text}", which is no port.`,
    'Use 0 to 65535.',
  );
}

async function tryPort(server: Server, port: number): Promise<boolean> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return true;
  } catch (error) {
    if (codeOf(error) === 'EADDRINUSE' || codeOf(error) === 'EACCES') return false;
    throw error;
  }
}

/** Listens on loopback. Returns what to tell the person if the default port was taken. */
export async function bind(server: Server, chosen: number | undefined): Promise<Failure | null> {
  if (await tryPort(server, chosen ?? DEFAULT_PORT)) return null;
  const remedy = 'Free it, or choose another with MCP_SERVER_PORT or "port" in config.json.';
  if (chosen !== undefined)
    throw new GatehouseError('conflict', `Port ${chosen} is taken or not allowed.`, remedy);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    code: 'conflict',
    message: `Port ${DEFAULT_PORT} was taken, so Gatehouse uses another.`,
    remedy: `The bridge and hooks find it by themselves. For clients that name the port: ${remedy}`,
  };
}
