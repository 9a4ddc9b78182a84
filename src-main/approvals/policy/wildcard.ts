/** The literal pieces between a pattern's stars. */
export type Wildcard = string[];

/** `\*`, `\(`, `\)` and `\\` stand for the character itself. */
export function parseWildcard(pattern: string): Wildcard {
  const pieces: Wildcard = [];
  let piece = '';
  for (const [token, escaped] of pattern.matchAll(/\\([*()\\])|[^]/g)) {
    if (token === '*') pieces.push(piece);
    piece = token === '*' ? '' : piece + (escaped ?? token);
  }
  return [...pieces, piece];
}

export const escapeWildcard = (text: string): string => text.replace(/[*\\]/g, '\\$&');

/** Takes linear time, where a regular expression could backtrack for minutes on a long command. */
export function matchesWildcard(pieces: Wildcard, text: string): boolean {
  const [first = '', ...middle] = pieces;
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of middle) {
    const found = text.indexOf(piece, position);
    if (found === -1) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
