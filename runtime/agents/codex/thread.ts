import { isBefore } from "../meter/source.ts";
import { addTo, beyond, type Counts, noCounts, size } from "../meter/usage.ts";
import type { TokenCount, UsageRecord } from "./rollout.ts";
import { RunningTotals } from "./running-totals.ts";

/** What a fork may have inherited. */
export interface Parent {
  /** Each running total that the parent logged, by `size`. */
  readonly totals: ReadonlySet<number>;
  readonly last: Counts;
}

/** Works out what one thread used in this run. Codex reports running totals that include all that came before. */
export class ThreadTotal {
  private readonly startedAtMs: number;
  private readonly resumed: boolean;
  /** Until the fork's first request of its own. */
  private parent: Parent | undefined;
  /** Whether the rollout has reached lines of this run. */
  private live = false;
  private recorded = false;
  /** Whether all that is accounted for comes from earlier runs' notes. */
  private onlyRecalled = true;
  private readonly totals = new RunningTotals();
  /** The highest total that is accounted for, as history or as usage. */
  readonly reached: Counts;

  /** `reached` is what earlier runs accounted for, and `resumed` what the command line says. */
  constructor(startedAtMs: number, reached: Counts, resumed: boolean) {
    this.resumed = resumed;
    this.startedAtMs = startedAtMs;
    this.reached = reached;
  }

  forkOf(parent: Parent): void {
    this.parent = parent;
  }

  branch(): void {
    this.totals.branch();
  }

  /** The rollout is read again from its start, or goes on in a new file. */
  restart(): void {
    this.totals.restart();
  }

  /** Whether a line tells of this run, and is neither the thread's history nor a fork's replay of its parent's. */
  isOwn({ total, timestamp }: Pick<TokenCount, "total" | "timestamp">): boolean {
    this.live ||= !isBefore(timestamp, this.startedAtMs);
    return this.live && !(this.parent && (!total || this.parent.totals.has(size(total))));
  }

  /** The run's first response tells where the thread stood before it, even if its history cannot be read. */
  noteRecord({ total, usage }: UsageRecord): void {
    if (!this.recorded && total) this.reach(beyond(total, usage));
    this.recorded = true;
  }

  /** Returns the usage that a rollout's line adds. */
  logged(count: TokenCount): Counts {
    const { total, last, limits } = count;
    if (!total) return noCounts();
    const isFirst = size(this.totals.sum) === 0;
    this.totals.see(total, last, limits?.limit_id);
    const cumulative = this.totals.sum;
    if (!this.isOwn(count)) {
      this.onlyRecalled = false;
      this.reach(cumulative);
      return noCounts();
    }
    // A resumed thread's history may be in a rollout that is not read.
    if (this.resumed && isFirst && last) this.reach(beyond(total, last));
    if (this.parent && size(this.reached) === 0) {
      // No replay: the fork starts either from its parent's total or from nothing.
      const carriesOn = size(beyond(this.parent.last, total)) === 0;
      this.reach(last ? beyond(total, last) : carriesOn ? this.parent.last : noCounts());
    }
    this.parent = undefined;
    return this.reach(cumulative);
  }

  /** Returns the usage that the total at the end of a turn adds. */
  completed(total: Counts): Counts {
    // A turn costs tokens, so a total that has not grown since an earlier run was counted from zero.
    const growth = size(total) - size(this.reached);
    if (this.onlyRecalled && (growth < 0 || (growth === 0 && !this.resumed))) Object.assign(this.reached, noCounts());
    // With no line of its own in a rollout, a fork can only be taken to carry on from its parent.
    if (this.parent && size(beyond(this.parent.last, total)) === 0) this.reach(this.parent.last);
    return this.reach(this.totals.with(total));
  }

  private reach(total: Counts): Counts {
    const added = beyond(total, this.reached);
    addTo(this.reached, added);
    if (size(added) > 0) this.onlyRecalled = false;
    return added;
  }
}
