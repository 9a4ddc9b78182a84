import { userInfo } from 'node:os';
import type { Caller, Face } from '../contract/operation.ts';
import type { Reply } from './inquiry.ts';

const PLACES: Record<Face | 'terminal', string> = {
  window: 'in the window',
  browser: 'in the browser',
  tray: 'in the tray',
  notification: 'from a notification',
  cli: 'on the command line',
  api: 'through the API',
  discord: 'in Discord',
  app: 'by Gatehouse',
  terminal: 'in the terminal',
};

function accountName(): string | null {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no name.
    return null;
  }
}

/** What a person did, as in "Allowed once", completed with who and where. */
export function personally(
  outcome: Reply['outcome'],
  deed: string,
  { face, user }: Omit<Caller, 'face'> & { face: Face | 'terminal' },
): Reply {
  return {
    outcome,
    by: 'person',
    where: face,
    who: user ?? accountName(),
    rule: null,
    summary: `${deed} ${PLACES[face]}.`,
  };
}
