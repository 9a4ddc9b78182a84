import { app, type ContextMenuParams, Menu, type MenuItemConstructorOptions as Item } from 'electron';
import { VERSION } from '../common/version.ts';
import type { Destination, ViewName } from '../contract/app.ts';
import { APP_ICON } from './icons.ts';

export interface MenuActions {
  show: (destination: Destination) => void;
  openFile: (which: 'config' | 'logs') => void;
  quit: () => void;
}

const VIEWS: [ViewName, string][] = [
  ['overview', 'Overview'],
  ['servers', 'Servers'],
  ['review', 'Review'],
  ['claude', 'Claude'],
  ['approvals', 'Approvals'],
  ['memory', 'Memory'],
  ['activity', 'Activity'],
];
const SEPARATOR: Item = { type: 'separator' };

export function setApplicationMenu({ show, openFile, quit }: MenuActions): void {
  const isMac = process.platform === 'darwin';
  const settings: Item = {
    label: isMac ? 'Settings…' : 'Settings',
    accelerator: 'CmdOrCtrl+,',
    click: () => show({ view: 'settings' }),
  };
  // Not the `quit` role, which would skip the warning.
  const exit: Item = {
    label: process.platform === 'win32' ? 'E&xit' : 'Quit Gatehouse',
    accelerator: 'CmdOrCtrl+Q',
    click: quit,
  };
  const hiding: Item[] = [{ role: 'hide' }, { role: 'hideOthers' }, { role: 'unhide' }];
  const macAppMenu: Item = {
    label: app.name,
    submenu: [
      { role: 'about' },
      SEPARATOR,
      settings,
      SEPARATOR,
      { role: 'services' },
      ...hiding,
      SEPARATOR,
      exit,
    ],
  };
  const file: Item[] = [{ label: 'Open config.json', click: () => openFile('config') }, SEPARATOR];
  const view: Item[] = [
    ...VIEWS.map(([name, label], index) => ({
      label,
      accelerator: `CmdOrCtrl+${index + 1}`,
      click: () => show({ view: name }),
    })),
    SEPARATOR,
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'togglefullscreen' },
    ...(app.isPackaged ? [] : ([SEPARATOR, { role: 'reload' }, { role: 'toggleDevTools' }] satisfies Item[])),
  ];
  const logs: Item = { label: 'Open Logs Folder', click: () => openFile('logs') };

  app.setAboutPanelOptions({ applicationName: 'Gatehouse', applicationVersion: VERSION, iconPath: APP_ICON });
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [macAppMenu] : []),
      {
        label: '&File',
        submenu: [...file, ...(isMac ? [] : [settings]), { role: 'close' }, ...(isMac ? [] : [exit])],
      },
      { role: 'editMenu' },
      { label: '&View', submenu: view },
      ...(isMac ? [{ role: 'windowMenu' } satisfies Item] : []),
      { role: 'help', submenu: isMac ? [logs] : [logs, { role: 'about' }] },
    ]),
  );
}

export function showContextMenu({ isEditable, selectionText }: ContextMenuParams): void {
  const editing: Item[] = [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }];
  if (isEditable || selectionText) Menu.buildFromTemplate(isEditable ? editing : [{ role: 'copy' }]).popup();
}
