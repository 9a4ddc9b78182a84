import { execFile } from 'node:child_process';
import path from 'node:path';

const SHELL_TIMEOUT_MS = 5000;
const MARK = '__GATEHOUSE_PATH__';

/** Variables that are Gatehouse's own, or that would make a child Electron program act as Node. */
const OURS = /^(DISCORD_TOKEN|ELECTRON_RUN_AS_NODE|GATEHOUSE_(?!HOME$).*)$/;

export function withoutOurVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).filter(
      (pair): pair is [string, string] => pair[1] !== undefined && !OURS.test(pair[0]),
    ),
  );
}

function askLoginShell(env: Record<string, string>): Promise<string> {
  const shell = env.SHELL;
  if (process.platform === 'win32' || !shell) return Promise.resolve('');
  return new Promise((resolve) => {
    // printenv gives the same form in every shell, and the marks set it apart from what profiles print.
    const script = `echo ${MARK}; /usr/bin/printenv PATH; echo ${MARK}`;
    const options = { env, timeout: SHELL_TIMEOUT_MS, killSignal: 'SIGKILL', detached: true } as const;
    execFile(shell, ['-ilc', script], options, (_error, stdout) =>
      resolve(stdout.split(MARK)[1]?.trim() ?? ''),
    ).stdin?.end();
  });
}

const resolved = new WeakMap<NodeJS.ProcessEnv, Promise<Record<string, string>>>();

/** The environment for programs we start: ours removed, and the login shell's PATH, which a Dock launch lacks. */
export function childEnvironment(hostEnv: NodeJS.ProcessEnv): Promise<Record<string, string>> {
  const known = resolved.get(hostEnv);
  if (known) return known;
  const env = withoutOurVariables(hostEnv);
  const asked = askLoginShell(env).then((shellPath) => {
    if (shellPath === '') return env;
    const folders = [shellPath, env.PATH ?? ''].flatMap((list) => list.split(path.delimiter));
    return { ...env, PATH: [...new Set(folders)].filter(Boolean).join(path.delimiter) };
  });
  resolved.set(hostEnv, asked);
  return asked;
}
