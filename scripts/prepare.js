// npm runs this after an install in a checkout or from git, perhaps under Node 20, which cannot run TypeScript.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');

// A global install from git leaves out the dev dependencies, which the build needs.
if (!existsSync(path.join(root, 'node_modules', 'vite'))) {
  execSync('npm ci --global=false --prefix=. --include=dev --ignore-scripts', {
    cwd: root,
    stdio: 'inherit',
  });
}

const { runnerImport } = await import('vite');
await runnerImport(path.join(root, 'scripts', 'build.ts'), { root, configFile: false });
