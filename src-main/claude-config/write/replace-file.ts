import { randomBytes } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { ancestorsOf, realPathOf } from '../read/project-place.ts';

export const PRIVATE_FILE = 0o600;

/** The file that a write reaches. A link survives, even one whose target has yet to be made. */
export function targetOfWrite(file: string): string {
  const real = realPathOf(file);
  const isDangling = lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink();
  return isDangling ? realPathOf(path.resolve(path.dirname(real), readlinkSync(real))) : real;
}

/**
 * Replaces a file in one step, keeping its mode and owner. `atomically` would not do: it takes a short write
 * on a full disk for a whole one.
 */
export function replaceFile(
  file: string,
  content: Buffer | string,
  options: { mode?: number; modeIfNew?: number },
): void {
  const target = targetOfWrite(file);
  const old = statSync(target, { throwIfNoEntry: false });
  // A rename would go through, but whoever made the file read-only meant it.
  if (old) accessSync(target, constants.W_OK);
  mkdirSync(path.dirname(target), { recursive: true });
  const mode = options.mode ?? old?.mode ?? options.modeIfNew;
  const temporary = `${target}.tmp.${process.pid}.${randomBytes(6).toString('hex')}`;
  try {
    writeFileSync(temporary, content, { flag: 'wx', flush: true, mode });
    if (old && process.getuid?.() === 0) chownSync(temporary, old.uid, old.gid);
    if (mode !== undefined) chmodSync(temporary, mode);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Also removes the folders above it that it leaves empty, up to and including `spareFolder`. */
export function removeFile(file: string, spareFolder: string | undefined): void {
  rmSync(targetOfWrite(file), { force: true });
  const folders = ancestorsOf(path.dirname(file));
  for (const folder of folders.slice(0, folders.indexOf(spareFolder ?? '') + 1)) {
    // The lock that we hold on the file goes with its folder.
    const isSpare =
      existsSync(folder) && readdirSync(folder).every((name) => path.join(folder, name) === `${file}.lock`);
    if (isSpare) rmSync(folder, { recursive: true });
  }
}
