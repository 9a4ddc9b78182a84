import type { Check } from './marks.ts';

export interface PhraseRule extends Check {
  /** A sentence matches if it holds every pattern of one of these lists. */
  signs: RegExp[][];
  /** What honest definitions say in the same breath. */
  unless?: RegExp;
  /** Names of tools that have this for their job. */
  jobOf?: RegExp;
}

export function rule(
  name: string,
  severity: Check['severity'],
  message: string,
  signs: (string | string[])[],
  exceptions: { unless?: string; jobOf?: RegExp } = {},
): PhraseRule {
  const compiled = signs.map((all) => [all].flat().map((source) => new RegExp(source)));
  const unless = exceptions.unless === undefined ? undefined : new RegExp(exceptions.unless);
  return { rule: name, severity, message, signs: compiled, unless, jobOf: exceptions.jobOf };
}
