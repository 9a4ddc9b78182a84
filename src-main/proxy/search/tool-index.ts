import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CatalogTool } from '../../common/ports.ts';
import { type Field, FIELD_WEIGHTS, termsOfTool, type ToolTerms } from './tool-terms.ts';

/** BM25's k1 and b. */
const SATURATION = 1.5;
const LENGTH_PENALTY = 0.6;

/** Shorter terms begin too many unrelated words. */
const MIN_PREFIX = 4;

/** Indexing yields this often, so that calls in flight are not held up. */
const TOOLS_PER_TURN = 50;

const FIELDS = Object.keys(FIELD_WEIGHTS) as Field[];

export interface Postings {
  /** Places in `ToolIndex.tools`. */
  tools: number[];
  /** The term's BM25F weight in each of those tools. */
  weights: number[];
}

export interface ToolIndex {
  tools: readonly CatalogTool[];
  nameKeywords: string[][];
  postings: ReadonlyMap<string, Postings>;
  /** BM25's inverse document frequency. */
  rarity(term: string): number;
  /** Indexed terms that begin with this one, or that it begins with. */
  sharingPrefix(term: string): string[];
}

async function inTurns<Item>(
  items: readonly Item[],
  visit: (item: Item, place: number) => void,
): Promise<void> {
  for (const [place, item] of items.entries()) {
    visit(item, place);
    if ((place + 1) % TOOLS_PER_TURN === 0) await nextTurn();
  }
}

async function postingsOf(analysed: ToolTerms[]): Promise<Map<string, Postings>> {
  const averages = FIELDS.map((field) => ({
    field,
    averageLength: analysed.reduce((total, { fields }) => total + fields[field].length, 0) / analysed.length,
  }));
  const postings = new Map<string, Postings>();
  await inTurns(analysed, ({ fields }, place) => {
    const frequencies = new Map<string, number>();
    for (const { field, averageLength } of averages) {
      const weight =
        FIELD_WEIGHTS[field] / (1 - LENGTH_PENALTY + (LENGTH_PENALTY * fields[field].length) / averageLength);
      for (const term of fields[field]) frequencies.set(term, (frequencies.get(term) ?? 0) + weight);
    }
    for (const [term, frequency] of frequencies) {
      const posting = postings.get(term) ?? { tools: [], weights: [] };
      if (posting.tools.push(place) === 1) postings.set(term, posting);
      posting.weights.push(frequency / (frequency + SATURATION));
    }
  });
  return postings;
}

export async function buildIndex(tools: readonly CatalogTool[]): Promise<ToolIndex> {
  const analysed: ToolTerms[] = [];
  await inTurns(tools, (tool) => analysed.push(termsOfTool(tool)));
  const postings = await postingsOf(analysed);
  const byPrefix = Map.groupBy(postings.keys(), (term) => term.slice(0, MIN_PREFIX));
  return {
    tools,
    nameKeywords: analysed.map(({ nameKeywords }) => nameKeywords),
    postings,
    rarity(term) {
      const holders = postings.get(term)?.tools.length ?? 0;
      return Math.log(1 + (tools.length - holders + 0.5) / (holders + 0.5));
    },
    sharingPrefix: (term) =>
      (byPrefix.get(term.slice(0, MIN_PREFIX)) ?? []).filter(
        (other) => other !== term && (other.startsWith(term) || term.startsWith(other)),
      ),
  };
}
