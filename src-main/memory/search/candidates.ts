/**
 * The first, rough pass of a search. FTS5 only lists the memories that hold a term: its own bm25() took six
 * times as long on common words, and knows nothing of neighbours, labels or dates.
 */
import type { Connection } from '../store/connection.ts';
import type { Analysis } from './analyse.ts';

/** How many of a term's newest memories are read before deciding whether it is worth reading them all. */
const SAMPLE_SIZE = 1000;

export interface Lookup {
  term: string;
  /** Also matches longer terms that start with it. */
  prefix: boolean;
}

export interface Postings extends Lookup {
  /** Newest first; only a sample while `frequency` exceeds their number. */
  seqs: number[];
  frequency: number;
  /** BM25's inverse document frequency. */
  rarity: number;
}

export type IndexedRow = Analysis & { seq: number };

function readSeqs(db: Connection, { term, prefix }: Lookup, limit: number): number[] {
  // One JSON text crosses from SQLite several times faster than a row for each.
  const [json = '[]'] = db.column<string>(
    `SELECT json_group_array(rowid) FROM
     (SELECT rowid FROM gatehouse_terms WHERE gatehouse_terms MATCH ? ORDER BY rowid DESC LIMIT ?)`,
    [`"${term}"${prefix ? '*' : ''}`, limit],
  );
  return JSON.parse(json) as number[];
}

export function samplePostings(db: Connection, lookup: Lookup): Postings {
  const seqs = readSeqs(db, lookup, SAMPLE_SIZE);
  const size = db.number('SELECT max(seq) FROM gatehouse_indexed');
  const sampledSpan = size - (seqs.at(-1) ?? 0) + 1;
  const frequency = seqs.length < SAMPLE_SIZE ? seqs.length : (SAMPLE_SIZE * size) / sampledSpan;
  return { ...lookup, seqs, frequency, rarity: Math.log(1 + (size - frequency + 0.5) / (frequency + 0.5)) };
}

/** Reads the rest of the sampled lists, rarest first, up to about `budget` entries in all. */
export function completePostings(db: Connection, lists: Postings[], budget: number): void {
  let left = budget;
  for (const list of lists.toSorted((a, b) => a.frequency - b.frequency)) {
    if (list.seqs.length < SAMPLE_SIZE || left <= 0) continue;
    left -= list.frequency;
    list.seqs = readSeqs(db, list, -1);
  }
}

/** The memories whose terms are rarest in sum, best first, and the newest of equals. */
export function bestCandidates(lists: Postings[], count: number, allowed?: ReadonlySet<number>): number[] {
  const scores = new Map<number, number>();
  for (const { seqs, rarity } of lists)
    for (const seq of seqs) if (allowed?.has(seq) ?? true) scores.set(seq, (scores.get(seq) ?? 0) + rarity);
  const threshold = Float64Array.from(scores.values()).sort().at(-count) ?? 0;
  const best: [seq: number, score: number][] = [];
  scores.forEach((score, seq) => score >= threshold && best.push([seq, score]));
  return best
    .sort((a, b) => b[1] - a[1] || b[0] - a[0])
    .slice(0, count)
    .map(([seq]) => seq);
}

export function readIndexed(db: Connection, seqs: Iterable<number>): IndexedRow[] {
  return db.all(
    `SELECT seq, body, labels, dates, asks, written, projects FROM gatehouse_indexed
     WHERE seq IN (SELECT value FROM json_each(?))`,
    JSON.stringify([...seqs]),
  );
}
