import type { ServerEntry } from '../../contract/server-entry.ts';
import type { UpstreamFailure } from '../upstream/failure.ts';

const FIRST_DELAY_MS = 400;
const MAX_DELAY_MS = 30_000;

/** A server that dies sooner than this after its handshake never really started. */
export const STABLE_AFTER_MS = 5000;

const DOWNLOADER = /(?:^|[\\/])(?:npx|pnpx|bunx|pnpm|yarn|uvx?|pipx|docker|podman|deno)(?:\.\w+)?$/i;
const FIRST_DOWNLOAD_FACTOR = 5;

/** Jitter keeps servers that failed together from retrying together. */
export function backoffMs(attempt: number, random = Math.random()): number {
  return Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** attempt) * (0.5 + random / 2);
}

export function startupTimeoutMs(entry: ServerEntry, seconds: number, hasConnectedBefore: boolean): number {
  const mayDownload =
    !hasConnectedBefore && entry.startup_timeout === undefined && DOWNLOADER.test(entry.command ?? '');
  return seconds * 1000 * (mayDownload ? FIRST_DOWNLOAD_FACTOR : 1);
}

export function isServersFault({ kind }: UpstreamFailure): boolean {
  return kind === 'broken' || kind === 'timeout';
}
