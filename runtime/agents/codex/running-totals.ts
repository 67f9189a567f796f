import { addTo, beyond, type Counts, noCounts, plus, size } from "../meter/usage.ts";

const MAX_SERIES = 16;

/** One running total. */
interface Series {
  /** The size of its first request. */
  readonly first: number;
  total: Counts;
}

/**
 * Adds up the running totals in a rollout. There can be several, as Codex starts again from zero when the context is
 * full and each bucket of an account may keep its own, and a line can repeat an old total or arrive late. A line goes on
 * from the total that its latest request was added to, so a fall is a new start only if nothing came before that request.
 */
export class RunningTotals {
  /** The one that grew last is at the end. */
  private series: Series[] = [];
  /** Of the last line that was counted. */
  private bucket: unknown;
  private request: number | undefined;
  private next: "restart" | "branch" | undefined;
  /** Everything that the lines so far add up to. */
  sum = noCounts();

  /** The rollout is read again from its start, or goes on in a file that has replaced it. */
  restart(): void {
    this.next = "restart";
  }

  /** The thread goes on in a new rollout, from some earlier point of its history. */
  branch(): void {
    this.next = "branch";
  }

  see(total: Counts, last: Counts | undefined, bucket: unknown): void {
    if (this.next) this.beginFile(total, last);
    const reached = size(total);
    const request = last && size(last);
    const latest = this.series[this.series.length - 1];
    const goesOn = latest !== undefined && size(latest.total) + (request ?? 0) === reached;
    const series = goesOn ? latest : this.switchTo(reached, request);
    if (!series) return;
    const retold = series !== latest && request === this.request && bucket !== this.bucket;
    if (!retold) addTo(this.sum, beyond(total, series.total));
    series.total = total;
    this.bucket = bucket;
    this.request = request;
  }

  /** The sum, were the latest running total to stand at `total`. */
  with(total: Counts): Counts {
    return plus(beyond(this.sum, this.series.at(-1)?.total ?? noCounts()), total);
  }

  private beginFile(total: Counts, last: Counts | undefined): void {
    if (this.next === "branch") this.series = [{ first: 0, total: beyond(total, last ?? noCounts()) }];
    else {
      // A first request has nothing before it; any other total goes on from where the old file ended.
      this.sum = !last || size(last) === size(total) ? noCounts() : this.with(noCounts());
      this.series = [];
    }
    this.next = undefined;
  }

  /** The series of a line that does not simply go on from the latest. None if the line tells nothing new. */
  private switchTo(reached: number, request: number | undefined): Series | undefined {
    const all = this.series;
    if (reached === 0) this.series = [];
    if (reached === 0 || all.some(({ total }) => size(total) === reached)) return undefined;
    let series = all.findLast(({ total }) => size(total) + (request ?? 0) === reached);
    if (!series && request === reached) {
      if (all.some(({ first }) => first === reached)) return undefined;
    } else if (!series) {
      if (all.some(({ total }) => size(total) > reached)) return undefined;
      series = all.at(-1);
    }
    series ??= { first: reached, total: noCounts() };
    this.series = [...all.filter((other) => other !== series), series].slice(-MAX_SERIES);
    return series;
  }
}
