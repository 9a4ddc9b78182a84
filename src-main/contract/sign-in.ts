import { z } from 'zod';
import { type Done, operation, returns } from './operation.ts';

const byName = z.object({ name: z.string() });

export const signInOperations = {
  'server.login': operation({
    summary: 'Begin an OAuth sign-in and return the page to visit; `open` also shows it in the browser',
    input: byName.extend({ open: z.boolean().default(true) }),
    result: returns<{ url: string }>(),
    errors: ['not_found', 'unavailable', 'conflict', 'no_keychain'],
    public: true,
    // A mask inside the address would break it.
    verbatim: true,
  }),
  'server.awaitLogin': operation({
    summary: 'Wait until the sign-in that `server.login` began is over',
    input: byName,
    result: returns<Done>(),
    errors: ['not_found', 'needs_login', 'timeout', 'no_keychain'],
    public: true,
  }),
  'server.logout': operation({
    summary: 'Delete a server’s OAuth tokens and registration',
    input: byName,
    result: returns<Done>(),
    errors: ['not_found', 'no_keychain'],
    public: true,
    offline: true,
  }),
};

export type SignInEvent =
  | { type: 'login.completed' | 'login.removed'; name: string }
  | { type: 'login.failed'; name: string; reason: string };
