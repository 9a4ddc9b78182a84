import type { Envelope } from './errors.ts';
import type { GatehouseEvent } from './index.ts';

/** All that the Svelte app can reach: the preload provides it as `window.gatehouse`. */
export interface WindowBridge {
  call(name: string, input: unknown): Promise<Envelope>;
  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: GatehouseEvent) => void): () => void;
}
