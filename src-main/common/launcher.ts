import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { writeFileSync } from 'atomically';
import { entryPath, type Paths } from './paths.ts';

export interface Invocation {
  command: string;
  args: string[];
}

const shellQuote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

export function launcherPath(paths: Paths): string {
  return path.join(paths.home, 'bin', 'gatehouse');
}

/** How other programs' config should run `gatehouse ARGS`: by a path that survives updates. */
export function launcherInvocation(paths: Paths, args: string[]): Invocation {
  return { command: launcherPath(paths), args };
}

/** The same as one shell command line, which is how Claude Code takes a hook. */
export function launcherCommandLine(paths: Paths, args: string[]): string {
  return [shellQuote(launcherPath(paths)), ...args].join(' ');
}

/** Points the launcher at this copy of Gatehouse. */
export function writeLauncher(paths: Paths): void {
  mkdirSync(path.dirname(launcherPath(paths)), { recursive: true, mode: 0o700 });
  const run = [process.execPath, entryPath('gatehouse')].map(shellQuote).join(' ');
  const script = `#!/bin/sh\nGATEHOUSE_HOME=${shellQuote(paths.home)} exec ${run} "$@"\n`;
  writeFileSync(launcherPath(paths), script, { mode: 0o700 });
}
