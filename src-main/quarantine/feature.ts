import type { Host, Lifecycle } from '../common/host.ts';
import type { Inspect, Trust } from '../common/ports.ts';
import type { Handlers } from '../contract/operation.ts';
import type { quarantineOperations } from '../contract/quarantine.ts';

export interface QuarantineFeature extends Lifecycle {
  handlers: Handlers<typeof quarantineOperations>;
  trust: Trust;
}

export function createQuarantine(host: Host, inspect: Inspect): QuarantineFeature {
  return {
    handlers: {},
    trust: {
      holdOn: (_name, entry) =>
        (entry.startup_mode ?? 'quarantined') === 'quarantined' ? 'Not reviewed yet.' : null,
      admit: (_name, definitions) => definitions,
      grant: () => undefined,
      forget: () => undefined,
    },
  };
}
