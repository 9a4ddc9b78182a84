// Frame times of the window's lists at 200 servers, 5,000 tools, 100,000 calls and 100,000 memories:
// npm run bench:window
import type { Locator } from '@playwright/test';
import { ulid } from 'ulid';
import { hashOf } from '../../src-main/contract/window-bridge.ts';
import { withLocalStore } from '../../src-main/memory/local.ts';
import { storePath } from '../../src-main/memory/store/location.ts';
import { launchDesktop } from '../support/desktop.ts';
import { createHome } from '../support/home.ts';
import { connectHttp, connectStdio } from '../support/mcp-client.ts';
import { until } from '../support/processes.ts';
import { fixtureServer } from '../support/servers/index.ts';
import { startRemoteServer } from '../support/servers/remote.ts';
import { median, quantile, verdict } from './statistics.ts';

const [SERVERS, TOOLS, CALLS, MEMORIES] = [200, 5000, 100_000, 100_000];
const FRAMES = 180;

const home = createHome();

function definitions(count: number) {
  const tools = Array.from({ length: count }, (_, index) => ({
    name: `tool_${index}`,
    description: `Looks up record kind ${index} by its id, and returns it with its history.`,
    inputSchema: { type: 'object', properties: { id: { type: 'string' } } },
  }));
  return home.write(`tools-${count}.json`, { tools });
}

function storeMemories() {
  const nodes = Array.from({ length: MEMORIES }, (_, index) => ({
    id: ulid(),
    type: 'fact',
    content: `Record kind ${index} has a table of its own, which stays locked while the billing job runs.`,
    tags: ['tier:reference', `project:app-${index % 12}`, `topic-${index % 300}`],
  }));
  return withLocalStore(
    storePath(home.env),
    async (call) => void (await call('memory.import', { text: JSON.stringify({ nodes }) })),
  );
}

/** Scrolls by 120 pixels a frame, which replaces two to four rows in each. */
function frameTimes(list: Locator) {
  return list.evaluate(async (element, frames) => {
    const times: number[] = [];
    let [last, step] = [await new Promise(requestAnimationFrame), 120];
    while (times.length < frames) {
      const before = element.scrollTop;
      element.scrollTop += step;
      if (element.scrollTop === before) step = -step;
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  }, FRAMES);
}

try {
  // All the tools are on one server, as that is the longest list that the window can be asked to show.
  const remote = await startRemoteServer({ definitions: definitions(1) });
  home.defer(remote.close);
  const small = Array.from({ length: SERVERS - 1 }, (_, index) => [
    `server-${index}`,
    { url: remote.url, startup_mode: 'active' },
  ]);
  const big = fixtureServer([`--definitions=${definitions(TOOLS)}`]);
  home.writeConfig({ mcpServers: { big, ...Object.fromEntries(small) } });
  await storeMemories();

  const desktop = await launchDesktop(home);
  const { page, api, goTo } = desktop;
  await goTo({ view: 'settings' });
  await until(async () => (await api('app.status')).servers.connected === SERVERS, 'every server', 300_000);

  const { call } = await connectHttp(home, desktop);
  for (const [name] of small) await call(`${name}__tool_0`);
  const bridge = await connectStdio(home, ['mcp', '--server', 'big']);
  let left = CALLS - small.length;
  await Promise.all(
    Array.from({ length: 32 }, async () => {
      while (left > 0) await bridge.call(`tool_${--left % TOOLS}`);
    }),
  );

  // The page's own processor time says the same on a busy machine as on a quiet one.
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const cpuMs = async () =>
    1000 *
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')!
      .value;

  const rows: Record<string, object> = {};
  async function measure(
    name: string,
    destination,
    label: string,
    prepare?: (list: Locator) => Promise<void>,
  ) {
    await goTo({ view: 'settings' });
    await page.getByRole('heading', { name: 'Settings', level: 1 }).waitFor();
    const list = page.locator(`[role=grid][aria-label^="${label}"]`);
    const opened = await page.evaluate(
      async ([hash, selector]) => {
        const start = performance.now();
        location.hash = hash;
        while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
        return performance.now() - start;
      },
      [hashOf(destination), `[role=grid][aria-label^="${label}"] [role=row]`],
    );
    await prepare?.(list);
    const cpuBefore = await cpuMs();
    const times = await frameTimes(list);
    const cpu = ((await cpuMs()) - cpuBefore) / FRAMES;
    const slow = quantile(times, 0.95);
    rows[name] = {
      rows: Number(await list.getAttribute('aria-rowcount')),
      'in the page': await list.locator('[role=row]').count(),
      'opens, ms': Math.round(opened),
      'CPU a frame, ms': Number(cpu.toFixed(1)),
      'frame p50, ms': Number(median(times).toFixed(1)),
      'frame p95, ms': Number(slow.toFixed(1)),
      target: verdict(slow, { atMost: 34 }),
    };
  }

  const loadAll = (count: number) => async (list: Locator) => {
    while (Number(await list.getAttribute('aria-rowcount')) < count) await list.press('End');
  };

  await measure('Servers', { view: 'servers', item: 'server-0' }, 'Servers');
  await measure('Tools', { view: 'servers', item: 'big' }, 'Tools');
  await measure('Calls', { view: 'activity' }, 'Calls', loadAll(CALLS));
  await measure('Charts per server', { view: 'activity', item: 'servers' }, 'Calls, errors');
  await measure('Context cost', { view: 'activity', item: 'cost' }, 'Context cost');
  await measure('Memories', { view: 'memory' }, 'Memories', loadAll(MEMORIES));
  console.table(rows);
} finally {
  await home.dispose();
}
