import { call } from '../lib/index.ts';

export function switchServer(name: string, on: boolean): Promise<unknown> {
  return call(on ? 'server.enable' : 'server.disable', { name });
}
