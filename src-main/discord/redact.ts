import type { Secrets } from '../common/host.ts';
import { KNOWN_TOKEN } from '../common/secret-values.ts';
import { MASK } from '../contract/secrets.ts';

/** What goes to Discord leaves this computer, so besides our secrets, anything shaped like a token is masked. */
export function redact<Data>(secrets: Secrets, data: Data): Data {
  // Masking only a key's first line would hide that the rest is a key.
  const hide = (token: string): string => (token.startsWith('-----') ? token : MASK);
  const json = JSON.stringify(secrets.maskAll(data), (_key, value: unknown) =>
    typeof value === 'string' ? value.replace(KNOWN_TOKEN, hide) : value,
  );
  return JSON.parse(json) as Data;
}
