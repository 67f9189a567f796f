import { beyond, type Counts, countOf, KINDS, largest, noCounts } from "./usage.ts";

/** At least this many of the latest messages are told apart, and at most twice as many are held. */
const GENERATION = 20_000;
/** How many of them a later run of the session is told about. */
const REMEMBERED = 500;

export interface Message {
  counts: Counts;
  /** The turn that it is charged to, or `HISTORY`. */
  readonly turn: number;
}

/** The turn of a message that an earlier run, or a person, paid for. */
export const HISTORY = -1;

/** 52 bits of an id. The id itself would keep alive the text that it was cut from. */
function hash(id: string): number {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < id.length; index++) {
    const code = id.charCodeAt(index);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul((high ^ code) + (high >>> 15), 0x5bd1e995);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/** The largest counts seen of each message, in bounded memory. */
export class Messages {
  private recent = new Map<number, Message>();
  private older = new Map<number, Message>();

  /**
   * Notes counts of a message, which belongs to `turn` if it is new.
   * Returns what they add to those seen before, and the turn that it belongs to.
   */
  see(id: string | undefined, counts: Counts, turn: number): { added: Counts; turn: number; isNew: boolean } {
    const key = id === undefined ? undefined : hash(id);
    const known = key === undefined ? undefined : (this.recent.get(key) ?? this.older.get(key));
    if (!known) {
      if (key !== undefined) this.put(key, { counts, turn });
      return { added: counts, turn, isNew: true };
    }
    const added = beyond(counts, known.counts);
    known.counts = largest(counts, known.counts);
    return { added, turn: known.turn, isNew: false };
  }

  private put(key: number, message: Message): void {
    if (this.recent.size >= GENERATION) [this.older, this.recent] = [this.recent, new Map()];
    this.recent.set(key, message);
  }

  /** The latest messages, in the form that `restore` takes. */
  latest(): number[][] {
    const all = [...(this.recent.size < REMEMBERED ? this.older : []), ...this.recent];
    return all.slice(-REMEMBERED).map(([key, { counts }]) => [key, ...KINDS.map((kind) => counts[kind])]);
  }

  restore(stored: unknown): void {
    for (const [key, ...values] of Array.isArray(stored) ? stored.filter(Array.isArray) : []) {
      const counts = noCounts();
      for (const [index, kind] of KINDS.entries()) counts[kind] = countOf(values[index]);
      if (!this.recent.has(key) && !this.older.has(key)) this.put(key, { counts, turn: HISTORY });
    }
  }
}
