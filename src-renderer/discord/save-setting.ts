import { call } from '../lib/index.ts';

/** Sets a key under `discord` in config.json; `undefined` removes it. */
export function saveSetting(path: string[], value: unknown): Promise<unknown> {
  return call('config.set', { changes: [{ path: ['discord', ...path], value }] });
}
