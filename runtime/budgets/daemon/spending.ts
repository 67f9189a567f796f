import { booked } from "../../../generated/ts/run-budget.ts";
import type { Totals } from "../../agents/meter/meter.ts";
import type { Allowance } from "../admission/allowance.ts";
import type { LiveCost } from "../admission/situation.ts";
import { totalMicros, type Usage } from "../ledger/writer.ts";
import { LARGEST_COUNT, micros, usd } from "../units.ts";
import { chargedTo } from "./charges.ts";

const NO_USAGE: Usage = {
  tokens: { input: 0, output: 0, cacheWrite: 0, cacheRead: 0 },
  models: [],
  source: "unknown",
  charges: [],
};

const counted = (count: number): number => Math.min(Math.max(0, Math.round(count)), LARGEST_COUNT);

/** The tokens that `max_tokens` counts. */
export const cappedTokens = ({ tokens }: Usage): number => counted(tokens.input + tokens.output + tokens.cacheWrite);

/** An instant, and the start of its budget day. */
export interface Moment {
  readonly dayMs: number;
  readonly nowMs: number;
}

/** What one run has used, in the ledger's terms. */
export class Spending implements LiveCost {
  readonly harness: string;
  usage: Usage;
  unpricedModels: readonly string[] = [];
  readonly #allowance: Pick<Allowance, "micros" | "reserved"> | null;
  #ended = false;

  constructor(harness: string, allowance: Pick<Allowance, "micros" | "reserved"> | null, usage: Usage = NO_USAGE) {
    this.harness = harness;
    this.#allowance = allowance;
    this.usage = usage;
  }

  get micros(): number {
    return totalMicros(this.usage.charges);
  }

  get reservedMicros(): number {
    const isHidden = this.#allowance?.reserved || this.unpricedModels.length > 0;
    return this.#allowance && isHidden && !this.#ended ? this.#allowance.micros - this.micros : 0;
  }

  take({ tokens, models, costUsd, costSource, unpricedModels }: Totals, { dayMs, nowMs }: Moment): void {
    // Rounded up, so that no cost is too small to count.
    const cost = counted(costUsd.times(1e6).round(0, 3).toNumber());
    this.usage = {
      tokens: {
        input: counted(tokens.input),
        output: counted(tokens.output),
        cacheWrite: counted(tokens.cacheWrite),
        cacheRead: counted(tokens.cacheRead),
      },
      models: [...models.keys()],
      source: costSource,
      charges: chargedTo(this.usage.charges, cost, dayMs, nowMs),
    };
    this.unpricedModels = unpricedModels;
  }

  /** No more cost will arrive. What is missing is booked at its bound, if the run had a budget of its own. */
  end({ dayMs, nowMs }: Moment): void {
    this.#ended = true;
    const budget_usd = this.#allowance && usd(this.#allowance.micros);
    const final = booked({ cost_usd: usd(this.micros), budget_usd, unpriced_models: this.unpricedModels.length });
    if (!final.bound) return;
    this.usage = {
      ...this.usage,
      source: "bound",
      charges: chargedTo(this.usage.charges, micros(final.usd), dayMs, nowMs),
    };
    this.unpricedModels = [];
  }
}
