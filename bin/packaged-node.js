import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants } from 'node:os';

export function runUnderPackagedNode() {
  let node;
  try {
    node = createRequire(import.meta.url).resolve(
      process.platform === 'win32' ? 'node/bin/node.exe' : 'node/bin/node',
    );
  } catch {
    console.error(
      `Gatehouse needs Node 22 or later, and this is ${process.version}.\n` +
        'Upgrade Node, or reinstall Gatehouse with optional dependencies and install scripts allowed.',
    );
    process.exit(1);
  }
  const child = spawn(node, process.argv.slice(1), { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}
