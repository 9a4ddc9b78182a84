import type { Envelope, Failure } from '../../src-main/contract/errors.ts';
import type { GatehouseEvent } from '../../src-main/contract/index.ts';
import type { WindowBridge } from '../../src-main/contract/window-bridge.ts';

const UNREACHABLE: Failure = {
  code: 'not_running',
  message: 'Gatehouse is not answering.',
  remedy: 'Run `gatehouse open` for a new link.',
};

export function browserBridge(): WindowBridge {
  return {
    async call(name, input): Promise<Envelope> {
      try {
        const response = await fetch(`/api/${name}`, {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify(input),
        });
        const body: unknown = await response.json();
        return response.ok ? { result: body } : (body as Envelope);
      } catch {
        return { error: UNREACHABLE };
      }
    },
    subscribe(listener): () => void {
      const stream = new EventSource('/api/events');
      stream.onmessage = ({ data }: MessageEvent<string>) => listener(JSON.parse(data) as GatehouseEvent);
      return () => stream.close();
    },
  };
}
