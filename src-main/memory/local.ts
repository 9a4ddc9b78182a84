import type { MemoryCall } from '../contract/memory.ts';
import { runOperation } from './service.ts';
import { Store } from './store/store.ts';

/** Runs `work` against the store in this process, with no instance involved. */
export async function withLocalStore(file: string, work: (call: MemoryCall) => Promise<void>): Promise<void> {
  const store = new Store(file);
  try {
    await work((name, input) => new Promise((resolve) => resolve(runOperation(store, name, input))));
  } finally {
    store.close();
  }
}
