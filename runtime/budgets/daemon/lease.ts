import { hasCostCap } from "../admission/admission.ts";
import { groupSlots } from "../admission/slots.ts";
import type { Fleet } from "./fleet.ts";

/** This host's claim to its slots in a shared ledger. It runs on the real clock, as the database's expiry does. */
export class HostLease {
  readonly #fleet: Fleet;
  #renewedMs = Number.NEGATIVE_INFINITY;
  #renewing: Promise<void> | undefined;

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  /** The share of the lease that has passed since it was renewed. An embedded ledger has one host, which cannot expire. */
  get #used(): number {
    if (this.#fleet.ledger.kind === "sqlite" && Number.isFinite(this.#renewedMs)) return 0;
    return Math.abs(Date.now() - this.#renewedMs) / this.#fleet.config.leaseMs;
  }

  /** Renews the lease if a quarter of it has passed. */
  async ensure(): Promise<void> {
    if (this.#used < 1 / 4) return;
    this.#renewing ??= this.#renew().finally(() => {
      this.#renewing = undefined;
    });
    await this.#renewing;
  }

  /** Stops the runs that count against a shared limit, before other hosts give their slots away. */
  fence(): void {
    if (this.#used < 2 / 3) return;
    const { config, live } = this.#fleet;
    for (const run of live.values()) {
      const { harness } = run;
      const slots =
        harness.kind === "one-shot" ? (config.budget.maxConcurrent ?? groupSlots(config, harness.quotaGroup)) : null;
      if (slots !== null || hasCostCap(config, harness)) {
        run.stop("lost", "ledger_lost", Math.min(harness.stopGraceMs, config.leaseMs / 4));
      }
    }
  }

  async #renew(): Promise<void> {
    const fleet = this.#fleet;
    const askedMs = Date.now();
    const lost = await fleet.ledger.renewLease(fleet.config.leaseMs, fleet.now());
    this.#renewedMs = askedMs;
    for (const { id, harness, host } of lost) {
      const fields = { harness, run: id, outcome: "interrupted", reason: "host_lost" };
      fleet.events.emit("run.ended", `interrupted (the lease of ${host} ran out)`, fields);
      fleet.wake();
    }
  }
}
