import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { BIN, type Home } from '../support/home.ts';
import { connectStdio } from '../support/mcp-client.ts';
import { idsIn, openMemory, plainSql, storeFile } from '../support/memory.ts';
import { run, until } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';

test('eight processes create and write one store, four are killed, and no acknowledged memory is lost', async () => {
  const { home, file, search } = openMemory();
  const writers = await Promise.all(Array.from({ length: 8 }, () => connectStdio(home, ['memory', 'mcp'])));
  const acknowledged = new Map<string, string>();

  await Promise.all(
    writers.map(async ({ call, client }, writer) => {
      const remember = async (n: number) => {
        const content = `Note w${writer}n${n}`;
        const reply = await call('ctx_remember', { type: 'fact', content, tags: 'one,two' });
        if (reply.isError) expect.soft(reply.content).toBeUndefined();
        acknowledged.set(idsIn(reply.content[0].text)[0], content);
      };
      for (let n = 0; n < 25; n++) await remember(n);
      if (writer % 2 === 0) return;
      // With a backlog, the kill finds the process inside a write or waiting for the lock.
      const backlog = Array.from({ length: 200 }, (_, n) => remember(100 + n));
      const ended = Promise.allSettled(backlog);
      await backlog[writer];
      await sleep(writer);
      process.kill((client.transport as any).pid, 'SIGKILL');
      await ended;
    }),
  );

  const outside = plainSql(file);
  const stored = new Map(outside.prepare('SELECT id, content FROM nodes').raw().all() as any);
  expect(acknowledged.size).toBeGreaterThan(200);
  expect([...acknowledged].filter(([id, content]) => stored.get(id) !== content)).toEqual([]);
  expect(outside.values('SELECT count(*) FROM tags')).toEqual([2 * stored.size]);
  expect(outside.values('SELECT count(*) FROM gatehouse_indexed')).toEqual([stored.size]);
  expect(outside.values('PRAGMA integrity_check')).toEqual(['ok']);
  expect(search('note', { limit: 2000 })).toHaveLength(stored.size);
});

test('a damaged store is named, left alone, and reported at session start', async () => {
  const home = sandbox();
  await home.cliJson(['memory', 'remember', 'walrus']);
  const file = storeFile(home);
  const damaged = readFileSync(file).fill(0xab, 100);
  writeFileSync(file, damaged);

  const { code, stderr } = await home.cli(['memory', 'remember', 'more']);
  expect([code, stderr]).toEqual([1, expect.stringMatching(`${file} is damaged.*\nRestore it`)]);
  const { stdout } = await home.cli(['hook', 'SessionStart'], { input: '{}' });
  expect(JSON.parse(stdout).systemMessage).toMatch(`loaded no memory. ${file} is damaged`);
  expect(readFileSync(file).equals(damaged)).toBe(true);
});

test('another program’s database and a folder are refused untouched', async () => {
  const { file, add, home } = openMemory();
  const other = plainSql(file).exec('CREATE TABLE invoices (id)');
  expect(() => add('x')).toThrow('is not a memory store');
  expect([other.values('SELECT name FROM sqlite_schema'), other.values('PRAGMA journal_mode')]).toEqual([
    ['invoices'],
    ['delete'],
  ]);
  expect((await home.cli(['memory', 'list', '--db', home.project])).stderr).toMatch('is a folder');
});

test('an instance answers other calls while memory waits for a lock, and follows outside writes', async () => {
  const { home, file, add } = openMemory();
  add('First');
  const app = await home.serve();
  const events = await app.watchEvents();
  await app.api('memory.list');
  const outside = plainSql(file).exec('BEGIN IMMEDIATE');
  let written = false;
  const writing = app
    .api('memory.remember', { type: 'fact', content: 'Waited' })
    .then(() => (written = true));
  for (let call = 0; call < 20; call++) await app.api('app.status');
  expect(written).toBe(false);
  outside.exec('COMMIT');
  await writing;

  const changes = () => events.filter(({ type }) => type === 'memory.changed').length;
  await until(() => changes() === 1);
  outside.addNode('A', 'From outside');
  await until(() => changes() === 2);
});

/** A mount namespace of its own gives a script a real small or read-only disk. */
const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;

describe.skipIf(!canMount)('on a disk of its own', () => {
  async function onDisk(home: Home, script: string) {
    const disk = path.dirname(storeFile(home));
    mkdirSync(disk);
    const setup = `mount -t tmpfs -o size=2m none "$DISK"; memory() { node "$BIN" memory "$@" 2>&1; echo "status $?"; }`;
    const { stdout } = await run('unshare', ['-rm', 'sh', '-c', `${setup}\n${script}`], {
      env: { ...home.env, BIN, DISK: disk },
    });
    return stdout.split(/(?<=status \d)\n/);
  }

  test('a full disk refuses the write, and loses nothing', async () => {
    const [, refused, found, later, all] = await onDisk(
      sandbox(),
      `memory remember walrus
       cat /dev/zero > "$DISK/filler"
       memory remember badger
       memory search walrus
       rm "$DISK/filler"
       memory remember otter
       memory list`,
    );
    expect(refused).toMatch(/store\.db.*disk[^]*free.*space[^]*status 1/i);
    expect(found).toMatch(/walrus\nstatus 0/);
    expect(later).toMatch('status 0');
    expect(all).toMatch(/^2 memories[^]*otter[^]*walrus/);
  });

  test('a read-only folder refuses the write, and is still searched', async () => {
    const [, refused, found] = await onDisk(
      sandbox(),
      `memory remember walrus
       mount -o remount,ro,bind "$DISK"
       memory remember badger
       memory search walrus`,
    );
    expect(refused).toMatch(/store\.db.*read-only[^]*status 1/);
    expect(found).toMatch(/walrus\nstatus 0/);
  });
});
