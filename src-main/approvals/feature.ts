import type { Host, Lifecycle } from '../common/host.ts';
import type { Endpoint } from '../common/mcp.ts';
import type { Gate, HookHandler } from '../common/ports.ts';
import type { Handlers } from '../contract/operation.ts';
import type { approvalOperations } from '../contract/approvals.ts';

export interface ApprovalsFeature extends Lifecycle {
  handlers: Handlers<typeof approvalOperations>;
  gate: Gate;
  hook: HookHandler;
  endpoint: Endpoint;
}

export function createApprovals(host: Host): ApprovalsFeature {
  return {
    handlers: {
      'approval.list': () => [],
      'approval.status': () => ({ pending: 0, override: { mode: 'off', until: null } }),
    } as Partial<ApprovalsFeature['handlers']> as ApprovalsFeature['handlers'],
    gate: () => ({ allowed: true }),
    hook: () => Promise.resolve({}),
    endpoint: {
      describe: () => Promise.reject(new Error('Not built')),
      handle: () => Promise.reject(new Error('Not built')),
    },
  };
}
