import Big from "big.js";
import { costSource } from "../../../generated/ts/run-budget.ts";
import { ByModel, type Counts, type Spend, size, type Tokens } from "./usage.ts";

/** US dollars per million tokens. */
export interface Price {
  readonly inputPerMtok: number;
  readonly outputPerMtok: number;
  readonly cacheWritePerMtok: number | null;
  readonly cacheWrite1hPerMtok: number | null;
  readonly cacheReadPerMtok: number | null;
}

/** All that a run has used so far. */
export interface Totals {
  readonly tokens: Tokens;
  readonly models: ReadonlyMap<string, Tokens>;
  readonly recordedUsd: Big | null;
  /** The price of the tokens that no recorded cost covers. */
  readonly pricedUsd: Big;
  /** Recorded and priced together. It can fall, when a recorded cost replaces a higher price. */
  readonly costUsd: Big;
  readonly costSource: ReturnType<typeof costSource>;
  /** Models with tokens that have neither a recorded cost nor a price. */
  readonly unpricedModels: readonly string[];
}

/** The key in `prices` for a model: its own name, or that without a release date or a mark such as "[1m]". */
export function priceKey(prices: ReadonlyMap<string, Price>, model: string): string | undefined {
  const unmarked = model.replace(/\[\w+\]$/, "");
  return [model, unmarked, unmarked.replace(/[-@]20\d\d-?\d\d-?\d\d$/, "")].find((name) => prices.has(name));
}

function priceOf(counts: Counts, price: Price): Big {
  const write = price.cacheWritePerMtok ?? price.inputPerMtok;
  const hourWrites = Math.min(counts.cacheWrite1h, counts.cacheWrite);
  return new Big(price.inputPerMtok)
    .times(counts.input)
    .plus(new Big(price.outputPerMtok).times(counts.output))
    .plus(new Big(write).times(counts.cacheWrite - hourWrites))
    .plus(new Big(price.cacheWrite1hPerMtok ?? write).times(hourWrites))
    .plus(new Big(price.cacheReadPerMtok ?? price.inputPerMtok).times(counts.cacheRead))
    .times("1e-6");
}

const tokensOf = ({ cacheWrite1h: _, ...tokens }: Counts): Tokens => tokens;

export function addUp(spends: readonly Spend[], prices: ReadonlyMap<string, Price>): Totals {
  const [all, uncovered] = [new ByModel(), new ByModel()];
  let recordedUsd: Big | null = null;
  for (const spend of spends) {
    all.addAll(spend.models);
    if (spend.recordedUsd) recordedUsd = spend.recordedUsd.plus(recordedUsd ?? 0);
    else uncovered.addAll(spend.models);
  }
  let pricedUsd = new Big(0);
  const unpricedModels: string[] = [];
  for (const [model, counts] of uncovered) {
    const price = prices.get(priceKey(prices, model) ?? model);
    if (price) pricedUsd = pricedUsd.plus(priceOf(counts, price));
    else unpricedModels.push(model);
  }
  const tokens = tokensOf(all.total());
  return {
    tokens,
    models: new Map([...all].map(([model, counts]) => [model, tokensOf(counts)])),
    recordedUsd,
    pricedUsd,
    costUsd: pricedUsd.plus(recordedUsd ?? 0),
    costSource: costSource({ recorded: recordedUsd !== null, priced: size(tokens) > 0 && unpricedModels.length === 0 }),
    unpricedModels,
  };
}
