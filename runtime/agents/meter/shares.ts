import type { SeenWindow, Sighting } from "../sightings.ts";

/** Far longer than an agent takes from the end of a response to reporting its share. */
const REPORTING_MS = 500;

/** Passes on the shares of its account's windows that a job reports, and finds out an agent that reports none. */
export class Shares {
  private readonly onSighting: (sighting: Sighting) => void;
  private onUnreported: (() => void) | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly latest = new Map<string, SeenWindow>();

  constructor(onSighting: (sighting: Sighting) => void, onUnreported: () => void) {
    this.onSighting = onSighting;
    this.onUnreported = onUnreported;
  }

  see(sighting: Sighting): void {
    this.onUnreported = undefined;
    if (sighting.source === "timed") for (const [key, window] of sighting.windows) this.latest.set(key, window);
    this.onSighting(sighting);
  }

  /** A response has come from an agent that reports a share only when it moves. `at` is in epoch seconds. */
  confirm(at: number | undefined): void {
    // A window that has reset since is about to be reported anew.
    const current = [...this.latest].filter(
      ([, { reset_at }]) => reset_at === null || reset_at > (at ?? Date.now() / 1000),
    );
    if (current.length > 0) this.onSighting({ source: "timed", ...(at && { at }), windows: new Map(current) });
  }

  /** A response has just ended, and its share is about to follow if it has one. */
  awaitShare(): void {
    // Output that came while this process was busy is read before the next immediate.
    if (this.onUnreported) this.timer ??= setTimeout(setImmediate, REPORTING_MS, () => this.responded()).unref();
  }

  close(): void {
    clearTimeout(this.timer);
    this.onUnreported = undefined;
  }

  /** A response is over, so any share that came with it has been seen. */
  responded(): void {
    const { onUnreported } = this;
    this.onUnreported = undefined;
    onUnreported?.();
  }
}
