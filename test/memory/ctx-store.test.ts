import { copyFileSync, globSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ctxStore, openMemory, plainSql } from '../support/memory.ts';

const CTX_SCHEMA = `SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'gatehouse%' ORDER BY name`;

test.each([1, 2, 3, 4, 5, 6])('a store of ctx version %i opens in place after one backup', (version) => {
  const { file, add, run, search } = openMemory();
  const ctx = ctxStore(file, version);
  ctx.addNode('01OLD', 'Deploys happen on Tuesdays', ['tier:pinned']);
  const schema = ctx.values(CTX_SCHEMA);

  expect(search('when do we deploy?')).toEqual(['Deploys happen on Tuesdays']);
  run('supersede', { old: '01OLD', new: add('Deploys happen on Mondays') });
  expect(run('context').text).toMatch('Mondays');
  expect(ctx.values(CTX_SCHEMA)).toEqual(schema);
  expect(ctx.values(`SELECT content FROM nodes_fts('mondays')`)).toEqual(['Deploys happen on Mondays']);

  const { backup } = run('status');
  expect(globSync(`${file}.*`)).toEqual([backup]);
  expect(statSync(backup).mode & 0o777).toBe(0o600);
  expect(plainSql(backup).values('SELECT content FROM nodes')).toEqual(['Deploys happen on Tuesdays']);
});

test('a new store is private, whole and free of triggers', () => {
  const { file, add } = openMemory();
  add('First');
  const outside = plainSql(file);
  expect([file, path.dirname(file)].map((part) => statSync(part).mode & 0o777)).toEqual([0o600, 0o700]);
  expect(outside.values(`SELECT name FROM sqlite_schema WHERE type = 'trigger'`)).toEqual([]);
  expect(outside.values('PRAGMA integrity_check')).toEqual(['ok']);
  expect(outside.values('SELECT created_at FROM nodes')[0]).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
});

test('search follows every kind of write made in plain SQL', () => {
  const { file, add, run, search } = openMemory();
  const ctx = ctxStore(file, 4);
  add('Unrelated');
  ctx.addNode('A', 'walrus');
  expect(search('walrus')).toEqual(['walrus']);

  ctx.exec(`UPDATE nodes SET content = 'badger' WHERE id = 'A'`);
  expect([search('walrus'), search('badger')]).toEqual([[], ['badger']]);
  ctx.exec(`UPDATE nodes SET summary = 'otter' WHERE id = 'A'; INSERT INTO tags VALUES ('A', 'heron', '')`);
  expect([search('otter'), search('heron')]).toEqual([['badger'], ['badger']]);

  // The new row takes the deleted one's rowid.
  ctx.exec(`DELETE FROM nodes WHERE id = 'A'`);
  add('ferret');
  expect([search('badger'), search('ferret')]).toEqual([[], ['ferret']]);

  ctx.addNode('B', 'marten');
  expect(run('remember', { type: 'fact', content: 'marten' })).toMatchObject({
    created: false,
    memory: { id: 'B' },
  });
  ctx.exec(
    `UPDATE nodes SET superseded_by = 'B' WHERE content = 'ferret'; DELETE FROM nodes WHERE content = 'Unrelated'; VACUUM`,
  );
  expect([search('ferret'), search('unrelated'), search('marten')]).toEqual([[], [], ['marten']]);

  ctx.exec(`ALTER TABLE nodes ADD kind TEXT DEFAULT 'document'; INSERT INTO schema_version VALUES (5, '')`);
  expect(search('marten')).toEqual([]);
});

test('the index comes back after it is dropped or damaged', () => {
  const { file, add, run, search } = openMemory();
  add('walrus');
  const outside = plainSql(file).unsafeMode();
  outside.exec('DROP TABLE gatehouse_terms');
  expect(search('walrus')).toEqual(['walrus']);

  outside.exec(`UPDATE gatehouse_terms_data SET block = x'ffff' WHERE id > 10`);
  expect(() => search('walrus')).toThrow(
    expect.objectContaining({ remedy: 'Run "gatehouse memory reindex".' }),
  );
  expect(run('reindex')).toEqual({ indexed: 1 });
  expect(search('walrus')).toEqual(['walrus']);
});

test('a store of an unknown version is searched, and not changed by a byte', () => {
  const { file, add, run, search } = openMemory();
  const ctx = ctxStore(file, 7);
  ctx.addNode('A', 'walrus', ['tier:pinned']);
  const bytes = () => Buffer.concat([file, `${file}-wal`].map((part) => readFileSync(part)));
  const before = bytes();
  expect(search('walrus')).toEqual(['walrus']);
  expect(run('context').included).toEqual(['A']);
  expect(run('status').read_only).toMatch('ctx schema version 7');
  expect(() => add('More')).toThrow(expect.objectContaining({ code: 'read_only' }));
  expect(bytes().equals(before)).toBe(true);
});

test.each([
  ['Gatehouse', 'UPDATE gatehouse_store SET format = 2'],
  ['ctx', `INSERT INTO schema_version VALUES (7, '')`],
])('a store that a newer %s takes over turns read-only', (_writer, upgrade) => {
  const { file, add, search } = openMemory();
  add('walrus');
  plainSql(file).exec(upgrade);
  expect(() => add('More')).toThrow('is open read-only');
  expect(search('walrus')).toEqual(['walrus']);
});

test('a store that is moved aside is let go, and a new one made', () => {
  const { file, add, recall } = openMemory();
  add('Before');
  renameSync(path.dirname(file), `${path.dirname(file)}-aside`);
  add('After');
  expect(recall('')).toEqual(['After']);
});

test('the saved sample of format 1 opens whole', () => {
  const { file, add, run, search } = openMemory();
  mkdirSync(path.dirname(file));
  copyFileSync(path.join(import.meta.dirname, 'samples/format-1.db'), file);
  expect(JSON.parse(run('export').text)).toEqual(
    JSON.parse(readFileSync(path.join(import.meta.dirname, 'samples/export.json'), 'utf8')),
  );
  add('Still writable');
  expect(search('postgres')).toEqual(['Billing uses Postgres 16.']);
  expect(run('status')).toMatchObject({
    read_only: null,
    backup: null,
    memories: 3,
    superseded: 1,
    links: 2,
  });
});
