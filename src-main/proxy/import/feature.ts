import type { Host, Lifecycle } from '../../common/host.ts';
import type { Handlers } from '../../contract/operation.ts';
import type { importOperations } from '../../contract/import.ts';

export interface ImportFeature extends Lifecycle {
  handlers: Handlers<typeof importOperations>;
}

export function createImport(host: Host): ImportFeature {
  return { handlers: {} };
}
