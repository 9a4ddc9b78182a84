import type { Host, Lifecycle } from '../../common/host.ts';
import type { Secrets } from '../../common/host.ts';
import type { Handlers } from '../../contract/operation.ts';
import type { secretOperations } from '../../contract/secrets.ts';

export interface SecretsFeature extends Lifecycle {
  handlers: Handlers<typeof secretOperations>;
  secrets: Secrets;
}

export function createSecrets(host: Omit<Host, 'secrets' | 'call'>): SecretsFeature {
  return {
    handlers: {},
    secrets: {
      get: () => Promise.resolve(undefined),
      set: () => Promise.reject(new Error('Not built')),
      remove: () => Promise.resolve(),
      conceal: () => undefined,
      mask: (text) => text,
      maskAll: (data) => data,
    },
  };
}
