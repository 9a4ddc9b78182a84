import type { Outcome } from '../../src-main/contract/activity.ts';
import type { Level } from '../../src-main/contract/servers.ts';

export const OUTCOME_LOOKS: Record<Outcome, { level: Level; word: string }> = {
  ok: { level: 'ok', word: 'Done' },
  tool_error: { level: 'attention', word: 'Tool error' },
  failed: { level: 'failed', word: 'Failed' },
  timeout: { level: 'failed', word: 'Timed out' },
  refused: { level: 'failed', word: 'Refused' },
  cancelled: { level: 'off', word: 'Cancelled' },
  denied: { level: 'off', word: 'Denied' },
};
