import type { WindowBridge } from '../../src-main/contract/window-bridge.ts';
import { browserBridge } from './browser-bridge.ts';

declare global {
  interface Window {
    gatehouse?: WindowBridge;
  }
}

/** False in a browser tab opened with `gatehouse open`. */
export const inElectron: boolean = window.gatehouse !== undefined;

/** Each is called when events may have been missed. */
export const gapListeners = new Set<() => void>();

export const bridge: WindowBridge =
  window.gatehouse ?? browserBridge(() => gapListeners.forEach((listener) => listener()));
