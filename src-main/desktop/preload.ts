import { contextBridge, ipcRenderer } from 'electron';
import type { GatehouseEvent } from '../contract/index.ts';
import type { WindowBridge } from '../contract/window-bridge.ts';
import { CALL_CHANNEL, EVENT_CHANNEL } from './channels.ts';

const listeners = new Set<(event: GatehouseEvent) => void>();
ipcRenderer.on(EVENT_CHANNEL, (_message, event: GatehouseEvent) => {
  for (const listener of [...listeners]) listener(event);
});

const bridge: WindowBridge = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  subscribe(listener) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
};
contextBridge.exposeInMainWorld('gatehouse', bridge);
