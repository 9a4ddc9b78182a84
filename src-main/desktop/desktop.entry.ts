import path from 'node:path';
import { app } from 'electron';
import { createHome } from '../app/core.ts';
import { resolvePaths } from '../common/paths.ts';
import { connectWindow } from './ipc.ts';
import { MainWindow } from './main-window.ts';
import { registerPageScheme } from './page.ts';
import { takeOver } from './take-over.ts';

const paths = resolvePaths(process.env);
createHome(paths);
app.setPath('userData', path.join(paths.home, 'desktop'));
registerPageScheme();
app.on('window-all-closed', () => undefined);

async function run(): Promise<void> {
  const quit = (): void => void instance.stop().then(() => app.exit(0));
  const [instance] = await Promise.all([takeOver(process.env, { kind: 'desktop', quit }), app.whenReady()]);
  const window = new MainWindow(instance.host.log);
  connectWindow(instance, () => window.contents);
  app.on('second-instance', () => window.show());
  app.on('before-quit', (event) => {
    event.preventDefault();
    quit();
  });
  if (!process.argv.includes('--hidden')) window.show();
}

if (app.requestSingleInstanceLock()) void run();
else app.exit(0);
