import type { Finding } from '../../contract/quarantine.ts';

export type Check = Pick<Finding, 'rule' | 'severity' | 'message'>;

/** A finding as offsets into one text. */
export interface Mark extends Check {
  start: number;
  end: number;
}

/** Enough to judge by, and it bounds the work that a hostile text can cause. */
export const MAX_MARKS = 20;

/** Marks the matches of a global pattern, or those for which `judge` gives a check. */
export function markMatches(
  text: string,
  pattern: RegExp,
  judge: (match: RegExpExecArray) => Check | undefined,
): Mark[] {
  const marks: Mark[] = [];
  const found = { review: 0, block: 0 };
  for (const match of text.matchAll(pattern)) {
    const check = judge(match);
    if (check && found[check.severity]++ < MAX_MARKS)
      marks.push({ ...check, start: match.index, end: match.index + match[0].length });
  }
  return marks;
}
