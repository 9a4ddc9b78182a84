import path from 'node:path';
import ignore from 'ignore';
import { isWithin, type Place, realPath } from './place.ts';

/** Real paths. */
export interface Anchors {
  project: string | null;
  userHome: string;
}

/** A gitignore pattern, and the folder in which it stands. */
interface Anchored {
  folder: string;
  glob: string;
}

/** Claude Code's forms: `//absolute`, `~/in-home`, `/in-project`, `./in-project` and `name`. */
function anchor(pattern: string, { project, userHome }: Anchors): Anchored | undefined {
  if (pattern.startsWith('//')) {
    const drive = process.platform === 'win32' ? /^\/\/(\w)(\/.*)/.exec(pattern) : null;
    return drive
      ? { folder: `${drive[1] ?? ''}:\\`, glob: drive[2] ?? '' }
      : { folder: '/', glob: pattern.slice(1) };
  }
  if (pattern.startsWith('~/')) return { folder: userHome, glob: pattern.slice(1) };
  return project === null ? undefined : { folder: project, glob: pattern.replace(/^\.\//, '/') };
}

function matches({ folder, glob }: Anchored, file: string, ignorecase: boolean): boolean {
  if (!isWithin(folder, file)) return false;
  const relative = path.relative(folder, file).normalize();
  if (relative === '') return /^\/?\*\*$/.test(glob);
  // `dir/**` takes in the folder itself, which is what a search names.
  const globs = [glob, glob.replace(/^\/?(.+)\/\*\*$/, '/$1')].map((each) =>
    each.normalize().replace(/^[#!]/, '\\$&'),
  );
  return ignore({ ignorecase, allowRelativePaths: true }).add(globs).ignores(relative);
}

/** For allow rules: both the path as written and where it leads must match. */
export function coversPlace(pattern: string, place: Place, anchors: Anchors): boolean {
  const anchored = anchor(pattern, anchors);
  return (
    anchored !== undefined && [place.written, place.real].every((file) => matches(anchored, file, false))
  );
}

/** The part before the first wildcard is a real folder or file, which may be reached through a link. */
function resolved({ folder, glob }: Anchored): Anchored {
  const names = glob.split('/');
  const wild = names.findIndex((name) => /[*?[\\]/.test(name));
  const fixed = wild === -1 ? names : names.slice(0, wild);
  return {
    folder: realPath(path.join(folder, ...fixed)),
    glob: `/${names.slice(fixed.length).join('/') || '**'}`,
  };
}

/** Every reading of a deny or ask pattern, since a narrow one would let through what the person meant to stop. */
function readings(pattern: string, anchors: Anchors, file: string): Anchored[] {
  const { root } = path.parse(file);
  const anchored = anchor(pattern, anchors);
  const found = anchored ? [anchored, resolved(anchored)] : [];
  if (/^(\/\/|~\/)/.test(pattern)) return found;
  if (pattern.startsWith('/')) found.push({ folder: root, glob: pattern });
  if (!anchored || /^\*\*\/|^[^/]*\/?$/.test(pattern))
    found.push({ folder: root, glob: `**/${pattern.replace(/^\.?\//, '')}` });
  return found;
}

/** For deny and ask rules: either path will do, in any case of letters. */
export function touchesPlace(pattern: string, place: Place, anchors: Anchors): boolean {
  return [...new Set([place.written, place.real, realPath(place.written)])].some((file) =>
    readings(pattern, anchors, file).some((reading) => matches(reading, file, true)),
  );
}

/** Whether a search of this folder would pass through what the pattern names. */
export function liesBelow(pattern: string, place: Place, anchors: Anchors): boolean {
  const anchored = anchor(pattern, anchors);
  return anchored !== undefined && isWithin(place.real, resolved(anchored).folder);
}

export const escapeGlob = (text: string): string => text.replace(/[[\]]| $/g, '\\$&');
