import type { Host } from '../common/host.ts';
import { isWithin, realPath } from '../common/real-path.ts';
import type { ApprovalLevel } from '../contract/approvals-config.ts';
import type { RuleScope } from '../contract/approvals.ts';
import { resolveFolder, type SettingsHost } from './settings.ts';

export interface ChannelPolicy {
  level: ApprovalLevel;
  /** The rules of every scope that covers the channel. */
  deny: string[];
  ask: string[];
}

export async function channelPolicy(
  host: SettingsHost & Pick<Host, 'call'>,
  channelId: string,
  project: string,
): Promise<ChannelPolicy> {
  /** Negative where the scope does not cover this run. */
  function narrowness(scope: RuleScope): number {
    if (scope.kind === 'global') return 0;
    if (scope.kind === 'channel') return scope.channelId === channelId ? Infinity : -1;
    const folder = realPath(resolveFolder(host, scope.project));
    return isWithin(folder, project) ? folder.length : -1;
  }
  const policies = (await host.call('approval.rules', {}))
    .filter(({ scope }) => narrowness(scope) >= 0)
    .sort((one, other) => narrowness(other.scope) - narrowness(one.scope));
  return {
    level: policies.find(({ level }) => level !== null)?.level ?? 'standard',
    deny: policies.flatMap(({ deny }) => deny),
    ask: policies.flatMap(({ ask }) => ask),
  };
}
