import { EventSource } from 'eventsource';
import type { Envelope, Failure } from '../../src-main/contract/errors.ts';
import type { GatehouseEvent } from '../../src-main/contract/index.ts';
import { BROWSER_SESSION_PATH, type WindowBridge } from '../../src-main/contract/window-bridge.ts';

const TOKEN_KEY = 'gatehouse-token';
const remedy = 'Run “gatehouse open” for a new link.';
const UNREACHABLE: Failure = { code: 'not_running', message: 'Gatehouse is not answering.', remedy };
const NO_LINK: Failure = { code: 'unauthorized', message: 'This browser has no valid link.', remedy };

function authorization(): Record<string, string> {
  return { authorization: `Bearer ${localStorage.getItem(TOKEN_KEY) ?? ''}` };
}

async function post(path: string, input: unknown): Promise<Envelope> {
  try {
    const response = await fetch(path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...authorization() },
      body: JSON.stringify(input),
    });
    if (response.status === 401) return { error: NO_LINK };
    const body: unknown = await response.json();
    return response.ok ? { result: body } : (body as Envelope);
  } catch {
    return { error: UNREACHABLE };
  }
}

function linkInAddress(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get('link');
}

/** Trades the one-time link for a token. A spent link leaves an earlier token in place. */
async function redeemLink(): Promise<void> {
  const link = linkInAddress();
  if (link === null) return;
  history.replaceState(null, '', location.pathname);
  const answer = await post(BROWSER_SESSION_PATH, { link });
  if ('result' in answer) localStorage.setItem(TOKEN_KEY, (answer.result as { token: string }).token);
}

/** `onGap` is told whenever the event stream opens or breaks, as events may have been missed. */
export function browserBridge(onGap: () => void): WindowBridge {
  const admitted = redeemLink();
  // A new link pasted into an open tab changes only the hash.
  addEventListener('hashchange', () => {
    if (linkInAddress() !== null) location.reload();
  });

  return {
    call: (name, input) => admitted.then(() => post(`/api/${name}`, input)),
    subscribe(listener): () => void {
      const stream = new EventSource('/api/events', {
        fetch: (url, init) => admitted.then(() => fetch(url, { ...init, headers: authorization() })),
      });
      stream.onmessage = ({ data }) => listener(JSON.parse(data as string) as GatehouseEvent);
      stream.onopen = stream.onerror = onGap;
      return () => stream.close();
    },
  };
}
