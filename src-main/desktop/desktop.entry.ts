import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFileSync } from 'atomically';
import { app, dialog, Menu } from 'electron';
import { createHome } from '../app/core.ts';
import type { Instance } from '../app/instance.ts';
import { desktopRecordPath, HIDDEN_FLAG, ownDesktopApp } from '../common/desktop-launch.ts';
import { entryPath, type Paths, resolvePaths } from '../common/paths.ts';
import { explain, toFailure } from '../contract/errors.ts';
import { attachFaces, createNotifier, desktopControls } from './desktop-app.ts';
import { createLoginItem, HOME_SWITCH, startsHidden } from './login/login-item.ts';
import { MainWindow } from './main-window.ts';
import { registerPageScheme } from './page.ts';
import { takeOver } from './take-over.ts';

/** Long enough for a notification to go out, or come down, before the process ends. */
const LAST_WORDS_MS = 150;

/** A deb puts this program on PATH as `gatehouse`, so with a command it becomes the command line. */
function becomeCommandLineIfAsked(): void {
  const args = process.argv.slice(1).filter((arg) => arg !== '--no-sandbox');
  if (!app.isPackaged || process.platform === 'win32' || !/^([a-z]|--help$|--version$)/.test(args[0] ?? ''))
    return;
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  process.execve?.(process.execPath, [process.execPath, entryPath('gatehouse'), ...args], env);
}

function prepareElectron(paths: Paths): void {
  // The single-instance lock lives here, so each home has its own.
  app.setPath('userData', path.join(paths.home, 'desktop'));
  if (process.platform === 'win32') {
    // Toasts need the installer's app id, and their buttons a class id that is the same on every run.
    app.setAppUserModelId(app.isPackaged ? 'app.gatehouse.desktop' : process.execPath);
    app.setToastActivatorCLSID('{6F1B7C52-93D4-4E0A-B8A6-2C5D41E7F930}');
  }
  Menu.setApplicationMenu(null);
  registerPageScheme();
  app.on('window-all-closed', () => undefined);
}

function stopBeforeQuitting(starting: Promise<Instance>): void {
  app.on('before-quit', (event) => {
    event.preventDefault();
    void starting
      .then((instance) => instance.stop())
      .catch(() => undefined)
      .then(() => sleep(LAST_WORDS_MS))
      .then(() => app.exit(0));
  });
}

async function run(): Promise<void> {
  const home = app.commandLine.getSwitchValue(HOME_SWITCH);
  const env = { ...process.env, ...(home && { GATEHOUSE_HOME: home }) };
  const paths = resolvePaths(env);
  createHome(paths);
  prepareElectron(paths);
  // `argv` may arrive reordered, so the flag goes with the request.
  if (!app.requestSingleInstanceLock({ hidden: process.argv.includes(HIDDEN_FLAG) })) return app.exit(0);

  const window = new MainWindow();
  app.on('second-instance', (_event, _argv, _cwd, launch) => {
    if (!(launch as { hidden?: boolean } | null)?.hidden) window.show();
  });
  const desktop = desktopControls(window, createLoginItem(env, paths));
  const starting = takeOver(env, { kind: 'desktop', quit: () => app.quit(), desktop });
  stopBeforeQuitting(starting);

  const [instance] = await Promise.all([starting, app.whenReady()]);
  attachFaces(instance, window);
  app.on('activate', () => window.show());
  if (startsHidden()) app.dock?.hide();
  else window.show();
  writeFileSync(desktopRecordPath(paths), JSON.stringify(ownDesktopApp(env)), { fsync: false });
}

async function reportFailedStart(error: unknown): Promise<void> {
  const title = 'Gatehouse could not start';
  const { message, remedy } = toFailure(error);
  console.error(`${title}. ${explain(error)}`);
  await app.whenReady();
  if (startsHidden()) {
    // A dialog would wait for ever, and a bridge is waiting for us.
    createNotifier(console)({ title, body: explain(error), open: () => undefined });
    await sleep(10 * LAST_WORDS_MS);
  } else {
    dialog.showErrorBox(title, `${message}\n\n${remedy}`);
  }
  app.exit(1);
}

becomeCommandLineIfAsked();
// Not awaited: Electron becomes ready only once this module has finished.
run().catch(reportFailedStart);
