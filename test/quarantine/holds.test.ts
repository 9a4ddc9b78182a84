import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { tool } from './examples/define.ts';
import { openQuarantine } from './rig.ts';

const ENTRY = { command: 'sh', args: ['-c', '$START'], env: { START: 'one', API_KEY: 'first-key-1' } };
const ACTIVE = { ...ENTRY, startup_mode: 'active' };
const a = tool('a', 'A');

test('a server with no mode is held, and writing active by hand does not lift that', async () => {
  const { hold, edit, admit } = openQuarantine(ENTRY);
  expect(hold()).toBe('Not reviewed yet.');
  expect(await edit({ startup_mode: 'active' })).toBe('Not reviewed yet.');
  expect(admit([a])).toEqual([]);
});

test('a server first seen as disabled is neither trusted nor recorded', async () => {
  const { hold, run } = openQuarantine({ ...ENTRY, startup_mode: 'disabled' });
  expect(hold()).not.toBeNull();
  expect([await run('log'), await run('list')]).toEqual([[], []]);
});

test.each([
  { command: 'bash' },
  { args: ['-c $START'] },
  { cwd: '/elsewhere' },
  ...['NODE_OPTIONS', 'LD_PRELOAD', 'Path', 'npm_config_registry', 'START'].map((key) => ({
    env: { ...ENTRY.env, [key]: 'two' },
  })),
  { command: undefined, url: 'http://127.0.0.1:1/mcp' },
])('%j quarantines it again', async (change) => {
  const { admit, edit } = openQuarantine(ACTIVE);
  expect(admit([a])).toEqual(['A']);
  expect(await edit(change)).toMatch(/changed since it was approved/);
  expect(admit([a])).toEqual([]);
});

test('a new key, timeout or mode is no change, and nor is an edit that is taken back', async () => {
  const { hold, edit, run } = openQuarantine(ACTIVE);
  expect(hold()).toBeNull();
  expect(
    await edit({
      env: { API_KEY: 'second-key-2', START: 'one' },
      call_timeout: 5,
      startup_mode: 'lazy_loading',
    }),
  ).toBeNull();
  await edit({ command: 'bash' });
  expect((await run('get')).launch[0].spans.slice(0, 2)).toEqual([
    { text: 'sh', change: 'removed' },
    { text: 'bash', change: 'added' },
  ]);
  expect(await edit({ command: 'sh' })).toBeNull();
});

test('putting back survives hand edits, and approval restores the mode it had', async () => {
  const { hold, edit, run, current, approveShown } = openQuarantine({
    ...ENTRY,
    startup_mode: 'lazy_loading',
  });
  await run('add');
  expect(current().startup_mode).toBe('quarantined');
  for (const startup_mode of ['disabled', 'lazy_loading', 'quarantined'])
    expect(await edit({ startup_mode })).toBe('Put back in quarantine.');
  await approveShown();
  expect([hold(), current().startup_mode]).toEqual([null, 'lazy_loading']);
});

test('with a broken config.json, putting back still holds and approving changes nothing', async () => {
  const { hold, run, home, approveShown, edit } = openQuarantine(ACTIVE);
  await edit({ startup_mode: 'quarantined' });
  home.writeConfig('{ broken');
  await expect(approveShown()).rejects.toMatchObject({ code: 'bad_file' });
  await expect(run('add')).rejects.toMatchObject({ code: 'bad_file' });
  expect(hold()).not.toBeNull();
});

test('approval pins the inspection, and only for the command that was shown', async () => {
  const { server, run, edit, admit, hold } = openQuarantine(ENTRY);
  server.listing.tools = [a, tool('b', 'B')];
  const { fingerprint, inspected: hashes } = await run('inspect');
  await expect(run('approve', { hashes })).rejects.toMatchObject({ code: 'conflict' });
  await edit({ command: 'bash' });
  await expect(run('approve', { hashes, fingerprint })).rejects.toMatchObject({ code: 'conflict' });
  await expect(run('inspect', { fingerprint })).rejects.toMatchObject({ code: 'conflict' });

  server.duringInspection = () => edit({ command: 'sh' });
  await expect(run('inspect')).rejects.toMatchObject({ code: 'conflict' });
  await run('inspect');
  await run('approve', { hashes, fingerprint });
  expect(hold()).toBeNull();
  expect(admit([a, tool('b', 'Changed since')])).toEqual(['A']);
});

test('rejecting a server disables it and keeps the hold', async () => {
  const { run, current, edit } = openQuarantine(ENTRY);
  await run('reject');
  expect([current().startup_mode, await run('list')]).toEqual(['disabled', []]);
  expect(await edit({ startup_mode: 'active' })).not.toBeNull();
});

test.each([
  ['cli', ['Trust was granted']],
  ['api', ['Trust was granted']],
  ['window', []],
])('an approval through the %s is audited, and announces %j once the instance runs', async (face, titles) => {
  const { approveShown, run, feature, heard } = openQuarantine(ENTRY);
  await approveShown(face);
  expect((await run('log'))[0]).toMatchObject({ action: 'approved', by: face });
  feature.trust.admit('s', { tools: [a], prompts: [] });
  await feature.start!();
  await expect
    .poll(() => heard('app.notice').map(({ title }) => title))
    .toEqual([...titles, 'Waiting for review']);
});

test('trust by a hand edit is announced, and no secret of the entry reaches state.db', async () => {
  const { hold, feature, heard, home } = openQuarantine({ ...ACTIVE, args: ['--token', 'flag-secret-9'] });
  await feature.start!();
  hold();
  await expect.poll(() => heard('app.notice')[0]?.body).toContain('s, through an edit of config.json');
  expect(home.read(`${home.paths.state}-wal`)).toContain('--token');
  expect(home.read(`${home.paths.state}-wal`)).not.toMatch(/flag-secret-9|first-key-1/);
});

test('pins and trust stored by version 1 still hold', async () => {
  const home = sandbox();
  mkdirSync(home.paths.home);
  new Sqlite(home.paths.state)
    .exec(readFileSync(path.join(import.meta.dirname, 'samples/state-1.sql'), 'utf8'))
    .close();
  const { hold, admit, run } = openQuarantine(
    { command: 'node', args: ['server.js'], env: { PATH: '/bin' }, startup_mode: 'active' },
    home,
  );
  expect((await run('log')).map(({ action }) => action)).toEqual(['held', 'pinned', 'trusted']);
  expect(hold()).toBeNull();
  expect(admit([a, tool('b', 'B')])).toEqual(['A']);
});
