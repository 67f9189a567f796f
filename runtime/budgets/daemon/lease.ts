import { hostLease } from "../../../generated/ts/run-budget.ts";
import { hasCostCap } from "../admission/cost.ts";
import { groupSlots } from "../admission/slots.ts";
import type { Fleet } from "./fleet.ts";

/** This host's claim to its slots in a shared ledger. It runs on the real clock, as the database's expiry does. */
export class HostLease {
  readonly #fleet: Fleet;
  #renewedMs = 0;
  #renewing: Promise<void> | undefined;

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  /** An embedded ledger has one host, which cannot expire. */
  get #due(): ReturnType<typeof hostLease> {
    const { ledger, config } = this.#fleet;
    const isLasting = ledger.kind === "sqlite" && this.#renewedMs > 0;
    return hostLease({ age_ms: isLasting ? 0 : Math.abs(Date.now() - this.#renewedMs), lease_ms: config.leaseMs });
  }

  /** Renews the lease if that is due. */
  async ensure(): Promise<void> {
    if (this.#due === "keep") return;
    this.#renewing ??= this.#renew().finally(() => {
      this.#renewing = undefined;
    });
    await this.#renewing;
  }

  /** Stops the runs that count against a shared limit, before other hosts give their slots away. */
  fence(): void {
    if (this.#due !== "fence") return;
    const { config, live } = this.#fleet;
    for (const run of live.values()) {
      const { harness } = run;
      const slots =
        harness.kind === "one-shot" ? (config.budget.maxConcurrent ?? groupSlots(config, harness.quotaGroup)) : null;
      if (slots !== null || hasCostCap(config, harness)) {
        run.stop({ cause: "lost", reason: "ledger_lost" }, Math.min(harness.stopGraceMs, config.leaseMs / 4));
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
