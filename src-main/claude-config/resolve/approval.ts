import { type Spot, stringsAt } from '../read/json-data.ts';
import { type Settings, spotIn, strongest } from '../read/settings.ts';
import type { Sources } from '../read/sources.ts';
import { normalise } from './entry.ts';

export const APPROVED = 'enabledMcpjsonServers';
export const REJECTED = 'disabledMcpjsonServers';

export interface Approval {
  answer: 'approved' | 'rejected' | 'pending';
  /** For a pending server, where an approval would go. */
  spot: Spot;
}

/** A rejection also covers names that differ only in punctuation; an approval does not. */
export function rejects(listed: unknown, name: string): boolean {
  return typeof listed === 'string' && normalise(listed) === normalise(name);
}

/** Claude Code takes a lone name for a list of one. */
function namesIn({ data }: Settings, list: string): string[] {
  const value = data[list];
  return typeof value === 'string' ? [value] : stringsAt(data, [list]);
}

export function rejectionsOf(name: string, all: Settings[]): Settings[] {
  return all.filter((settings) => namesIn(settings, REJECTED).some((listed) => rejects(listed, name)));
}

export function approvalOf(name: string, { settings, trust, place }: Sources): Approval {
  const [rejecter] = rejectionsOf(name, settings);
  if (rejecter) return { answer: 'rejected', spot: spotIn(rejecter, REJECTED) };

  // A folder that inherits trust is never asked for its own, so its own approvals never count.
  const heard = settings.filter(
    ({ scope }) => trust !== 'inherited' || scope === 'user' || scope === 'managed',
  );
  const approver = heard.findLast((source) => namesIn(source, APPROVED).includes(name));
  if (approver) return { answer: 'approved', spot: spotIn(approver, APPROVED) };
  const all = strongest(heard, 'enableAllProjectMcpServers');
  if (all?.value === true) return { answer: 'approved', spot: all };
  const file = trust === 'inherited' ? (heard[0]?.file ?? place.localSettings) : place.localSettings;
  return { answer: 'pending', spot: { file, path: [APPROVED] } };
}
