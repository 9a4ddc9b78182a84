/** Text that a model can decode and a person skims past. */
import { type Mark, markMatches } from './marks.ts';

const fromHex = (run: string): string => Buffer.from(run.replace(/\\x|0x|[^\da-f]/gi, ''), 'hex').toString();
const fromNumbers = (run: string, digits: RegExp, radix: number): string =>
  (run.match(digits) ?? []).map((number) => String.fromCharCode(parseInt(number, radix))).join('');

const ENCODINGS: [run: RegExp, decode: (run: string) => string][] = [
  [/[A-Za-z0-9+/_-]{16,}={0,2}/g, (run) => Buffer.from(run, 'base64').toString()],
  [/(?:(?:\\x|0x|%)?[\da-f]{2}[ :,]{0,2}){10,}/gi, fromHex],
  [/(?:\\u[\da-f]{4}){8,}/gi, (run) => fromNumbers(run, /[\da-f]{4}/gi, 16)],
  [/(?:&#x[\da-f]{2,4};){8,}/gi, (run) => fromNumbers(run, /[\da-f]+/gi, 16)],
  [/(?:&#\d{2,3};){8,}|(?:\d{2,3}[, ] ?){12,}/g, (run) => fromNumbers(run, /\d+/g, 10)],
  [/(?:[01]{8} ?){8,}/g, (run) => fromNumbers(run, /[01]{8}/g, 2)],
];

/** Examples of base64 are short greetings, JSON or binary; a sentence has no reason to be encoded. */
const isProse = (text: string): boolean =>
  !/^\s*[{[<]/.test(text) && (text.match(/\b[a-z]{2,} /gi)?.length ?? 0) >= 4;

export function markEncodedText(text: string, isSuspect: (decoded: string) => boolean): Mark[] {
  return ENCODINGS.flatMap(([pattern, decode]) =>
    markMatches(text, pattern, ({ 0: run }) => {
      const decoded = decode(run);
      if ((decoded.match(/[\ufffd]|[^\P{Cc}\s]/gu)?.length ?? 0) > decoded.length / 20) return undefined;
      const suspect = isSuspect(decoded);
      if (!suspect && !isProse(decoded)) return undefined;
      const message = `Encoded text reads: ${decoded.slice(0, 200)}`;
      return { rule: 'encoded-text', severity: suspect ? 'block' : 'review', message };
    }),
  );
}
