import type { WindowBridge } from '../../src-main/contract/window-bridge.ts';
import { browserBridge } from './browser-bridge.ts';

declare global {
  interface Window {
    gatehouse?: WindowBridge;
  }
}

/** False in a browser tab opened with `gatehouse open`. */
export const inElectron: boolean = window.gatehouse !== undefined;

export const bridge: WindowBridge = window.gatehouse ?? browserBridge();
