// The cost of a call. The contenders take turns in short slices, so that a busy moment hits them alike.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, sum } from '../statistics.ts';
import { type Running, type Servers, type Start, untilListed, withHomes } from './contenders.ts';
import { cpuMs, rssMb } from './usage.ts';

export const IN_FLIGHT = 16;
const SLICES = 4;
const LARGE_BYTES = 5_000_000;
const LARGE_CALLS = 9;
const SETTLE_MS = 2000;

/** How the calls of a round are divided. */
const SHARES = { warmUp: 0.1, oneByOne: 0.1, inFlight: 0.8 };

export interface Entrant {
  start: Start;
  /** The one called `bench` gets the calls. */
  servers: Servers;
}

async function drive(work: () => Promise<unknown>, calls: number, inFlight: number) {
  const times: number[] = [];
  const began = performance.now();
  let left = calls;
  async function keepCalling() {
    while (left-- > 0) {
      const sent = performance.now();
      await work();
      times.push(performance.now() - sent);
    }
  }
  await Promise.all(Array.from({ length: inFlight }, keepCalling));
  return { times, wallMs: performance.now() - began };
}

function meterOf({ session, pids, nameOf }: Running, calls: number) {
  const [echoTool, largeTool] = [nameOf('bench', 'echo'), nameOf('bench', 'big')];
  const echo = async () => assert.equal(await session.call(echoTool, { message: 'hello' }), 'hello');
  const large = async () =>
    assert.equal((await session.call(largeTool, { bytes: LARGE_BYTES })).length, LARGE_BYTES);
  const idleMb = rssMb(pids);
  const latencies: number[] = [];
  const largeTimes: number[] = [];
  const bursts: { calls: number; wallMs: number; cpuMs: number }[] = [];
  let loadedMb = 0;
  const total = (key: keyof (typeof bursts)[number]) => sum(bursts.map((burst) => burst[key]));

  return {
    warmUp: () => drive(echo, calls * SHARES.warmUp, IN_FLIGHT),
    async slice() {
      latencies.push(...(await drive(echo, (calls * SHARES.oneByOne) / SLICES, 1)).times);
      const cpuBefore = cpuMs(pids);
      const { times, wallMs } = await drive(echo, (calls * SHARES.inFlight) / SLICES, IN_FLIGHT);
      bursts.push({ calls: times.length, wallMs, cpuMs: cpuMs(pids) - cpuBefore });
      loadedMb = rssMb(pids);
    },
    large: async () => largeTimes.push((await drive(large, 1, 1)).wallMs),
    result: () => ({
      latencyMs: median(latencies),
      cpuUs: (1000 * total('cpuMs')) / total('calls'),
      perSecond: (1000 * total('calls')) / total('wallMs'),
      largeMs: median(largeTimes),
      idleMb,
      loadedMb,
    }),
  };
}

/** One round, on fresh processes. The results are in the entrants' order. */
export function measureCalls(entrants: Entrant[], calls: number) {
  return withHomes(async (newHome) => {
    const running: Running[] = [];
    for (const { start, servers } of entrants) {
      running.push(await start(newHome(), servers));
      await untilListed(running.at(-1)!, servers);
    }
    await sleep(SETTLE_MS);
    const meters = running.map((contender) => meterOf(contender, calls));
    async function inTurn(step: 'warmUp' | 'slice' | 'large', times: number) {
      for (let turn = 0; turn < times; turn++)
        for (const meter of turn % 2 === 0 ? meters : meters.toReversed()) await meter[step]();
    }
    await inTurn('warmUp', 1);
    await inTurn('slice', SLICES);
    await inTurn('large', LARGE_CALLS);
    return meters.map((meter) => meter.result());
  });
}
