import type { Endpoint } from '../../common/mcp.ts';
import type { ToolCatalog } from '../../common/ports.ts';

export function createSearchEndpoint(catalog: ToolCatalog): Endpoint {
  return {
    describe: () => Promise.reject(new Error('Not built')),
    handle: () => Promise.reject(new Error('Not built')),
  };
}
