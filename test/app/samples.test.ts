import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { connectHttp } from '../support/mcp-client.ts';
import { sandbox } from '../support/sandbox.ts';

test('a home saved in format 1 opens with its tokens, trust, remembered tools and modes', async () => {
  const home = sandbox();
  cpSync(path.join(import.meta.dirname, 'samples/home-1'), home.paths.home, { recursive: true });
  const app = await home.serve();
  expect(app.clientToken).toMatch(/^sample-client-token/);
  expect(await app.api('server.list')).toMatchObject([
    { name: 'notes', state: 'idle', tools: 1, groups: ['work'] },
    { name: 'paused', state: 'disabled' },
    { name: 'docs', state: 'quarantined' },
  ]);
  const { client, toolNames } = await connectHttp(home, app, '/mcp/servers/notes');
  expect(await toolNames()).toEqual(['read']);
  expect(client.getInstructions()).toBe('Keeps notes.');
  expect(await app.api('server.enable', { name: 'paused' })).toMatchObject({
    startup_mode: 'lazy_loading',
    tools: 2,
  });
});
