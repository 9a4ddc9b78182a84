import path from 'node:path';
import type { Paths } from '../../common/paths.ts';
import { isWithin, realPath } from '../../common/real-path.ts';
import { locate, type Place } from './place.ts';
import { type Subject, textOf } from './subject.ts';

/** Our command as a word of its own, so that a folder or repository of the same name is not caught. */
const OUR_COMMAND = /(?<![\w-])gatehouse(\.(js|cmd|exe|appimage))?(?![\w/.-])|GATEHOUSE_HOME/i;
const MAX_PATH_LENGTH = 4096;

function someText(value: unknown, test: (text: string) => boolean): boolean {
  if (typeof value === 'string') return test(value);
  return (
    typeof value === 'object' && value !== null && Object.values(value).some((each) => someText(each, test))
  );
}

/** Gatehouse's home and commands: whoever reaches them can approve their own requests. */
export class OwnGround {
  readonly #homes: string[];
  readonly #userHome: string;

  constructor({ home, userHome }: Paths) {
    this.#homes = [...new Set([home, realPath(home)])].map((folder) => folder.toLowerCase());
    this.#userHome = realPath(userHome);
  }

  /** By its text alone, which is cheap enough for every proxied call. */
  isNamedIn(input: unknown): boolean {
    return someText(
      input,
      (text) => text.length <= MAX_PATH_LENGTH && !text.includes('\n') && this.#mentions(text),
    );
  }

  isTouchedBy(subject: Subject): boolean {
    const { family, input, places } = subject;
    if (family === 'shell') return this.#isTouchedByCommand(subject);
    if (family === 'other') return this.isNamedIn(input) || someText(input, (text) => this.#leadsHome(text));
    return places.some((place) => this.#holds(place) || (family === 'search' && this.#isBelow(place)));
  }

  #isTouchedByCommand({ input, places, cwd, project }: Subject): boolean {
    const unquoted = textOf(input.command).replace(/\\\n|["'\\]/g, '');
    const start = locate('.', cwd ?? project ?? path.sep, this.#userHome);
    return (
      OUR_COMMAND.test(unquoted) ||
      this.#mentions(unquoted) ||
      /\$\{?HOME\}?\/?(\.?[\w-]*[*?[{]|\s|$)/.test(unquoted) ||
      this.#holds(start) ||
      places.some((place) => this.#holds(place) || this.#isBelow(place) || this.#mayExpandTo(place))
    );
  }

  #mentions(text: string): boolean {
    const lower = text.toLowerCase();
    return (
      /(^|[\s\\/])\.gatehouse($|[\s\\/])/.test(lower) ||
      this.#homes.some((home) =>
        lower
          .split(home)
          .slice(1)
          .some((rest) => !/^[\w.-]/.test(rest)),
      )
    );
  }

  #leadsHome(text: string): boolean {
    const isPath = text.length <= MAX_PATH_LENGTH && (path.isAbsolute(text) || text.startsWith('~'));
    return isPath && this.#holds(locate(text, this.#userHome, this.#userHome));
  }

  #holds({ written, real }: Place): boolean {
    return this.#homes.some((home) => [written, real].some((file) => isWithin(home, file.toLowerCase())));
  }

  #isBelow({ real }: Place): boolean {
    return this.#homes.some((home) => isWithin(real.toLowerCase(), home));
  }

  #mayExpandTo({ real }: Place): boolean {
    const fixed = /^(.*?)[*?[{]/s.exec(real)?.[1]?.toLowerCase();
    return fixed !== undefined && this.#homes.some((home) => home.startsWith(fixed));
  }
}
