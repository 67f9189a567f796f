import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { createMeter } from "../../runtime/agents/meter/meter.ts";

const price = (inputPerMtok, outputPerMtok, more = {}) => ({
  inputPerMtok,
  outputPerMtok,
  cacheWritePerMtok: null,
  cacheWrite1hPerMtok: null,
  cacheReadPerMtok: null,
  ...more,
});

export const PRICES = new Map([
  ["sonnet", price(3, 15, { cacheWritePerMtok: 3.75, cacheWrite1hPerMtok: 6, cacheReadPerMtok: 0.3 })],
  ["gpt", price(1, 10)],
]);

export const LONG_AGO = "2026-01-01T00:00:00.000Z";
export const now = () => new Date().toISOString();
export const jsonl = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

export function append(path, ...lines) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, jsonl(...lines));
}

/** A meter for a run whose home and working folder are `home`, with all that it reports. */
export function startMeter(home, options = {}) {
  const [reports, marks, turns] = [[], [], []];
  const meter = createMeter({
    cwd: home,
    env: { HOME: home },
    startedAtMs: Date.now(),
    prices: PRICES,
    memoryFolder: join(home, "memory"),
    onUsage: (totals) => reports.push(totals),
    onMark: (mark) => marks.push(mark.kind === "error" && mark.retrying ? "retry" : (mark.class ?? mark.kind)),
    onTurn: (inProgress) => turns.push(inProgress),
    ...options,
  });
  onTestFinished(() => meter.close());
  return {
    meter,
    marks,
    turns,
    print: (...lines) => meter.write(Buffer.from(jsonl(...lines))),
    /** What has been reported so far, without being asked. */
    output: () => reports.at(-1)?.tokens.output ?? 0,
    cost: () => reports.at(-1)?.costUsd.toString(),
    async end() {
      await meter.close();
      const totals = meter.totals();
      return {
        ...totals.tokens,
        usd: totals.costUsd.toFixed(),
        source: totals.costSource,
        unpriced: totals.unpricedModels,
      };
    },
  };
}
