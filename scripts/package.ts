// Packages dist/ for this system. `--dir` stops at the unpacked app, and `--out FOLDER` replaces release/.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'electron-builder';
import { electronRuntime } from './electron-runtime.ts';

const { values } = parseArgs({ options: { dir: { type: 'boolean' }, out: { type: 'string' } } });
const runtime = await electronRuntime();

await build({
  projectDir: path.resolve(import.meta.dirname, '..'),
  dir: values.dir,
  publish: 'never',
  config: {
    electronDist: runtime.folder,
    electronVersion: runtime.version,
    ...(values.out && { directories: { output: path.resolve(values.out) } }),
  },
});
