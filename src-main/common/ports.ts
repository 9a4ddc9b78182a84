/** The small interfaces through which features meet. `app/services.ts` connects them. */
import type { Caller } from '../contract/operation.ts';
import type { ServerEntry } from '../contract/server-entry.ts';
import type { Client, Definition, Definitions, Endpoint, Exchange, JsonObject, RunIdentity } from './mcp.ts';

/** Quarantine, as the proxy sees it. It emits `quarantine.changed {name}` whenever an answer may differ. */
export interface Trust {
  /**
   * Why the server must not run, or null if it may. A server never seen before is trusted here if its
   * mode is `active` or `lazy_loading`, and recorded as held if its mode is `quarantined` or missing.
   */
  holdOn(name: string, entry: ServerEntry): string | null;
  /** Takes what a server just listed and returns the part that is pinned. The rest waits for review. */
  admit(name: string, definitions: Definitions): Definitions;
  /** Trusts this command or URL, and the definitions of its next connection. */
  grant(name: string, entry: ServerEntry, caller: Caller): void;
  forget(name: string): void;
}

/** Starts a server on its own, reads its definitions and ends it. Nothing is exposed to clients. */
export type Inspect = (name: string) => Promise<Definitions>;

export interface SignIn {
  /**
   * A fetch that adds and refreshes the server's OAuth token, and rejects with `needs_login` when only a
   * person can help. `entry` has its variables expanded. Signing in emits `login.completed {name}`.
   */
  fetchFor(name: string, entry: ServerEntry): typeof fetch;
}

export interface ProxiedCall {
  server: string;
  /** The server's own name for the tool. */
  tool: string;
  /** Its name on `/mcp`. */
  exposedName: string;
  /** The client's params, with `arguments` and `_meta`. */
  params: JsonObject;
  exchange: Exchange;
}

export type GateVerdict = { allowed: true } | { allowed: false; message: string };

/** Approval rules, as the proxy sees them. It runs on every call, so it returns a promise only to ask. */
export type Gate = (call: ProxiedCall) => GateVerdict | Promise<GateVerdict>;

export interface CallRecord {
  /** Milliseconds since the epoch. */
  at: number;
  client: string;
  project?: string;
  server: string;
  tool: string;
  durationMs: number;
  outcome: 'ok' | 'tool_error' | 'failed' | 'timeout' | 'cancelled' | 'denied' | 'refused';
  /** Gatehouse's own words on what went wrong; never arguments or results. */
  detail?: string;
}

/** Runs on every call, so it only queues. */
export type RecordCall = (call: CallRecord) => void;

export interface CatalogTool {
  server: string;
  /** Its name on `/mcp`. */
  exposedName: string;
  definition: Definition;
}

/** The tools of `/mcp`, for tool search. */
export interface ToolCatalog extends Required<Pick<Endpoint, 'needsSession' | 'release'>> {
  /** Learns the client's project from its roots, where a server belongs to one. */
  locate(exchange: Exchange): Promise<void>;
  /** What this client may use now. The same array comes back until something changes. */
  list(client: Client): Promise<readonly CatalogTool[]>;
  /** A `tools/call` on `/mcp`, with every check. */
  call(params: JsonObject, exchange: Exchange): Promise<JsonObject>;
}

/** Private tokens that open only `/mcp/approvals`, where they show as `client.run`. */
export interface RunTokens {
  issue(run: RunIdentity): { url: string; token: string; revoke: () => void };
}

/** Answers `POST /hooks/EVENT`, which may wait for a person. `signal` aborts when the hook goes away. */
export type HookHandler = (event: string, body: JsonObject, signal: AbortSignal) => Promise<JsonObject>;
