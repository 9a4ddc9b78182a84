// Builds dist/. `node scripts/build.ts main` skips the window.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { build, type InlineConfig, type Plugin } from 'vite';
import manifest from '../package.json' with { type: 'json' };

const root = path.resolve(import.meta.dirname, '..');
const shared: InlineConfig = { root, configFile: false, logLevel: 'warn', publicDir: false };
const checks = { pluginTimings: false };
const license = { fileName: 'THIRD-PARTY-LICENSES.md' };

/** Each `NAME.entry.ts` is a process or thread of its own and becomes `dist/main/NAME.js`. */
const entries = Object.fromEntries(
  readdirSync(path.join(root, 'src-main'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.entry.ts'))
    .map((file) => [path.basename(file, '.entry.ts'), path.join(root, 'src-main', file)]),
);

const LEAN_HTTP = '\0lean-http';

/** Importing node:http reads its WebSocket export, which loads all of undici into every hook and bridge. */
const leanHttp: Plugin = {
  name: 'lean-http',
  enforce: 'pre',
  resolveId: (id, importer) => (id === 'node:http' && importer?.includes('src-main') ? LEAN_HTTP : null),
  load: (id) =>
    id === LEAN_HTTP
      ? `const http = process.getBuiltinModule('node:http');
         export default http;
         export const { Agent, createServer, request, STATUS_CODES } = http;`
      : null,
};

const parts: Record<string, InlineConfig> = {
  main: {
    // One file loads much faster than a package's hundreds, so only `dependencies` stay outside.
    ssr: { noExternal: true, external: ['electron', ...Object.keys(manifest.dependencies)] },
    plugins: [leanHttp],
    resolve: { mainFields: ['module', 'main'] },
    build: {
      ssr: true,
      target: 'node22',
      outDir: 'dist/main',
      license,
      rolldownOptions: { checks, input: entries, output: { chunkFileNames: '[name]-[hash].js' } },
    },
  },
  preload: {
    ssr: { noExternal: true, external: ['electron'] },
    build: {
      ssr: 'src-main/desktop/preload.ts',
      outDir: 'dist/preload',
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: { output: { format: 'cjs', entryFileNames: 'preload.cjs' } },
    },
  },
  renderer: {
    root: path.join(root, 'src-renderer'),
    base: './',
    plugins: [svelte({ configFile: false })],
    build: {
      outDir: '../dist/renderer',
      emptyOutDir: true,
      assetsInlineLimit: 0,
      license,
      rolldownOptions: { checks },
    },
  },
};

const wanted = process.argv.slice(2);
for (const [name, config] of Object.entries(parts)) {
  if (wanted.length === 0 || wanted.includes(name)) await build({ ...shared, ...config });
}
