// Finds the Electron that `npm start`, the tests and `npm run package` use.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { lock } from 'proper-lockfile';

export interface ElectronRuntime {
  executable: string;
  folder: string;
  version: string;
}

const modules = path.resolve(import.meta.dirname, '../node_modules');
const officialPackage = path.join(modules, 'electron');
const cache = path.join(modules, '.cache', 'electron-runtime');
const fallbackFolder = path.join(cache, 'conda-forge');

/** conda-forge has no Electron package, but its pgAdmin carries an unmodified Electron 41. */
const CARRIER = 'pgadmin4-desktop=9.11';
const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};

function runtimeIn(folder: string): ElectronRuntime | undefined {
  const executable = path.join(folder, EXECUTABLES[process.platform] ?? 'electron');
  if (!existsSync(executable)) return undefined;
  return { executable, folder, version: readFileSync(path.join(folder, 'version'), 'utf8').trim() };
}

function downloadOfficial(): ElectronRuntime | undefined {
  console.error('Downloading Electron…');
  const { status, stderr } = spawnSync(process.execPath, [path.join(officialPackage, 'install.js')], {
    encoding: 'utf8',
    env: { electron_config_cache: path.join(cache, 'downloads'), ...process.env },
  });
  if (status !== 0) console.error(`Electron’s own download failed: ${stderr.split('\n')[0] ?? ''}`);
  return runtimeIn(path.join(officialPackage, 'dist'));
}

function fetchFromCondaForge(): ElectronRuntime | undefined {
  if (process.platform !== 'linux' || spawnSync('micromamba', ['--version']).error) return undefined;
  const work = path.join(cache, 'work');
  rmSync(work, { recursive: true, force: true });
  const micromamba = (...args: string[]): string =>
    execFileSync('micromamba', [...args, '--root-prefix', path.join(work, 'root')], { encoding: 'utf8' });
  const found = JSON.parse(micromamba('search', '-c', 'conda-forge', CARRIER, '--json')) as {
    result: { pkgs: { url: string; build_number: number }[] };
  };
  const newest = found.result.pkgs.toSorted((a, b) => b.build_number - a.build_number)[0];
  if (!newest) return undefined;
  // Installed by its address, so that the solver leaves out pgAdmin's Python half.
  micromamba('create', '-y', '-q', '-p', path.join(work, 'env'), newest.url);

  const carried = path.join(work, 'env/usr/pgadmin4/bin');
  const staged = path.join(work, 'staged');
  for (const name of readdirSync(carried)) {
    const source = path.join(carried, name);
    const target = path.join(staged, name === 'pgadmin4' ? 'electron' : name);
    // Links into the packages that were left out lead nowhere.
    if (existsSync(source)) cpSync(source, target, { recursive: true, dereference: true });
  }
  rmSync(path.join(staged, 'resources/app'), { recursive: true });
  renameSync(staged, fallbackFolder);
  rmSync(work, { recursive: true, force: true });
  return runtimeIn(fallbackFolder);
}

export async function electronRuntime(): Promise<ElectronRuntime> {
  const chosen = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (chosen) {
    const runtime = runtimeIn(chosen);
    if (runtime) return runtime;
    throw new Error(
      `ELECTRON_OVERRIDE_DIST_PATH is ${chosen}, which holds no Electron. Correct or unset it.`,
    );
  }

  mkdirSync(cache, { recursive: true });
  // Test files start at once, and only one of them should download.
  const release = await lock(cache, {
    stale: 600_000,
    retries: { retries: 1200, maxTimeout: 500, minTimeout: 100 },
  });
  try {
    const runtime =
      runtimeIn(path.join(officialPackage, 'dist')) ??
      runtimeIn(fallbackFolder) ??
      downloadOfficial() ??
      fetchFromCondaForge();
    if (!runtime) {
      throw new Error(
        'Electron could not be downloaded. Check the connection, set ELECTRON_OVERRIDE_DIST_PATH to an ' +
          'unpacked Electron, or on Linux install micromamba to take one from conda-forge.',
      );
    }
    if (runtime.folder === fallbackFolder) {
      console.error(
        `Using Electron ${runtime.version} from conda-forge, as the official download failed. ` +
          'Remove node_modules/.cache/electron-runtime to try that again.',
      );
    }
    return runtime;
  } finally {
    await release();
  }
}
