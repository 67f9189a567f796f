import { addTo, beyond, type Counts, noCounts, plus, size } from "../meter/usage.ts";

const MAX_SERIES = 16;

/** One running total. */
interface Series {
  /** The size of its first request. */
  readonly first: number;
  readonly total: Counts;
}

/**
 * Adds up the running totals in a rollout. There can be several, as Codex starts again from zero when the context is
 * full and each bucket of an account may keep its own, and a line can repeat an old total or arrive late. A line goes on
 * from the total that its latest request was added to, so a fall is a new start only if nothing came before that request.
 */
export class RunningTotals {
  private series: Series[] = [];
  private previous: { readonly bucket: unknown; readonly last: number | undefined } | undefined;
  private restarted = false;
  private branched = false;
  /** Everything that the lines so far add up to. */
  sum = noCounts();

  /** The rollout is read again from its start, or goes on in a new file. */
  restart(): void {
    this.restarted = true;
  }

  /** The thread goes on in a new rollout, from some earlier point of its history. */
  branch(): void {
    this.branched = true;
  }

  see(total: Counts, last: Counts | undefined, bucket: unknown): void {
    const [reached, request] = [size(total), last && size(last)];
    if (this.restarted) {
      // A first request has nothing before it; any other total goes on from where the old file ended.
      this.sum = request === undefined || request === reached ? noCounts() : this.with(noCounts());
      [this.series, this.restarted] = [[], false];
    }
    if (this.branched) this.series = [{ first: 0, total: beyond(total, last ?? noCounts()) }];
    this.branched = false;
    if (reached === 0) this.series = [];
    const { series, previous } = this;
    if (reached === 0 || series.some((one) => size(one.total) === reached)) return;
    let at = series.findLastIndex((one) => size(one.total) + (request ?? 0) === reached);
    if (at < 0 && request === reached) {
      if (series.some(({ first }) => first === reached)) return;
    } else if (at < 0) {
      if (series.some((one) => size(one.total) > reached)) return;
      at = series.length - 1;
    }
    const retold = at !== series.length - 1 && previous?.last === request && previous?.bucket !== bucket;
    const [from] = at < 0 ? [] : series.splice(at, 1);
    if (!retold) addTo(this.sum, from ? beyond(total, from.total) : total);
    if (series.push({ first: from?.first ?? reached, total }) > MAX_SERIES) series.shift();
    this.previous = { bucket, last: request };
  }

  /** The sum, were the latest running total to stand at `total`. */
  with(total: Counts): Counts {
    return plus(beyond(this.sum, this.series.at(-1)?.total ?? noCounts()), total);
  }
}
