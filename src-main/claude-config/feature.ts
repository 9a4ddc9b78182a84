import type { Host, Lifecycle } from '../common/host.ts';
import type { Handlers } from '../contract/operation.ts';
import type { claudeOperations } from '../contract/claude.ts';

export interface ClaudeConfigFeature extends Lifecycle {
  handlers: Handlers<typeof claudeOperations>;
}

export function createClaudeConfig(host: Host): ClaudeConfigFeature {
  return { handlers: {} };
}
