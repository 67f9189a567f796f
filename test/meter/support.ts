import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { loadClassifier } from "../../runtime/agents/classify/load.ts";
import { agentNamed } from "../../runtime/agents/index.ts";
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

// Once it is loaded, a mark comes with its line.
await loadClassifier();

export const EXIT = { code: 0, stdoutTail: "", stderrTail: "", whole: true };
export const LONG_AGO = "2026-01-01T00:00:00.000Z";
export const now = () => new Date().toISOString();
export const jsonl = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

export function append(path, ...lines) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, jsonl(...lines));
}

/** A meter for a run whose home and working folder are `home`, with all that it reports. */
export async function startMeter(home, { agent, ...options } = {}) {
  const [reports, marks, turns, sightings, notices] = [[], [], [], [], []];
  const meter = await createMeter({
    agent: agentNamed(agent),
    cwd: home,
    env: { HOME: home },
    startedAtMs: Date.now(),
    prices: PRICES,
    memoryFolder: join(home, "memory"),
    onUsage: (totals) => reports.push(totals),
    onMark: (mark) => marks.push(mark.kind === "error" && mark.retrying ? "retry" : (mark.class ?? mark.kind)),
    onTurn: (inProgress) => turns.push(inProgress),
    onSighting: (sighting) => sightings.push(sighting),
    onUnreported: () => notices.push("unreported"),
    onConversation: (id) => notices.push(id),
    ...options,
  });
  onTestFinished(() => meter.close(EXIT));
  return {
    meter,
    marks,
    turns,
    sightings,
    notices,
    /** The 7d share of each reading. */
    shares: () => sightings.map(({ windows }) => windows.get("7d").used_pct),
    failure: (exit) => meter.close({ ...EXIT, ...exit }),
    print: (...lines) => meter.write(Buffer.from(jsonl(...lines))),
    /** What has been reported so far, without being asked. */
    output: () => reports.at(-1)?.tokens.output ?? 0,
    cost: () => reports.at(-1)?.costUsd.toString(),
    async end() {
      await meter.close(EXIT);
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
