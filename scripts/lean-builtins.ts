import type { Plugin } from 'vite';

const BUILTIN_IMPORT = /^import (?:\* as )?([\w$]+)?(?:, )?(\{[^}]*\})? from "(node:[\w/]+)";$/gm;

/**
 * Importing a built-in as an ES module runs all its lazy getters: `node:http` then loads the whole of undici,
 * which costs a hook command more than Node's own start.
 */
export const leanBuiltins: Plugin = {
  name: 'lean-builtins',
  renderChunk: (code) =>
    code.replace(BUILTIN_IMPORT, (_, whole: string | undefined, named: string | undefined, name: string) =>
      [whole, named?.replaceAll(' as ', ': ')]
        .filter((binding) => binding !== undefined)
        .map((binding) => `const ${binding} = globalThis.process.getBuiltinModule("${name}");`)
        .join(' '),
    ),
};
