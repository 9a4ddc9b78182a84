import { type Failure, toFailure } from '../../src-main/contract/errors.ts';
import { hashesWaiting, type Review } from '../../src-main/contract/quarantine.ts';
import { call } from '../lib/index.ts';

/** Thirty first downloads at once would make each of them time out. */
const AT_ONCE = 4;

/** One newly added server on its way from quarantine to approval. */
export class Inspection {
  readonly name: string;
  review = $state.raw<Review>();
  failure = $state.raw<Failure>();
  chosen = $state(false);
  approved = $state(false);
  #abandoned = false;

  constructor(name: string) {
    this.name = name;
  }

  get flagged(): number {
    return this.review?.definitions.filter(({ verdict }) => verdict !== 'clean').length ?? 0;
  }

  get tools(): number {
    return this.review?.definitions.filter(({ kind }) => kind === 'tool').length ?? 0;
  }

  /** After an undo, a server that still waits for its turn must not be started. */
  abandon(): void {
    this.#abandoned = true;
  }

  async inspect(): Promise<void> {
    if (this.#abandoned) return;
    this.failure = undefined;
    try {
      this.review = await call('quarantine.inspect', { name: this.name });
      this.chosen = this.flagged === 0;
    } catch (error) {
      this.failure = toFailure(error);
    }
  }

  /** Approves exactly what was shown. */
  async approve(): Promise<void> {
    if (!this.review || this.approved) return;
    const { name, fingerprint } = this.review;
    await call('quarantine.approve', { name, fingerprint, hashes: hashesWaiting(this.review) });
    this.approved = true;
  }
}

export function startInspections(names: string[]): Inspection[] {
  const inspections = names.map((name) => new Inspection(name));
  const waiting = inspections.values();
  async function work(): Promise<void> {
    for (const inspection of waiting) await inspection.inspect();
  }
  for (let worker = 0; worker < AT_ONCE; worker++) void work();
  return inspections;
}
