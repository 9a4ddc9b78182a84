// A Linux desktop of our own: an X server, a session bus, and a panel with a tray and notifications.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { endChild, run, until } from './processes.ts';

const PYTHON = '/usr/bin/python3';
const PANEL = path.join(import.meta.dirname, 'desktop-shell.py');

const PROBES: Record<string, string> = {
  xvfb: 'command -v Xvfb',
  dbus: 'command -v dbus-daemon',
  'python3-dbus': `${PYTHON} -c "import dbus"`,
  'python3-gi': `${PYTHON} -c "import gi"`,
  'libgtk-3-0': '/sbin/ldconfig -p | grep libgtk-3.so',
  libnss3: '/sbin/ldconfig -p | grep libnss3.so',
  libasound2: '/sbin/ldconfig -p | grep libasound.so',
  libgbm1: '/sbin/ldconfig -p | grep libgbm.so',
  'desktop-file-utils': 'command -v desktop-file-validate',
};

/**
 * For `describe.skipIf`: whether a system package is missing, given a shell test for each. It names the command
 * that installs them. On Linux under CI it throws instead, so that nothing is skipped there.
 */
export function lacksPackages(probes: Record<string, string>) {
  if (process.platform !== 'linux') return true;
  const missing = Object.keys(probes).filter((name) => spawnSync('sh', ['-c', probes[name]]).status !== 0);
  if (missing.length === 0) return false;
  const advice = `These tests need: sudo apt-get install ${missing.join(' ')}`;
  if (process.env.CI) throw new Error(advice);
  process.stderr.write(`Skipped. ${advice}\n`);
  return true;
}

export const lacksDesktop = () => lacksPackages(PROBES);

export interface TrayItem {
  id: number;
  label: string;
  enabled: boolean;
  checked?: boolean;
  items: TrayItem[];
}

export interface ShownNotification {
  id: number;
  title: string;
  body: string;
  /** Labels by key; `default` is the body. */
  actions: Record<string, string>;
}

export type Display = Awaited<ReturnType<typeof startDisplay>>;

export async function startDisplay() {
  const folder = mkdtempSync(path.join(tmpdir(), 'gatehouse-display-'));
  const base = { PATH: '/usr/bin:/bin', HOME: folder };
  const children: ChildProcess[] = [];

  async function firstLineOf(command: string, args: string[], env = {}) {
    const child = spawn(command, args, { env: { ...base, ...env }, stdio: ['ignore', 'pipe', 'ignore'] });
    children.push(child);
    const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), once(child, 'exit')]);
    if (typeof line !== 'string') throw new Error(`${command} did not start`);
    return line;
  }

  // With no service folders, the bus cannot start this machine's keyring or portals.
  const busConfig = path.join(folder, 'bus.conf');
  writeFileSync(
    busConfig,
    `<busconfig><type>session</type><listen>unix:dir=${folder}</listen><policy context="default">
      <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>`,
  );
  const [number, bus] = await Promise.all([
    firstLineOf('Xvfb', ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset']),
    firstLineOf('dbus-daemon', [`--config-file=${busConfig}`, '--nofork', '--print-address']),
  ]);
  const env = { DISPLAY: `:${number}`, DBUS_SESSION_BUS_ADDRESS: bus };
  await firstLineOf(PYTHON, [PANEL, 'serve'], env);

  const ask = (...args: string[]) => run(PYTHON, [PANEL, ...args], { env: { ...base, ...env } });

  /** Tries again while the app has yet to put up its icon or the item. */
  async function panel(...args: string[]) {
    let last = { code: 1 as number | null, stdout: '', stderr: '' };
    await until(async () => (last = await ask(...args)).code === 0).catch(() => {
      throw new Error(`The panel could not ${args.join(' ')}: ${last.stderr}`);
    });
    return JSON.parse(last.stdout || 'null');
  }

  const tray = {
    menu: (): Promise<TrayItem[]> => panel('menu'),
    icon: (): Promise<{ tooltip: string; image: string | null }> => panel('icon'),
    /** One label, or part of it, for each level. */
    click: (...labels: string[]) => panel('click', ...labels),
    async item(...labels: string[]) {
      let found: TrayItem | undefined = { id: 0, label: '', enabled: true, items: await tray.menu() };
      for (const label of labels) found = found?.items.find((item) => item.label.includes(label));
      return found;
    },
  };

  const notifications = {
    list: (): Promise<ShownNotification[]> => panel('notifications'),
    waitFor: (text: string) =>
      until(
        async () =>
          (await notifications.list()).find(({ title, body }) => `${title}\n${body}`.includes(text)),
        `a notification with "${text}"`,
      ),
    /** Takes a button's key or label. */
    press: ({ id }: ShownNotification, action: string) => panel('press', String(id), action),
  };

  async function stop() {
    for (const child of children.toReversed()) await endChild(child);
    rmSync(folder, { recursive: true, force: true });
  }

  return { env, tray, notifications, stop };
}
