import type { Host, Lifecycle } from '../../common/host.ts';
import type { BrowserApp } from '../../http/browser-app.ts';
import type { Handlers } from '../../contract/operation.ts';
import type { desktopOperations } from '../../contract/desktop.ts';

export interface SystemFeature extends Lifecycle {
  handlers: Handlers<typeof desktopOperations>;
}

export function createSystem(host: Host, shell: Shell, browserApp: BrowserApp): SystemFeature {
  return { handlers: {} };
}

/** What hosts the services: the desktop app, or `gatehouse serve`. */
export interface Shell {
  kind: 'desktop' | 'serve';
  quit(): void;
}
