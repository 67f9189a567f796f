import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { appendHistory, readHistory } from "../../runtime/caps/readings/history.ts";
import { scratch } from "../support/cli.ts";

afterEach(() => vi.unstubAllEnvs());

test("a month of readings stays small, and still covers the whole month", async () => {
  const state = scratch();
  vi.stubEnv("XDG_STATE_HOME", state);
  const end = 30 * 86_400;
  for (let at = 0; at <= end; at += 120) await appendHistory("/caps", "../a", { used: at / 1e5, note: "text" }, at);
  const folder = join(state, "policygen/history");
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).size < 512 << 10)).toEqual([true]);
  const samples = readHistory("/caps", "../a", end);
  expect(samples.at(-1)).toEqual({ v: 1, at: end, reading: { used: end / 1e5 } });
  expect(samples[0].at).toBeLessThan(86_400);
  expect(readHistory("/other", "../a", end)).toEqual([]);
});
