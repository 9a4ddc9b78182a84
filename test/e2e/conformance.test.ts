import { expect, test } from 'vitest';
import { runConformance } from '../support/conformance.ts';
import { serving } from '../support/proxy.ts';
import { fixtureServer } from '../support/servers/index.ts';

test('the official suite passes 32 of 32 on /mcp/servers/NAME', async () => {
  const { home, app } = await serving({ fixture: fixtureServer(['--mode=conformance']) });
  const { passed, failed, output } = await runConformance(
    home,
    app,
    '@modelcontextprotocol/conformance',
    '/mcp/servers/fixture',
    ['--suite', 'all'],
  );
  expect(failed, output).toEqual([]);
  expect(passed).toHaveLength(32);
});

test('the newest suite passes all that revision 2026-07-28 requires, with a server that speaks only it', async () => {
  // Per client, as the suite expects to be asked for its roots.
  const { home, app } = await serving({
    fixture: fixtureServer(['--mode=conformance-2026'], { share: 'client' }),
  });
  const route = '/mcp/servers/fixture?client=suite';
  const { passed, failed, output } = await runConformance(home, app, 'conformance-next', route, [
    '--requirements',
    '2026-07-28',
  ]);
  // The tasks extension is reported too, though no revision requires it.
  expect(
    failed.filter((scenario) => !scenario.startsWith('tasks-')),
    output,
  ).toEqual([]);
  expect(passed.length).toBeGreaterThanOrEqual(40);
});
