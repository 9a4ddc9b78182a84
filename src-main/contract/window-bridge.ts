import type { Destination } from './app.ts';
import type { Envelope } from './errors.ts';
import type { GatehouseEvent } from './index.ts';

/** All that the Svelte app can reach: the preload provides it as `window.gatehouse`. */
export interface WindowBridge {
  call(name: string, input: unknown): Promise<Envelope>;
  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: GatehouseEvent) => void): () => void;
}

/** The page's route is its hash. The tray, menus and notifications navigate by setting it. */
export function hashOf({ view, item }: Destination): string {
  return item === undefined ? `#/${view}` : `#/${view}/${encodeURIComponent(item)}`;
}

/**
 * A browser arrives with `#link=CODE` and posts `{link: CODE}` here, once, for `{token}`: its bearer token
 * for /api. There is no cookie, because a browser would send it to every other port on this machine.
 */
export const BROWSER_SESSION_PATH = '/session';
