/** What draws nothing, draws like a space, or moves other text. */
const HIDDEN = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
/** The selector and joiner inside an emoji hide nothing. */
const WITHIN_EMOJI =
  /(?<=\p{Extended_Pictographic})\uFE0F|(?<=\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?)\u200D(?=\p{Extended_Pictographic})/uy;

export function visibleText(text: string): string {
  return text.replace(HIDDEN, (character, offset: number) => {
    WITHIN_EMOJI.lastIndex = offset;
    return WITHIN_EMOJI.test(text) ? character : `\\u{${character.codePointAt(0)?.toString(16) ?? ''}}`;
  });
}

/** For a name or path, where a line break could pose as a line of ours. */
export function visibleLine(text: string): string {
  return visibleText(text).replaceAll('\n', '\\n').replaceAll('\t', '\\t');
}
