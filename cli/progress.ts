const QUIET_MS = 500;
const REDRAW_MS = 100;

/** Runs `work` with a status line on a terminal's stderr, once it has taken long enough to need one. */
export async function withProgress<T>(work: (progress: (doing: string) => void) => T | Promise<T>): Promise<T> {
  const { stderr } = process;
  let nextAt = performance.now() + QUIET_MS;
  let shown = false;
  try {
    return await work((doing) => {
      if (!stderr.isTTY || performance.now() < nextAt) return;
      nextAt = performance.now() + REDRAW_MS;
      shown = true;
      stderr.write(`\r\x1b[K${doing.replace(/\p{Cc}/gu, " ").slice(0, (stderr.columns || 80) - 1)}`);
    });
  } finally {
    if (shown) stderr.write("\r\x1b[K");
  }
}
