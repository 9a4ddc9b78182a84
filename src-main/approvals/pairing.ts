/** One tool call can reach us twice: through hook and tool at once, or through the hook and then the proxy. */
import { isDeepStrictEqual } from 'node:util';
import type { Inquiry } from './inquiry.ts';

const TWIN_WINDOW_MS = 10_000;
/** Long enough for a lazy server to start. */
const PASS_WINDOW_MS = 60_000;
const MAX_RECENT = 100;

export function isSameCall(a: Inquiry, b: Inquiry): boolean {
  return (
    a.names.some((name) => b.names.includes(name)) &&
    (a.project === null || b.project === null || a.project === b.project) &&
    isDeepStrictEqual(a.input, b.input)
  );
}

/** Whether `later` is the other half of a headless run's question. */
export function isTwin(earlier: Inquiry, later: Inquiry, ageMs: number): boolean {
  const bothWays = earlier.mayHaveTwin && later.mayHaveTwin && earlier.via !== later.via;
  return bothWays && ageMs < TWIN_WINDOW_MS && isSameCall(earlier, later);
}

/** Whether `later` is the proxied call that Claude Code asked about in `earlier`. */
export function isSequel(earlier: Inquiry, later: Inquiry): boolean {
  return earlier.via !== 'proxy' && later.via === 'proxy' && isSameCall(earlier, later);
}

/** Answers of the last minute, each of which may stand for one more inquiry. */
export class Recent<Answer> {
  readonly #entries: { inquiry: Inquiry; answer: Answer; at: number }[] = [];

  add(inquiry: Inquiry, answer: Answer): void {
    const at = Date.now();
    const firstFresh = this.#entries.findIndex((entry) => at - entry.at < PASS_WINDOW_MS);
    this.#entries.splice(0, firstFresh === -1 ? Infinity : firstFresh);
    if (this.#entries.push({ inquiry, answer, at }) > MAX_RECENT) this.#entries.shift();
  }

  take(later: Inquiry, pairs: typeof isTwin): Answer | undefined {
    const now = Date.now();
    const index = this.#entries.findIndex(
      ({ inquiry, at }) => now - at < PASS_WINDOW_MS && pairs(inquiry, later, now - at),
    );
    return index === -1 ? undefined : this.#entries.splice(index, 1)[0]?.answer;
  }
}
