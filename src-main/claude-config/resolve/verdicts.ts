import type { Definition, Verdict } from '../read/definition.ts';
import { objectAt, spellSpot } from '../read/json-data.ts';
import type { Sources } from '../read/sources.ts';
import { type Approval, approvalOf } from './approval.ts';
import { type Endpoint, endpointOf, isReserved, parseEntry, signatureOf, type Variables } from './entry.ts';
import { Policy } from './policy.ts';

/** `claude -p` cannot ask, so it starts pending servers; it also leaves the project's `env` out of `${VAR}`. */
export type Session = 'interactive' | 'headless';

export interface Judged extends Verdict {
  definition: Definition;
  approval: Approval | undefined;
}

export function variablesFor(sources: Sources, session: Session): Variables {
  return sources.settings
    .filter(({ scope }) => session === 'interactive' || scope === 'user' || scope === 'managed')
    .reduce((variables, { data }) => ({ ...variables, ...objectAt(data, ['env']) }), sources.variables);
}

export function invalid(definition: Definition, why: string): Verdict {
  return {
    state: 'invalid',
    reason: `${spellSpot(definition)} is skipped, as ${why}.`,
    decidedBy: definition,
  };
}

function shadowedBy(winner: Definition, how = 'has the same name and comes first'): Verdict {
  return {
    state: 'shadowed',
    reason: `The ${winner.kind} server at ${spellSpot(winner)} ${how}.`,
    decidedBy: winner,
  };
}

function loaded(definition: Definition, approval: Approval | undefined): Verdict {
  const defined = `Defined by ${spellSpot(definition)}`;
  return approval
    ? {
        state: 'loaded',
        reason: `${defined}, and approved by ${spellSpot(approval.spot)}.`,
        decidedBy: approval.spot,
      }
    : { state: 'loaded', reason: `${defined}.`, decidedBy: definition };
}

export function switchedOff(name: string, { switchedOff: list }: Sources): Verdict | undefined {
  if (!list.names.includes(name)) return undefined;
  return {
    state: 'disabled',
    reason: `Switched off for this project by ${spellSpot(list)}.`,
    decidedBy: list,
  };
}

function unapproved({ answer, spot }: Approval): Verdict {
  if (answer === 'rejected')
    return { state: 'disabled', reason: `Rejected by ${spellSpot(spot)}.`, decidedBy: spot };
  const reason = `Claude Code will ask, as it is not approved by ${spellSpot(spot)} or elsewhere.`;
  return { state: 'pending', reason, decidedBy: spot };
}

function untrusted({ place, switchedOff: { file } }: Sources): Verdict {
  const decidedBy = { file, path: ['projects', place.key, 'hasTrustDialogAccepted'] };
  const reason = `A plugin that the project brings loads only with ${spellSpot(decidedBy)}.`;
  return { state: 'blocked', reason, decidedBy };
}

/** Gives each definition its state, in the order of `sources.definitions`. */
export function judge(sources: Sources, session: Session): Judged[] {
  const policy = new Policy(sources);
  const variables = variablesFor(sources, session);
  // A terminal asks for the trust that is missing, but not where it is inherited.
  const isTrusted = sources.trust === 'accepted' || (sources.trust === 'none' && session === 'interactive');
  /** Who holds each name, whether or not it then starts. */
  const holders = new Map<string, Definition>();
  const nearestInMcpJson = new Map<string, Definition>();
  const running = new Map<string, Definition>();

  function contend(definition: Definition, endpoint: Endpoint, approval: Approval | undefined): Verdict {
    const { name, kind } = definition;
    const block = policy.blockOfServer(name, endpoint, variables);
    const earlier = holders.get(name) ?? (kind === 'project' ? nearestInMcpJson.get(name) : undefined);
    if (earlier) return block ?? shadowedBy(earlier);
    if (kind === 'project') nearestInMcpJson.set(name, definition);

    const stop = block ?? switchedOff(name, sources);
    if (approval?.answer === 'rejected') return block ?? unapproved(approval);
    if (approval?.answer === 'pending' && session === 'interactive') return stop ?? unapproved(approval);
    holders.set(name, definition);
    if (stop) return stop;

    const signature = signatureOf(endpoint);
    const twin = running.get(signature);
    if (twin && kind === 'plugin')
      return shadowedBy(twin, `has the same ${'url' in endpoint ? 'URL' : 'command'}`);
    if (!twin) running.set(signature, definition);
    return loaded(definition, approval);
  }

  function verdictOf(definition: Definition, approval: Approval | undefined): Verdict {
    if (definition.ruledOut) return definition.ruledOut;
    const entry = parseEntry(definition.entry);
    if (typeof entry === 'string') return invalid(definition, entry);
    if (isReserved(definition.name)) return invalid(definition, 'Claude Code reserves that name');
    if (definition.path[0] === 'managedMcpServers' && !('url' in entry))
      return invalid(definition, 'only remote servers can be provided there');
    if (definition.needsTrust && !isTrusted) return untrusted(sources);
    const endpoint = endpointOf(entry, { ...variables, ...definition.plugin?.variables });
    return policy.blockOfSource(definition) ?? contend(definition, endpoint, approval);
  }

  return sources.definitions.map((definition) => {
    const approval = definition.needsApproval ? approvalOf(definition.name, sources) : undefined;
    return { ...verdictOf(definition, approval), definition, approval };
  });
}
