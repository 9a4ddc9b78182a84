import type { ClaudeServer } from '../../src-main/contract/claude.ts';
import { call, live } from '../lib/index.ts';

export interface Cost {
  tools: number;
  tokens: number;
  lastUsedAt: string | null;
}

export type CostOf = (server: ClaudeServer) => Cost | undefined;

/** We know a server's tools only if Gatehouse has run it. */
export function liveCosts(): CostOf {
  const known = live(
    () => Promise.all([call('server.tools', {}), call('activity.usage', {})]),
    ['server', 'activity'],
    { mergeMs: 500 },
  );
  return ({ known_as: name }) => {
    const [allTools = [], usage = []] = known.data ?? [];
    const tools = allTools.filter(({ server, enabled }) => enabled && server === name);
    if (tools.length === 0) return undefined;
    return {
      tools: tools.length,
      tokens: tools.reduce((sum, { tokens }) => sum + tokens, 0),
      lastUsedAt: usage.find(({ server }) => server === name)?.lastUsedAt ?? null,
    };
  };
}
