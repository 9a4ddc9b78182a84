import { diffArrays } from 'diff';
import type { Field, Span } from '../contract/quarantine.ts';
import { type Leaf, leavesOf } from './fields.ts';
import type { Mark } from './scanner/marks.ts';

/** Past this many edits a diff takes long and reads worse than the two texts whole. */
const MAX_EDITS = 400;
const WORD = /[\p{L}\p{N}_]+|\s+|./gsu;

/** Cuts spans where findings begin and end. Marks are offsets into the new text, in order. */
function withFindings(spans: Span[], marks: Mark[]): Span[] {
  let offset = 0;
  return spans.flatMap((span) => {
    if (span.change === 'removed') return [span];
    const [from, to] = [offset, offset + span.text.length];
    offset = to;
    const inside = marks.flatMap(({ start, end }) => [start, end]).filter((cut) => cut > from && cut < to);
    const cuts = [...new Set([from, ...inside, to])].sort((a, b) => a - b);
    return cuts.slice(0, -1).map((cut, index) => {
      const mark = marks.find(({ start, end }) => start <= cut && cut < end);
      const text = span.text.slice(cut - from, (cuts[index + 1] ?? to) - from);
      return { ...span, text, ...(mark && { finding: mark.message }) };
    });
  });
}

/** Long keys are cut short in paths, so the position among equal paths is part of a leaf's identity. */
function byIdentity(value: unknown): Map<string, Leaf> {
  const seen = new Map<string, number>();
  return new Map(
    leavesOf(value).map((leaf) => {
      const place = `${leaf.role} ${leaf.path}`;
      seen.set(place, (seen.get(place) ?? 0) + 1);
      return [`${seen.get(place) ?? 0} ${place}`, leaf];
    }),
  );
}

function diffWords(before: string, after: string): Span[] {
  const changes = diffArrays(before.match(WORD) ?? [], after.match(WORD) ?? [], {
    maxEditLength: MAX_EDITS,
  });
  const spans = changes?.map(({ value, added, removed }): Span => {
    const text = value.join('');
    return added || removed ? { text, change: added ? 'added' : 'removed' } : { text };
  });
  return (
    spans ?? [
      { text: before, change: 'removed' },
      { text: after, change: 'added' },
    ]
  );
}

/** Lays a value out as fields, word by word against `before` if there is one. */
export function compare(
  before: unknown,
  after: unknown,
  marksIn: (leaf: Leaf) => Mark[] = () => [],
): Field[] {
  const current = byIdentity(after);
  const previous = before === undefined ? current : byIdentity(before);
  const labelOf = ({ path, role }: Leaf): string => (role === 'value' ? path : `${path} (key)`);
  const present = [...current].flatMap(([identity, leaf]): Field[] => {
    const marks = marksIn(leaf);
    if (leaf.role === 'plain_key' && marks.length === 0) return [];
    const old = previous.get(identity);
    const spans: Span[] = old ? diffWords(old.text, leaf.text) : [{ text: leaf.text, change: 'added' }];
    return [{ path: labelOf(leaf), spans: withFindings(spans, marks) }];
  });
  const removed = [...previous]
    .filter(([identity, { role }]) => role !== 'plain_key' && !current.has(identity))
    .map(([, leaf]): Field => ({ path: labelOf(leaf), spans: [{ text: leaf.text, change: 'removed' }] }));
  return [...present, ...removed];
}
