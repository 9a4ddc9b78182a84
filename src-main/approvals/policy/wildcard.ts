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
  const first = pieces[0] ?? '';
  if (pieces.length === 1) return text === first;
  if (!text.startsWith(first)) return false;
  const last = pieces.at(-1) ?? '';
  let position = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, position);
    if (found === -1) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
