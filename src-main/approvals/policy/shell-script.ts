import { createRequire } from 'node:module';
import path from 'node:path';
import type { Node, Parser } from 'web-tree-sitter';
import { readWord, type Word } from './shell-word.ts';

export interface Script {
  /** The simple commands, wherever they stand. */
  commands: Word[][];
  /** Commands that these may start in turn, as in `sudo rm x` or `sh -c 'rm x'`. */
  wrapped: Word[][];
  /** The targets of redirections. */
  files: Word[];
  /** What makes it more than a chain of literal commands, or null if it is just that. */
  obstacle: string | null;
}

export type ParseScript = (source: string) => Script;

export const UNPARSED = 'syntax that could not be parsed';

const MAX_SOURCE_LENGTH = 100_000;
/** Recovering from errors can take the square of the length, on the thread that serves every client. */
const MAX_PARSE_MS = 1000;
const MAX_COMMANDS = 200;
const MAX_WRAPPING = 3;
const MAX_WRAPPER_WORDS = 32;
const CHAINS = new Set(['program', 'list', 'pipeline', 'redirected_statement']);
const SEPARATORS = new Set([';', '&&', '||', '|']);
/** These touch no file, and Claude adds them to many commands. */
const QUIET_REDIRECT = /^2>(&1| ?\/dev\/null)$/;
const WRAPPERS =
  /^(sudo|doas|env|command|builtin|exec|time|timeout|nice|ionice|nohup|setsid|stdbuf|xargs|find|watch|busybox|npx|noglob|coproc)$/;
const INTERPRETERS = /^((ba|z|da|k)?sh|eval)$/;
/** The grammar takes some keywords for programs. */
const KEYWORDS = /^(time|coproc|then|else|elif|fi|do|done|esac|in|select|function)$/;
const CONTROL_CHARACTER = /[^\P{Cc}\n\t]/u;
const BLANKS = /^[ \t]+(\\\n[ \t]*)*$/;
const BLANK_LINES = /^([ \t\n]|(?<=[ \t])\\\n)*$/;

const OBSTACLES: [nodeTypes: string[], obstacle: string][] = [
  [['command_substitution', 'process_substitution'], 'a substitution'],
  [['simple_expansion', 'expansion', 'arithmetic_expansion', 'variable_assignment'], 'a variable'],
  [['file_redirect', 'heredoc_redirect', 'herestring_redirect'], 'a redirection'],
];

export const programOf = (word: Word | undefined): string => path.posix.basename(word?.value ?? '');

/**
 * The grammar and bash disagree on some white space: it reads a line that starts with `\rm` as an argument
 * of the line before, for one. So what lies between the nodes is checked as well as the nodes.
 */
function isPlain(node: Node, source: string): boolean {
  const { type, children } = node;
  const gapBefore = (child: Node, index: number): string =>
    source.slice(children[index - 1]?.endIndex ?? node.startIndex, child.startIndex);
  if (type === 'command') {
    return (
      !KEYWORDS.test(children[0]?.text ?? '') &&
      !children[0]?.text.includes('=') &&
      children.every(
        (child, index) => readWord(child).literal && (index === 0 || BLANKS.test(gapBefore(child, index))),
      )
    );
  }
  if (type === 'file_redirect')
    return QUIET_REDIRECT.test(node.text) && /[ \t]/.test(source.charAt(node.startIndex - 1));
  if (!CHAINS.has(type)) return SEPARATORS.has(type);
  return children.every((child, index) => {
    const gap = gapBefore(child, index);
    const followsCommand = child.isNamed && children[index - 1]?.isNamed;
    const separated =
      child.type === 'file_redirect' ? BLANKS.test(gap) : !followsCommand || /(?<!\\)\n/.test(gap);
    return separated && BLANK_LINES.test(gap) && isPlain(child, source);
  });
}

function obstacleIn(root: Node, source: string): string | null {
  if (root.hasError || CONTROL_CHARACTER.test(source)) return UNPARSED;
  const margins = source.slice(0, root.firstChild?.startIndex) + source.slice(root.lastChild?.endIndex);
  if (BLANK_LINES.test(margins) && isPlain(root, source)) return null;
  const found = OBSTACLES.find(([types]) =>
    root.descendantsOfType(types).some((node) => !QUIET_REDIRECT.test(node.text)),
  );
  return found?.[1] ?? 'shell syntax beyond a chain of plain commands';
}

function wordsOf(command: Node): Word[] {
  const nodes = [...command.childrenForFieldName('name'), ...command.childrenForFieldName('argument')];
  return nodes.map(readWord);
}

function wrappedBy(parser: Parser, words: Word[], depth: number): Word[][] {
  // Wrappers take options of their own, so any later word may be the program.
  const tails = WRAPPERS.test(programOf(words[0]))
    ? words.slice(1, MAX_WRAPPER_WORDS).map((_, index) => words.slice(index + 1))
    : [];
  const interpreter = [words, ...tails].find(([first]) => INTERPRETERS.test(programOf(first)));
  if (!interpreter || depth >= MAX_WRAPPING) return tails;
  const code = interpreter.slice(1).filter((word) => !word.value.startsWith('-'));
  const sources = programOf(interpreter[0]) === 'eval' ? [interpreter.slice(1)] : code.map((word) => [word]);
  const scripts = sources.map((source) =>
    read(parser, source.map((word) => word.value).join(' '), depth + 1),
  );
  return [...tails, ...scripts.flatMap((script) => [...script.commands, ...script.wrapped])];
}

function read(parser: Parser, source: string, depth: number): Script {
  const deadline = Date.now() + MAX_PARSE_MS;
  const progressCallback = (): boolean => Date.now() > deadline;
  const tree = source.length <= MAX_SOURCE_LENGTH ? parser.parse(source, null, { progressCallback }) : null;
  if (!tree) {
    // Or it would go on with this source at the next call.
    parser.reset();
    return { commands: [], wrapped: [], files: [], obstacle: UNPARSED };
  }
  try {
    const root = tree.rootNode;
    const nodes = root.descendantsOfType('command');
    const commands = nodes.slice(0, MAX_COMMANDS).map(wordsOf);
    // A word that starts with a line break is a command of its own to bash.
    const strays = commands.flatMap((words) =>
      words.flatMap((word, index) =>
        word.written.startsWith('\n')
          ? [[{ ...word, value: word.value.trim() }, ...words.slice(index + 1)]]
          : [],
      ),
    );
    return {
      commands,
      wrapped: [...strays, ...commands.flatMap((words) => wrappedBy(parser, words, depth))],
      files: root
        .descendantsOfType('file_redirect')
        .filter((redirect) => !QUIET_REDIRECT.test(redirect.text))
        .flatMap((redirect) => redirect.childrenForFieldName('destination').map(readWord)),
      obstacle: nodes.length > MAX_COMMANDS ? UNPARSED : obstacleIn(root, source),
    };
  } finally {
    tree.delete();
  }
}

async function createParser(): Promise<ParseScript> {
  const { Language, Parser } = await import('web-tree-sitter');
  await Parser.init();
  const grammar = await Language.load(
    createRequire(import.meta.url).resolve('tree-sitter-bash/tree-sitter-bash.wasm'),
  );
  const parser = new Parser().setLanguage(grammar);
  return (source) => read(parser, source, 0);
}

let loading: Promise<ParseScript> | undefined;

export function loadShellParser(): Promise<ParseScript> {
  return (loading ??= createParser());
}
