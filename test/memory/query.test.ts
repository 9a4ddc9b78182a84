import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GatehouseError } from '../../src-main/contract/errors.ts';
import { predicate } from '../../src-main/contract/memory-model.ts';
import { parseQuery } from '../../src-main/memory/query/parse.ts';
import { openMemory, plainSql } from '../support/memory.ts';

const TAGS = ['a', 'b', 'c', 'd'];
const SUBSETS = Array.from({ length: 16 }, (_, bits) => TAGS.filter((_tag, bit) => bits & (1 << bit)));

function everySubset() {
  const memory = openMemory();
  for (const tags of SUBSETS) memory.add(`[${tags}]`, tags.join());
  return memory;
}

const selecting = (holds: (tags: string[]) => boolean) =>
  SUBSETS.filter(holds)
    .map((tags) => `[${tags}]`)
    .reverse();

const { tree } = fc.letrec<any>((tie) => ({
  tree: fc.oneof(
    { maxDepth: 5 },
    fc.constantFrom(...TAGS),
    fc.tuple(fc.constant('NOT'), tie('tree')),
    fc.tuple(fc.constantFrom('AND', 'OR'), tie('tree'), tie('tree')),
  ),
}));

function evaluate(node, tags: string[]): boolean {
  if (typeof node === 'string') return tags.includes(node);
  const [first, second] = node.slice(1).map((child) => evaluate(child, tags));
  return { NOT: !first, AND: first && second, OR: first || second }[node[0]];
}

/** With brackets only where precedence needs them. */
function write(node, outer = 0): string {
  if (typeof node === 'string') return `tag:${node}`;
  const rank = ['OR', 'AND', 'NOT'].indexOf(node[0]);
  const [first, second] = node.slice(1).map((child) => write(child, rank));
  const text = second ? `${first} ${node[0]} ${second}` : `not ${first}`;
  return rank < outer ? `(${text})` : text;
}

test('any query selects what its logic says, with AND before OR', () => {
  const { recall } = everySubset();
  fc.assert(
    fc.property(
      tree,
      (node) => void expect(recall(write(node))).toEqual(selecting((tags) => evaluate(node, tags))),
    ),
  );
});

test('a saved view is read from left to right, as ctx read it', () => {
  const { recall, file } = everySubset();
  const save = plainSql(file).prepare(`REPLACE INTO views VALUES ('saved', ?, 100, '', '')`);
  const step = fc.tuple(fc.constantFrom('AND', 'OR'), fc.constantFrom(...TAGS));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
      save.run(['tag:a', ...steps.map(([word, tag]) => `${word} tag:${tag}`)].join(' '));
      const leftToRight = steps.reduce<any>((left, [word, tag]) => [word, left, tag], 'a');
      expect(recall('view:saved')).toEqual(selecting((tags) => evaluate(leftToRight, tags)));
    }),
  );
});

test('any value survives quoting', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.stringMatching(/^[ "():<>a]*$/)), (value) => {
      expect(parseQuery(predicate('tag', value))).toMatchObject({ key: 'tag', operator: '', value });
    }),
    { numRuns: 500 },
  );
});

test('any text either runs or is refused with an explanation', () => {
  const { recall } = everySubset();
  const piece = fc.constantFrom(
    ...[
      '(',
      ')',
      ' ',
      '"',
      ':',
      '>',
      ' AND ',
      ' or ',
      'NOT ',
      'tag:a',
      'tokens:',
      'created:',
      'view:',
      'has:',
      'from:',
    ],
    ...['7d', '9'.repeat(400), "'; DROP TABLE nodes; --", 'constructor', '\0'],
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(piece, piece, fc.string())), (pieces) => {
      try {
        recall(pieces.join(''));
      } catch (error) {
        expect(error).toBeInstanceOf(GatehouseError);
        expect((error as GatehouseError).code).toMatch(/invalid_input|not_found/);
      }
    }),
    { numRuns: 2000 },
  );
  expect(recall('')).toHaveLength(16);
  expect(recall(Array(200).fill('tag:a').join(' OR '))).toHaveLength(8);
  expect(recall(`${'NOT '.repeat(398)}tag:a`)).toHaveLength(8);
  expect(() => recall('('.repeat(5000))).toThrow('at most 400');
});

test.each([
  ['tag:a tag:b', 'tag:b', 'expected AND or OR'],
  ['tag:a AND', '', 'expected key:value'],
  ['(tag:a OR tag:b', '', 'or ")"'],
  ['tag:a) OR tag:b', ') OR tag:b', 'closes nothing'],
  ['tag:a AND colour:red', 'colour:red', 'unknown key'],
  ['type:facts', 'facts', 'one of fact, decision'],
  ['created:2026-02-30', '2026-02-30', 'takes a date'],
  ['tokens:many', 'many', 'whole number'],
  ['tag:"a b', '"a b', 'never closed'],
  ['why postgres', 'why postgres', 'expected key:value'],
])('%s points at its fault', (query, rest, problem) => {
  const { recall } = openMemory();
  expect(() => recall(query)).toThrow(problem);
  expect(() => recall(query)).toThrow(`    ${query}\n    ${' '.repeat(query.length - rest.length)}^`);
});

test('each key selects by its own field', () => {
  const { add, run, recall, file } = openMemory();
  const plan = add('plan', 'project:Café,tier:working', { type: 'decision', summary: 'short' });
  const long = add('x'.repeat(40), 'two words');
  run('link', { from: plan, to: long, type: 'DEPENDS_ON' });
  run('supersede', { old: add('outdated'), new: long });
  const outside = plainSql(file);
  outside.addNode('OLD', 'old', [], '2020-01-02 03:04:05');
  outside.addNode('DOC', 'chapter');
  outside.exec(`UPDATE nodes SET kind = 'document' WHERE id = 'DOC'`);

  for (const query of [
    'type:decision',
    'project:CAFÉ',
    'tier:working',
    'has:summary',
    `to:${long}`,
    'view:default',
  ])
    expect(recall(query), query).toEqual(['plan']);
  for (const query of ['tokens:10', 'tokens:>=2', 'tag:"two words"', `from:${plan}`])
    expect(recall(query), query).toEqual(['x'.repeat(40)]);
  for (const query of [
    'created:<2020-01-03',
    'NOT updated:24h',
    'created:2020-01-02 AND created:<2w',
    'NOT has:edges',
  ])
    expect(recall(query), query).toEqual(['old']);
  expect(recall('is:superseded')).toEqual(['outdated']);
  expect(recall('kind:document')).toEqual(['chapter']);
  expect(recall('')).toEqual(['x'.repeat(40), 'plan', 'old']);
});
