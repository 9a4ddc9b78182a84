import type { Node } from 'web-tree-sitter';

export interface Word {
  written: string;
  /** With quotes and escapes removed, as the program would receive it. Expansions stay as written. */
  value: string;
  /** Whether the shell passes `value` on as it is, apart from a leading `~/`. */
  literal: boolean;
}

/** Unquoted text without any character to which bash or zsh gives a meaning. */
const BARE = /^(?:[\p{L}\p{M}\p{N}_@%+=:,./~^-]|\\[^\n])+$/u;
/** A tilde that stands for a user or a folder stack, or zsh's `=program`. */
const EXPANDS_AT_START = /^~[^/]|[=:]~|^=./;
const DOUBLE_QUOTED = /^"(?:[^"$`\\]|\\[^\n])*"$/;

function readPart(node: Node): Omit<Word, 'written'> {
  const { type, text } = node;
  if (type === 'raw_string') return { value: text.slice(1, -1), literal: true };
  if (type === 'ansi_c_string') return { value: text.slice(2, -1), literal: false };
  if (type === 'string')
    return { value: text.slice(1, -1).replace(/\\([$`"\\])/g, '$1'), literal: DOUBLE_QUOTED.test(text) };
  if (type === 'concatenation' || type === 'command_name') {
    const parts = node.children.map(readPart);
    const gapless = node.children.map((child) => child.text).join('') === text;
    return {
      value: parts.map((part) => part.value).join(''),
      literal: gapless && parts.every((part) => part.literal),
    };
  }
  return {
    value: text.replace(/\\(.)/gs, '$1'),
    literal: (type === 'word' || type === 'number') && BARE.test(text),
  };
}

export function readWord(node: Node): Word {
  const { value, literal } = readPart(node);
  const written = node.text;
  return { written, value, literal: literal && !EXPANDS_AT_START.test(written) };
}

export const asWritten = (words: Word[]): string => words.map((word) => word.written).join(' ');
