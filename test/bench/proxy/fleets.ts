// Many real servers at once: how soon they are usable, and how much memory they take.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Home } from '../../support/home.ts';
import { officialServer } from '../../support/servers/index.ts';
import { connect, type Session } from './client.ts';
import { BRIDGE, gatehouse, type Servers, type Start, untilListed, withHomes } from './contenders.ts';
import { pssMb, withDescendants } from './usage.ts';

const SETTLE_MS = 2000;

export const fleetOf = (count: number): Servers =>
  Object.fromEntries(
    Array.from({ length: count }, (_, place) => [`server${place}`, officialServer('everything')]),
  );

const echo = (session: Session, tool: string) => session.call(tool, { message: 'hello' });

async function useEach(running: Parameters<typeof untilListed>[0], servers: Servers) {
  await Promise.all((await untilListed(running, servers)).map((tool) => echo(running.session, tool)));
}

/** What a client does on its own. Returns the servers' process ids. */
function useDirectly(home: Home, servers: Servers) {
  return Promise.all(
    Object.values(servers).map(async (server) => {
      const session = await connect(home, server);
      await session.toolNames();
      await echo(session, 'echo');
      return session.pid!;
    }),
  );
}

/** From nothing running until each server has answered a call; with no proxy, they are spawned directly. */
export function timeStart(servers: Servers, proxy?: Start) {
  return withHomes(async (newHome) => {
    const home = newHome();
    const began = performance.now();
    await (proxy ? useEach(await proxy(home, servers), servers) : useDirectly(home, servers));
    return { startMs: performance.now() - began };
  });
}

/** Every process but the clients themselves: servers, and with Gatehouse also `serve`, its helpers and the bridges. */
export function measureMemory(servers: Servers, clients: number, throughGatehouse: boolean) {
  return withHomes(async (newHome) => {
    const home = newHome();
    const proxy = throughGatehouse ? await gatehouse(home, servers) : undefined;
    const roots = [...(proxy?.pids ?? [])];
    for (let client = 0; client < clients; client++) {
      if (proxy) {
        const session = await connect(home, BRIDGE);
        await useEach({ ...proxy, session }, servers);
        roots.push(session.pid!);
      } else roots.push(...(await useDirectly(home, servers)));
    }
    await sleep(SETTLE_MS);
    const pids = roots.flatMap(withDescendants);
    return { totalMb: pssMb(pids), processes: pids.length };
  });
}
