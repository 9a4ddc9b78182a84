import type { Host } from '../common/host.ts';
export function createProxy(host: Host, ports: unknown): any {
  return {
    handlers: {},
    health: () => ({ health: 'running', summary: 'No servers', servers: {} }),
    endpointAt: () => undefined,
  };
}
