import type { Host, Lifecycle } from '../common/host.ts';
import type { Endpoint } from '../common/mcp.ts';
import type { Handlers } from '../contract/operation.ts';
import type { memoryOperations } from '../contract/memory.ts';

export interface MemoryFeature extends Lifecycle {
  handlers: Handlers<typeof memoryOperations>;
  endpoint: Endpoint;
}

export function createMemory(host: Host): MemoryFeature {
  return {
    handlers: {},
    endpoint: {
      describe: () => Promise.reject(new Error('Not built')),
      handle: () => Promise.reject(new Error('Not built')),
    },
  };
}
