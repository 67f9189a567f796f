import { isBefore } from "../meter/source.ts";
import { addTo, beyond, type Counts, noCounts, plus, size } from "../meter/usage.ts";
import type { TokenCount } from "./rollout.ts";

/** What a fork may have inherited. */
export interface Parent {
  /** Each running total that the parent logged, by `size`. */
  readonly totals: ReadonlySet<number>;
  readonly last: Counts;
}

/** Works out what one thread used in this run. Codex reports running totals that include all that came before. */
export class ThreadTotal {
  private readonly startedAtMs: number;
  /** Until the fork's first request of its own. */
  private parent: Parent | undefined;
  /** Whether the rollout has reached lines of this run. */
  private live = false;
  private restarted = false;
  /** Whether all that is accounted for comes from earlier runs' notes. */
  private onlyRecalled = true;
  private previous = noCounts();
  /** What the totals had reached when Codex set them back to zero. */
  private carried = noCounts();
  /** The highest total that is accounted for, as history or as usage. */
  readonly reached: Counts;

  /** `reached` is what earlier runs accounted for. */
  constructor(startedAtMs: number, reached: Counts) {
    this.startedAtMs = startedAtMs;
    this.reached = reached;
  }

  forkOf(parent: Parent): void {
    this.parent = parent;
  }

  /** The rollout is read again from its start, or goes on in a new file. */
  restart(): void {
    this.previous = noCounts();
    this.restarted = true;
  }

  /** Returns the usage that a rollout's line adds. */
  logged({ total, last, timestamp }: TokenCount): Counts {
    if (this.restarted) {
      // A first request has nothing before it; any other total goes on from where the old file ended.
      if (!last || size(last) === size(total)) this.carried = noCounts();
      this.restarted = false;
    }
    if (size(total) < size(this.previous)) this.carried = plus(this.carried, this.previous);
    this.previous = total;
    const cumulative = plus(this.carried, total);

    this.live ||= !isBefore(timestamp, this.startedAtMs);
    if (!this.live || this.parent?.totals.has(size(total))) {
      this.onlyRecalled = false;
      this.reach(cumulative);
      return noCounts();
    }
    if (this.parent && size(this.reached) === 0) {
      // No replay: the fork starts either from its parent's total or from nothing.
      const carriesOn = size(beyond(this.parent.last, total)) === 0;
      this.reach(last ? beyond(total, last) : carriesOn ? this.parent.last : noCounts());
    }
    this.parent = undefined;
    return this.reach(cumulative);
  }

  /** Returns the usage that the total at the end of a turn adds. `resumed` is what the command line says. */
  completed(total: Counts, resumed: boolean): Counts {
    // A turn costs tokens, so a total that has not grown since an earlier run was counted from zero.
    const growth = size(total) - size(this.reached);
    if (this.onlyRecalled && (growth < 0 || (growth === 0 && !resumed))) Object.assign(this.reached, noCounts());
    // With no line of its own in a rollout, a fork can only be taken to carry on from its parent.
    if (this.parent && size(beyond(this.parent.last, total)) === 0) this.reach(this.parent.last);
    return this.reach(plus(this.carried, total));
  }

  private reach(total: Counts): Counts {
    const added = beyond(total, this.reached);
    addTo(this.reached, added);
    if (size(added) > 0) this.onlyRecalled = false;
    return added;
  }
}
