import type { Shares } from "../meter/shares.ts";
import { sightingOf } from "../sightings.ts";
import type { TokenCount } from "./rollout.ts";

/** The readings in a run's lines of its rollouts. Of equal ones that are read together, the latest is enough. */
export class RolloutShares {
  private readonly shares: Shares;
  private pending: TokenCount | undefined;
  private responded = false;

  constructor(shares: Shares) {
    this.shares = shares;
  }

  see(count: TokenCount, isResponse: boolean): void {
    if (count.limits !== this.pending?.limits) this.pass();
    this.pending = count;
    // A line for a model's own bucket may be followed by one for the account's.
    this.responded ||= isResponse && (count.limits?.limit_id ?? "codex") === "codex";
  }

  /** Call once all that was written has been read. */
  flush(): void {
    this.pass();
    if (this.responded) this.shares.responded();
  }

  private pass(): void {
    const { limits, timestamp } = this.pending ?? {};
    this.pending = undefined;
    const sighting = limits && sightingOf({ timestamp, payload: { rate_limits: limits } }, "job");
    if (sighting) this.shares.see(sighting);
  }
}
