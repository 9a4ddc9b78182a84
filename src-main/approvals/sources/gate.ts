import { isObject } from '../../common/mcp.ts';
import type { Gate, GateVerdict } from '../../common/ports.ts';
import type { Arbiter } from '../arbiter.ts';
import type { Desk } from '../desk.ts';
import { refusalOf, type Reply } from '../inquiry.ts';
import { namesOfProxiedTool } from '../policy/tool-names.ts';
import { keepAlive } from './keep-alive.ts';

const ALLOWED: GateVerdict = { allowed: true };

function verdictOf(reply: Reply): GateVerdict {
  return reply.outcome === 'allowed' ? ALLOWED : { allowed: false, message: refusalOf(reply) };
}

/** A proxied call passes unless the policy objects. */
export function createGate(desk: Desk, arbiter: Arbiter): Gate {
  return ({ server, tool, exposedName, params, exchange }) => {
    const names = namesOfProxiedTool(server, tool, exposedName);
    if (!arbiter.mayObject(names, params.arguments)) return ALLOWED;
    const { client, signal } = exchange;
    const reply = desk.consider({
      tool: names[0] ?? tool,
      names,
      input: isObject(params.arguments) ? params.arguments : {},
      project: client.project ?? null,
      via: 'proxy',
      source: 'proxy',
      client: client.name,
      sessionId: `client:${client.id}`,
      mayHaveTwin: false,
      signal,
    });
    return reply instanceof Promise ? keepAlive(reply, params, exchange).then(verdictOf) : verdictOf(reply);
  };
}
