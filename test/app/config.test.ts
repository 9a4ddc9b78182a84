import { statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

test('a first start makes a private home with a config and its schema', async () => {
  const home = sandbox();
  await home.serve();
  expect(statSync(home.paths.home).mode & 0o777).toBe(0o700);
  expect(statSync(home.paths.endpoint).mode & 0o777).toBe(0o600);
  const schema = home.readJson(path.join(home.paths.home, home.readJson(home.paths.config).$schema));
  expect(schema.properties.mcpServers.additionalProperties.properties.startup_mode.enum).toContain(
    'lazy_loading',
  );
});

test('an edit through the API keeps comments and unknown keys', async () => {
  const home = sandbox();
  home.writeConfig('{\n  // why\n  "call_timeout": 5, /* slow */\n  "mine": [1, 2]\n}\n');
  const app = await home.serve();
  await app.api('config.set', { changes: [{ path: ['call_timeout'], value: 9 }] });
  expect(home.read(home.paths.config)).toBe(
    '{\n  // why\n  "call_timeout": 9, /* slow */\n  "mine": [1, 2]\n}\n',
  );
  await expect(
    app.api('config.set', { changes: [{ path: ['call_timeout'], value: 'x' }] }),
  ).rejects.toMatchObject({
    code: 'invalid_input',
  });
});

test('a broken edit keeps the last good state, also across a restart, and is never overwritten', async () => {
  const home = sandbox();
  let app = await home.serve();
  const current = () => app.api('config.get');
  home.writeConfig({ call_timeout: 7 });
  await expect.poll(async () => (await current()).config.call_timeout).toBe(7);

  const broken = '{\n  "call_timeout": 8\n  "idle_timeout": 1\n}';
  home.writeConfig(broken);
  await expect
    .poll(async () => (await current()).problem?.message)
    .toMatch(/comma expected at line 3, column 3/);
  await app.stop();
  app = await home.serve();
  expect((await current()).config.call_timeout).toBe(7);
  await expect(app.api('config.set', { changes: [{ path: ['port'], value: 1 }] })).rejects.toMatchObject({
    code: 'bad_file',
  });
  expect(home.read(home.paths.config)).toBe(broken);

  home.writeConfig('{\n  "mcpServers": { "a": { "command": "x", "args": "-y" } }\n}');
  await expect
    .poll(async () => (await current()).problem?.message)
    .toMatch(/mcpServers\.a\.args at line 2, column 50/);
});
