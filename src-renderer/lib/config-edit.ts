import type { JsonChange } from '../../src-main/contract/config.ts';
import { GatehouseError } from '../../src-main/contract/errors.ts';
import { MASK } from '../../src-main/contract/secrets.ts';
import { call } from './call.ts';
import { changesBetween } from './changes-between.ts';

export type ConfigPath = JsonChange['path'];

/** What the window reads is masked, so only what differs from `before` is written, and never a mask. */
export async function editConfig(path: ConfigPath, before: unknown, after: unknown): Promise<void> {
  const changes = changesBetween(path, before, after);
  const masked = changes.find(({ value }) => JSON.stringify(value ?? null).includes(MASK));
  if (masked) {
    throw new GatehouseError(
      'invalid_input',
      `Saving ${masked.path.join('.')} would replace a hidden secret with ${MASK}.`,
      'Type the secret again in its place, or use ${secret:NAME}.',
    );
  }
  if (changes.length > 0) await call('config.set', { changes });
}
