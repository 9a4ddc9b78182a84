import type { Host, Lifecycle } from '../common/host.ts';
import type { claudeOperations } from '../contract/claude.ts';
import { GatehouseError } from '../contract/errors.ts';
import type { Handlers } from '../contract/operation.ts';

export interface ClaudeConfigFeature extends Lifecycle {
  handlers: Handlers<typeof claudeOperations>;
}

export function createClaudeConfig(host: Host): ClaudeConfigFeature {
  const missing = (): never => {
    throw new GatehouseError('unavailable', `Cannot read Claude’s files in ${host.paths.userHome} yet.`, '');
  };
  return {
    handlers: {
      'claude.projects': missing,
      'claude.list': missing,
      'claude.grid': missing,
      'claude.desktop': missing,
      'claude.entry': missing,
      'claude.status': missing,
      'claude.preview': missing,
      'claude.apply': missing,
      'claude.history': missing,
      'claude.previewUndo': missing,
      'claude.undo': missing,
    },
  };
}
