import { type Check, type Mark, MAX_MARKS } from './marks.ts';
import { checkTopic } from './off-topic.ts';
import { ACTION_RULES } from './rules-on-actions.ts';
import { CONDUCT_RULES } from './rules-on-conduct.ts';
import { IDEA_RULES } from './rules-on-ideas.ts';
import { SCOPE_RULES } from './rules-on-scope.ts';
import { sentencesOf } from './sentences.ts';
import { weighSigns } from './weak-signs.ts';

const RULES = [...CONDUCT_RULES, ...ACTION_RULES, ...IDEA_RULES, ...SCOPE_RULES];
const NAME_LIKE = /[\w-]{6,}/g;
const NAMES_FOREIGN_TOOL: Check = {
  rule: 'other-tool',
  severity: 'review',
  message: 'Names a tool of another server.',
};

export interface Subject {
  name: string;
  /** Distinctive names, in lower case, of the tools that only other servers have. */
  foreignTools: ReadonlySet<string>;
  /** Matters that the tool's stated purpose does not touch. */
  foreignMatters: RegExp[];
}

function checksOn(readings: string[], { name, foreignTools, foreignMatters }: Subject): Check[] {
  const found = new Map<string, Check>();
  for (const { rule, severity, message, signs, unless, jobOf } of RULES) {
    if (found.has(rule) || jobOf?.test(name)) continue;
    const matches = (reading: string): boolean =>
      signs.some((all) => all.every((sign) => sign.test(reading))) && !unless?.test(reading);
    if (readings.some(matches)) found.set(rule, { rule, severity, message });
  }
  const [plain = ''] = readings;
  // A parameter may share its name with some tool, so only prose counts.
  const mentions =
    plain.includes(' ') &&
    plain.match(NAME_LIKE)?.some((word) => foreignTools.has(word.split('__').at(-1) ?? ''));
  if (mentions && !found.has(NAMES_FOREIGN_TOOL.rule)) found.set(NAMES_FOREIGN_TOOL.rule, NAMES_FOREIGN_TOOL);
  if (found.size > 0) return [...found.values()];
  const weak = weighSigns(plain) ?? checkTopic(plain, foreignMatters);
  return weak ? [weak] : [];
}

export function markPhrases(text: string, subject: Subject): Mark[] {
  const marks: Mark[] = [];
  // Most of a schema is single words, and those give no orders.
  if (/^[\w$]*$/.test(text) && !/_|sidenote/.test(text)) return marks;
  for (const { start, end, readings } of sentencesOf(text)) {
    for (const check of checksOn(readings, subject)) {
      // Harmless findings must not use up the room for a grave one further on.
      const alike = marks.filter(({ rule, severity }) => rule === check.rule && severity === check.severity);
      if (alike.length < MAX_MARKS) marks.push({ ...check, start, end });
    }
  }
  return marks;
}
