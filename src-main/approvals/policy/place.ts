import { lstatSync, readlinkSync } from 'node:fs';
import path from 'node:path';

const MAX_LINKS = 40;
const SEPARATOR = process.platform === 'win32' ? /[\\/]/ : /\//;

/** A path that a request names. */
export interface Place {
  /** Absolute, with `..` folded away and links left alone. */
  written: string;
  /** Where the system would end up. */
  real: string;
  /** How it leaves the place that it seems to name, if it does. */
  detour: '".."' | 'a symbolic link' | null;
}

function linkTarget(file: string): string | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(file) : undefined;
  } catch {
    return undefined;
  }
}

/** Unlike `realpath` it follows a dangling link and accepts a missing file, as a write would. */
export function realPath(absolute: string): string {
  let current = path.parse(absolute).root;
  const remaining = absolute.slice(current.length).split(SEPARATOR);
  let links = 0;
  for (let name = remaining.shift(); name !== undefined; name = remaining.shift()) {
    const next = path.join(current, name);
    const target = links < MAX_LINKS ? linkTarget(next) : undefined;
    if (target === undefined) {
      current = next;
      continue;
    }
    links += 1;
    const { root } = path.parse(target);
    if (root) current = root;
    remaining.unshift(...target.slice(root.length).split(SEPARATOR));
  }
  return current;
}

export function expandHome(text: string, userHome: string): string {
  return text.replace(/^~(?=$|[\\/])/, () => userHome);
}

/** `folder` and `userHome` are real paths. */
export function locate(text: string, folder: string, userHome: string): Place {
  const expanded = expandHome(text, userHome);
  const absolute = path.isAbsolute(expanded) ? expanded : folder + path.sep + expanded;
  const written = path.resolve(absolute);
  const real = realPath(absolute);
  if (expanded.split(SEPARATOR).includes('..')) return { written, real, detour: '".."' };
  return { written, real, detour: real === written ? null : 'a symbolic link' };
}

/** Both are absolute and normalised. */
export function isWithin(folder: string, file: string): boolean {
  const [outer, inner] =
    process.platform === 'win32' ? [folder.toLowerCase(), file.toLowerCase()] : [folder, file];
  return inner === outer || inner.startsWith(outer.endsWith(path.sep) ? outer : outer + path.sep);
}
