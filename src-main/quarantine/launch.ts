import { type ServerEntry, targetOf } from '../contract/server-entry.ts';
import { hashOf } from './canonical.ts';

/** Variables that choose which program starts, load code into it, or say where its packages come from. */
const CHANGES_WHAT_RUNS = new RegExp(
  `^(?:${[
    'PATH|PATHEXT|COMSPEC|SHELL|HOME|USERPROFILE|APPDATA|XDG_(?:CONFIG|DATA|CACHE)_HOME',
    'ENV|BASH_ENV|BASH_FUNC_.*|ZDOTDIR|LD_.*|DYLD_.*|GCONV_PATH|OPENSSL_(?:CONF|MODULES|ENGINES)',
    'NODE_(?:OPTIONS|PATH|EXTRA_CA_CERTS|TLS_REJECT_UNAUTHORIZED)|ELECTRON_RUN_AS_NODE',
    '(?:P?NPM_CONFIG|YARN|COREPACK|BUN|DENO|UV|PIP|PIPX|CONDA|BUNDLE|GEM|CARGO|RUSTUP)_(?!.*(?:TOKEN|PASSWORD)$).*',
    'PYTHON(?:PATH|HOME|STARTUP|USERBASE|WARNINGS|BREAKPOINT|INSPECT)|VIRTUAL_ENV',
    'RUBY(?:OPT|LIB)|PERL5?(?:OPT|LIB)|PHPRC|PHP_INI_SCAN_DIR|LUA_(?:INIT|C?PATH)',
    '(?:_|JDK_)?JAVA_(?:TOOL_OPTIONS|OPTIONS|OPTS|HOME)|CLASSPATH|DOTNET_(?:ROOT|STARTUP_HOOKS)|COR(?:ECLR)?_PROFILER.*',
    'GO(?:FLAGS|PROXY|ROOT|TOOLCHAIN)|DOCKER_(?:HOST|CONTEXT|CONFIG)|GIT_(?:SSH.*|CONFIG.*|EXEC_PATH|ASKPASS)',
    '(?:HTTPS?|ALL)_PROXY|SSL_CERT_(?:FILE|DIR)',
  ].join('|')})$`,
  'i',
);

/** Identifies what an entry runs, as written. A new API key or timeout leaves it as it is. */
export function fingerprintOf(entry: ServerEntry): string {
  if (entry.url !== undefined) return hashOf({ url: entry.url });
  const words = [entry.command, ...(entry.args ?? [])].map(String);
  // `sh -c "$START"` runs whatever the variable holds.
  const mentioned = new Set(words.join(' ').match(/(?<=\$\{?|%)\w+/g));
  const env = Object.entries(entry.env ?? {})
    .filter(([key]) => CHANGES_WHAT_RUNS.test(key) || mentioned.has(key))
    .map(([key, value]) => [key, String(value)] as const);
  return hashOf({ words, cwd: entry.cwd, env: Object.fromEntries(env) });
}

/** All that a reviewer should see before the server starts, since variables and headers hand it secrets. */
export function launchOf(entry: ServerEntry): Record<string, unknown> {
  const { url, cwd, env, headers } = entry;
  return { [url === undefined ? 'command' : 'url']: targetOf(entry), cwd, env, headers };
}
