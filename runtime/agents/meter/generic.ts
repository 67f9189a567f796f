import type Big from "big.js";
import type { JsonObject } from "../../system/store/object.ts";
import type { Run, Source } from "./source.ts";
import { ByModel, type Counts, countOf, largest, noCounts, type Spend, textOf, usdOf } from "./usage.ts";

/** A call can be told again, with larger counts, until this many others have followed it. */
const OPEN_CALLS = 256;

interface Call {
  readonly model: string;
  readonly counts: Counts;
  readonly usd: Big | null;
}

/** The `{"type":"usage"}` line that any agent can print. See docs/meter.md. */
export class GenericSource implements Source {
  private readonly run: Run;
  private readonly open = new Map<unknown, Call>();
  private readonly closed = new Sums();

  constructor(run: Run) {
    this.run = run;
  }

  event(line: JsonObject): void {
    if (line.type !== "usage") return;
    const id = typeof line.id === "number" ? line.id : textOf(line.id)?.slice(0, 200);
    const known = this.open.get(id);
    const usd = typeof line.cost_usd === "number" && line.cost_usd >= 0 ? usdOf(line.cost_usd) : null;
    const call = {
      model: textOf(line.model) ?? known?.model ?? this.run.model,
      usd: usd && !known?.usd?.gt(usd) ? usd : (known?.usd ?? null),
      counts: largest(known?.counts ?? noCounts(), {
        ...noCounts(),
        input: countOf(line.input_tokens),
        output: countOf(line.output_tokens),
        cacheWrite: countOf(line.cache_write_tokens),
        cacheRead: countOf(line.cache_read_tokens),
      }),
    };
    if (id === undefined) this.closed.add(call);
    else this.open.set(id, call);
    for (const [oldest, settled] of this.open) {
      if (this.open.size <= OPEN_CALLS) break;
      this.closed.add(settled);
      this.open.delete(oldest);
    }
    this.run.changed();
    this.run.marks.success();
  }

  spends(): Spend[] {
    const open = new Sums();
    for (const call of this.open.values()) open.add(call);
    return [...this.closed.spends(), ...open.spends()];
  }
}

class Sums {
  private readonly recorded = new ByModel();
  private readonly unrecorded = new ByModel();
  private recordedUsd: Big | null = null;

  add({ model, counts, usd }: Call): void {
    (usd ? this.recorded : this.unrecorded).add(model, counts);
    if (usd) this.recordedUsd = usd.plus(this.recordedUsd ?? 0);
  }

  spends(): Spend[] {
    return [
      { models: this.recorded, recordedUsd: this.recordedUsd },
      { models: this.unrecorded, recordedUsd: null },
    ];
  }
}
