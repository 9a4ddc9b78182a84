import type { Host, Lifecycle } from '../../common/host.ts';
import type { SignIn } from '../../common/ports.ts';
import type { Handlers } from '../../contract/operation.ts';
import type { signInOperations } from '../../contract/sign-in.ts';

export interface SignInFeature extends Lifecycle {
  handlers: Handlers<typeof signInOperations>;
  port: SignIn;
}

export function createSignIn(host: Host): SignInFeature {
  const notBuilt = (): Promise<never> => Promise.reject(new Error('Not built'));
  return {
    handlers: { 'server.login': notBuilt, 'server.awaitLogin': notBuilt, 'server.logout': notBuilt },
    port: { fetchFor: () => fetch },
  };
}
