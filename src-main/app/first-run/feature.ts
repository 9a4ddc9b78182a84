import type { Host, Lifecycle } from '../../common/host.ts';
import type { Handlers } from '../../contract/operation.ts';
import type { firstRunOperations } from '../../contract/first-run.ts';

export interface FirstRunFeature extends Lifecycle {
  handlers: Handlers<typeof firstRunOperations>;
}

export function createFirstRun(host: Host): FirstRunFeature {
  return { handlers: {} };
}
