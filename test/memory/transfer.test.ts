import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openMemory } from '../support/memory.ts';

const sample = readFileSync(path.join(import.meta.dirname, 'samples/export.json'), 'utf8');

const SERVER_MEMORY = [
  '{"type":"relation","from":"Zoë","to":"Acme, Inc.","relationType":"works_at"}',
  '{"type":"entity","name":"Zoë","entityType":"person","observations":["Speaks Welsh","Speaks Welsh"]}',
  '{"type":"entity","name":"Cut off',
  '',
  '{"type":"entity","name":"Acme, Inc.","entityType":"company","observations":[]}',
  '{"type":"entity","observations":["No name"]}',
  '{"type":"relation","from":"Zoë","to":"Nobody","relationType":"knows"}',
];

test('an export imports to the same export, and a second import adds nothing', () => {
  const { run } = openMemory();
  expect(run('import', { text: sample })).toEqual({
    format: 'ctx',
    memories: 3,
    links: 2,
    existing: 0,
    problems: [],
  });
  expect(run('import', { text: sample })).toMatchObject({ memories: 0, links: 0, existing: 3, problems: [] });
  expect(JSON.parse(run('export').text)).toEqual(JSON.parse(sample));
  expect(run('export', { format: 'markdown' }).text).toMatch(
    /## pinned[^]*Postgres 16[^]*## superseded[^]*Postgres 15/,
  );
});

test('a ctx export keeps its good records and names each bad one', () => {
  const { run, recall } = openMemory();
  const node = (id: string, more = {}) => ({
    id,
    type: 'fact',
    content: id,
    tags: null,
    created_at: '2026-02-01T10:30:00+01:00',
    ...more,
  });
  const text = JSON.stringify({
    nodes: [
      node('A', { superseded_by: 'B' }),
      node('B'),
      node('BLANK', { content: ' ' }),
      node('WHEN', { created_at: 'soon' }),
      node('ORPHAN', { superseded_by: 'GONE' }),
      node('DOC', { kind: 'document' }),
      node('PART', { kind: 'content' }),
    ],
    edges: [
      { from_id: 'B', to_id: 'GONE', type: 'RELATES_TO' },
      { from_id: 'DOC', to_id: 'PART', type: 'CONTAINS', document_id: 'DOC', position: 3 },
    ],
    tags: [{ node_id: 'B', tag: 'kept' }],
  });
  const { problems } = run('import', { text });
  expect(problems.map(({ where }) => where)).toEqual(['nodes[2]', 'nodes[3]', 'nodes[4]', 'edges[0]']);
  expect([recall(''), recall('tag:kept')]).toEqual([['ORPHAN', 'B'], ['B']]);
  const exported = JSON.parse(run('export').text);
  expect(exported.nodes[0]).toMatchObject({
    id: 'A',
    superseded_by: 'B',
    updated_at: '2026-02-01T09:30:00Z',
  });
  expect(exported.edges).toMatchObject([{ document_id: 'DOC', position: 3 }]);
});

test('server-memory’s file imports with its bad lines reported, however it was saved', async () => {
  const { home, run, search, recall } = openMemory();
  const windows = home.write(
    'memory file.jsonl',
    Buffer.from(`\uFEFF${SERVER_MEMORY.join('\r\n')}`, 'utf16le'),
  );
  const { stdout } = await home.cli(['memory', 'import', windows]);
  expect(stdout).toMatch(
    /^Imported 5 memories and 2 links.*\nline 3: .*not JSON.*\nline 6: .*name.*\nline 7: .*"Nobody"/,
  );
  expect(search('Where does Zoe work?')[0]).toBe('Zoë works_at Acme, Inc.');
  expect(recall('type:observation AND has:edges')).toEqual(['Zoë: Speaks Welsh']);
  expect(run('import', { text: SERVER_MEMORY.join('\n') })).toMatchObject({ memories: 0, links: 0 });
});

test('a file in no known format, or cut short, changes nothing', () => {
  const { run, file } = openMemory();
  expect(() => run('import', { text: 'name,note\na,b' })).toThrow('no format that Gatehouse imports');
  expect(() => run('import', { text: sample.slice(0, 200), name: 'x.json' })).toThrow(
    /x.json is not valid JSON.*line \d+/,
  );
  expect(existsSync(file)).toBe(false);
});

test('odd characters survive export through a terminal, and a file is replaced only when agreed', async () => {
  const [source, target] = [openMemory(), openMemory()];
  const content = 'a\r\n\u001b[0m \u009b \u202e \uFFFD 🎉 "type":"entity"';
  source.add(content);
  const file = source.home.write('copy.json', (await source.home.cli(['memory', 'export'])).stdout);
  await target.home.cliJson(['memory', 'import', file]);
  expect(target.recall('')).toEqual([content]);
  expect((await source.home.cli(['memory', 'export', file])).stderr).toMatch('Pass --yes');
  await source.home.cliJson(['memory', 'export', 'notes.md']);
  expect(source.home.read('project/notes.md')).toMatch(/^# Memory\n\n## no tier/);
});

test('an export never replaces the store', async () => {
  const { home, file, add, recall } = openMemory();
  add('Kept');
  const outcome = await home.cli(['memory', 'export', path.relative(home.project, file), '--yes']);
  expect(outcome).toMatchObject({ code: 2, stderr: expect.stringContaining('is the store itself') });
  expect(recall('')).toEqual(['Kept']);
});
