import type { Run, Source } from "./source.ts";
import type { Spend } from "./usage.ts";

/** A source for an agent that keeps a transcript of each session. */
export interface SessionSource extends Source {
  /** The sessions that it follows. */
  sessionIds(): string[];
  /** Whether the run has named a session, or reports its usage itself. */
  isIdentified(): boolean;
  /** Sessions that have begun in the run's folder since its start, and are not known to be a person's. */
  newSessions(): string[];
  adopt(id: string): void;
}

const live = new Set<UnnamedSessions>();

/**
 * Meters an agent that does not say which session is its own, so that its caps do not silently do nothing: it is taken
 * to own the new sessions in its folder that no other run has. The guess is dropped as soon as it is contradicted.
 */
export class UnnamedSessions implements Source {
  private readonly run: Run;
  private readonly own: SessionSource;
  private readonly create: (run: Run) => SessionSource;
  private guessed: SessionSource | undefined;
  private readonly adopted = new Set<string>();
  /** The sessions of runs that have ended while this one lived. */
  private readonly ended = new Set<string>();

  constructor(run: Run, own: SessionSource, create: (run: Run) => SessionSource) {
    this.run = run;
    this.own = own;
    this.create = create;
    live.add(this);
  }

  private sessionIds(): string[] {
    return [...this.own.sessionIds(), ...this.adopted];
  }

  private drop(): void {
    if (!this.guessed) return;
    // The last poll closes its files.
    this.guessed.poll?.(true);
    this.guessed = undefined;
    this.adopted.clear();
    this.run.changed();
  }

  event(): void {
    if (this.own.isIdentified()) this.drop();
  }

  polls(): boolean {
    return !this.own.isIdentified();
  }

  poll(last: boolean): void {
    this.event();
    if (!this.polls()) return;
    const named = new Set([...live].flatMap(({ own }) => own.sessionIds()));
    if ([...this.adopted].some((id) => named.has(id) || this.ended.has(id))) this.drop();
    const taken = new Set([...live].flatMap((one) => one.sessionIds()));
    for (const id of this.own.newSessions().filter((id) => !taken.has(id) && !this.ended.has(id))) {
      // A guess is never offered as the conversation to continue.
      this.guessed ??= this.create({ ...this.run, conversation: () => {} });
      this.guessed.adopt(id);
      this.adopted.add(id);
    }
    this.guessed?.poll?.(last);
  }

  spends(): Spend[] {
    return this.guessed?.spends() ?? [];
  }

  async close(): Promise<void> {
    live.delete(this);
    for (const other of live) if (other.polls()) for (const id of this.sessionIds()) other.ended.add(id);
    await this.guessed?.close?.();
  }
}
