import { z } from 'zod';
import type { Failure } from './errors.ts';
import { type Done, operation, returns } from './operation.ts';

/** What stands in for a secret in every result and log. Never write a value that holds it back. */
export const MASK = '••••••••';

export const SECRET_STORES = ['keychain', 'file'] as const;
export type SecretStoreKind = (typeof SECRET_STORES)[number];

// Names with a colon are Gatehouse's own, such as a server's sign-in.
export const secretNameSchema = z
  .string()
  .min(1, 'A name cannot be empty')
  .max(200)
  .regex(/^[^\p{Cc}{}:]*$/u, 'A name cannot hold a colon, braces or control characters');

export interface SecretSummary {
  name: string;
  /** False for a name that a server refers to and that has no value yet. */
  stored: boolean;
  /** The servers whose entries refer to it. */
  usedBy: string[];
}

export interface SecretStoreStatus {
  store: SecretStoreKind;
  /** Where the `file` store is, or would be. */
  file: string;
  /** Why the store cannot be used now. */
  problem: Failure | null;
}

export const secretOperations = {
  'secret.list': operation({
    summary: 'The names of secrets and who uses them; never their values',
    input: z.object({}),
    result: returns<SecretSummary[]>(),
    public: true,
    offline: true,
  }),
  'secret.set': operation({
    summary: 'Store the value of `${secret:NAME}`',
    input: z.object({ name: secretNameSchema, value: z.string().min(1, 'A secret cannot be empty') }),
    result: returns<Done>(),
    errors: ['no_keychain', 'too_large', 'bad_file'],
    public: true,
    offline: true,
  }),
  'secret.remove': operation({
    summary: 'Delete a secret',
    input: z.object({ name: secretNameSchema }),
    result: returns<Done>(),
    errors: ['not_found', 'no_keychain', 'bad_file'],
    public: true,
    offline: true,
  }),
  'secret.status': operation({
    summary: 'Which store keeps secrets, and whether it answers',
    input: z.object({}),
    result: returns<SecretStoreStatus>(),
    public: true,
    offline: true,
  }),
  'secret.useStore': operation({
    summary: 'Choose the keychain or the 0600 file, and move the secrets there',
    input: z.object({ store: z.enum(SECRET_STORES) }),
    result: returns<{ moved: number; leftBehind: number }>(),
    errors: ['no_keychain', 'bad_file'],
    public: true,
    offline: true,
  }),
};

export type SecretEvent = { type: 'secret.changed'; name: string } | { type: 'secret.store_changed' };
