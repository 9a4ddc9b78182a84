import { realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Ask, type Client, type Exchange, type JsonObject, objectsIn } from './mcp.ts';

const ROOTS_WAIT_MS = 5000;

export function askForRoots(ask: Ask, key?: string): Promise<JsonObject> {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error('The client gave no roots')), ROOTS_WAIT_MS).unref();
    ask('roots/list', {}, key).then(resolve, reject);
  });
}

/** Two spellings of one folder are one project. Undefined if there is no such folder. */
export function realProject(folder: unknown): string | undefined {
  try {
    return typeof folder === 'string' && folder !== ''
      ? realpathSync.native(folder.startsWith('file:') ? fileURLToPath(folder) : folder)
      : undefined;
  } catch {
    return undefined;
  }
}

const located = new WeakMap<Client, Promise<void>>();

/** Fills in the project of a client that came without one, from its first root. It is asked only once. */
export function locate({ client, ask }: Exchange): Promise<void> | undefined {
  if (client.project !== undefined || !client.capabilities.roots) return undefined;
  const locating =
    located.get(client) ??
    askForRoots(ask).then(
      ({ roots }) => void (client.project = realProject(objectsIn(roots)[0]?.uri)),
      () => undefined,
    );
  located.set(client, locating);
  return locating;
}
