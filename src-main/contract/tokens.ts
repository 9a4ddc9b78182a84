/** A rough context cost, the same wherever one is shown: four bytes of UTF-8 to a token. */
export function estimateTokens(text: string): number {
  return text === '' ? 0 : Math.max(1, Math.floor(new TextEncoder().encode(text).length / 4));
}
