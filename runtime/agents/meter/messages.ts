import { addTo, beyond, type Counts, countOf, KINDS, noCounts } from "./usage.ts";

/** At least this many of the latest messages are told apart, and at most twice as many are held. */
const GENERATION = 20_000;
/** How many of them a later run of the session is told about. */
const REMEMBERED = 500;
/** Hashes are cut to what the engine holds as small integers, which it looks up several times as fast. */
const HASH_MASK = 2 ** 30 - 1;

/** The turn of a message that an earlier run, or a person, paid for. */
export const HISTORY = -1;

/** Its id is kept as two hashes. The id itself would keep alive the text that it was cut from. */
interface Message extends Counts {
  readonly slot: number;
  readonly check: number;
  /** The turn that it is charged to, or `HISTORY`. */
  readonly turn: number;
}

/** The largest counts seen of each message, in bounded memory. */
export class Messages {
  private recent = new Map<number, Message>();
  private older = new Map<number, Message>();
  private lastId: string | undefined;
  private last: Message | undefined;

  /**
   * Notes counts of a message, which belongs to `turn` if it is new.
   * Returns what they add to those seen before, and the turn that it belongs to.
   */
  see(id: string | undefined, counts: Counts, turn: number): { added: Counts; turn: number; isNew: boolean } {
    if (id === undefined) return { added: counts, turn, isNew: true };
    // A message's lines mostly follow each other.
    const known = id === this.lastId ? this.last : this.findOrAddId(id, counts, turn);
    this.lastId = id;
    if (!known) return { added: counts, turn, isNew: true };
    const added = beyond(counts, known);
    addTo(known, added);
    return { added, turn: known.turn, isNew: false };
  }

  private findOrAddId(id: string, counts: Counts, turn: number): Message | undefined {
    let slot = 0x811c9dc5 | 0;
    let check = 0x9e3779b9 | 0;
    for (let index = 0; index < id.length; index++) {
      const code = id.charCodeAt(index);
      slot = Math.imul(slot ^ code, 0x01000193);
      check = Math.imul((check ^ code) + (check >>> 15), 0x5bd1e995);
    }
    return this.findOrAdd(slot & HASH_MASK, (check >>> 2) & HASH_MASK, counts, turn);
  }

  private findOrAdd(slot: number, check: number, counts: Counts, turn: number): Message | undefined {
    const known = find(this.recent, slot, check) ?? find(this.older, slot, check);
    this.last = known;
    if (known) return known;
    if (this.recent.size >= GENERATION) [this.older, this.recent] = [this.recent, new Map()];
    let free = slot;
    while (this.recent.has(free)) free++;
    const { input, output, cacheWrite, cacheRead, cacheWrite1h } = counts;
    this.last = { input, output, cacheWrite, cacheRead, cacheWrite1h, slot, check, turn };
    this.recent.set(free, this.last);
    return undefined;
  }

  /** The latest messages, in the form that `restore` takes. */
  latest(): number[][] {
    const all = [...(this.recent.size < REMEMBERED ? this.older.values() : []), ...this.recent.values()];
    return all.slice(-REMEMBERED).map((one) => [one.slot, one.check, ...KINDS.map((kind) => one[kind])]);
  }

  restore(stored: unknown): void {
    this.lastId = undefined;
    for (const [slot, check, ...values] of Array.isArray(stored) ? stored.filter(Array.isArray) : []) {
      const counts = noCounts();
      for (const [index, kind] of KINDS.entries()) counts[kind] = countOf(values[index]);
      this.findOrAdd(countOf(slot), countOf(check), counts, HISTORY);
    }
  }
}

/** Messages whose slots collide take the next free ones. */
function find(messages: ReadonlyMap<number, Message>, slot: number, check: number): Message | undefined {
  for (let at = slot; ; at++) {
    const message = messages.get(at);
    if (!message || message.check === check) return message;
  }
}
