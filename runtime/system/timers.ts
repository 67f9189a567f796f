/** Timers stand still while a laptop sleeps, and overflow past 24 days, so long waits look at the clock this often. */
export const SLICE_MS = 60_000;

/** Calls back once the wall clock has moved on by `delayMs`. Returns the function that cancels. */
export function after(delayMs: number, callback: () => void): () => void {
  const due = Date.now() + delayMs;
  let timer: NodeJS.Timeout;
  const wait = (leftMs: number): void => {
    timer = setTimeout(
      () => (leftMs > SLICE_MS ? wait(due - Date.now()) : callback()),
      Math.max(0, Math.min(leftMs, SLICE_MS)),
    );
  };
  wait(delayMs);
  return () => clearTimeout(timer);
}
