import { unwrap } from '../../src-main/contract/errors.ts';
import type { GatehouseEvent, Input, OperationName, Result } from '../../src-main/contract/index.ts';
import { bridge } from './transport.ts';

/** Runs an operation. A failure rejects with a `GatehouseError`. */
export async function call<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
): Promise<Result<Name>> {
  // IPC cannot clone Svelte's state proxies, and both transports should see the same plain JSON.
  const plain: unknown = JSON.parse(JSON.stringify(input));
  return unwrap(await bridge.call(name, plain)) as Result<Name>;
}

const listeners = new Set<(event: GatehouseEvent) => void>();
bridge.subscribe((event) => listeners.forEach((listener) => listener(event)));

/** Returns the function that unsubscribes, so it suits `$effect(() => onEvent(...))`. */
export function onEvent(listener: (event: GatehouseEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
