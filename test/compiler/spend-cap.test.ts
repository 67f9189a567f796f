import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import {
  breached,
  cappedWindows,
  capResetAt,
  describeCaps,
  InputError,
  spendCapGate,
  spendCapStatus,
} from "../../generated/ts/spend-cap.node.ts";
import { stage } from "../../generator/run/agreement.ts";
import { parseResetAt } from "../../runtime/agents/classify/instant.ts";
import { ROOT, scratch } from "../support/cli.ts";

const golden = readFileSync(join(ROOT, "test/golden/spend-cap.jsonl"), "utf8")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => JSON.parse(line));
const NOW = 1786000100;
const files = (used: number) => ({
  "routing_rules.json": { account_caps: { zync2: { "7d": 10 } } },
  "health_cache.json": { zync2: { secondary_used_pct: used, secondary_reset_at: 1786365653, checked_at: NOW } },
});

test("inversion: with a 7d cap of 10, 88 used is clear, 90 is capped and 10 is clear", () => {
  expect([88, 90, 10].map((used) => spendCapStatus("zync2", scratch(files(used)), NOW).status)).toEqual([
    "clear",
    "capped",
    "clear",
  ]);
  expect([88, 90, 10].map((used) => cappedWindows({ secondary_used_pct: used }, { "7d": 10 }))).toEqual([
    [],
    ["7d"],
    [],
  ]);
});

describe("golden", () => {
  test.each(golden)("$id", (fixture) => {
    const { folder, now } = stage(fixture, scratch());
    const answer = (fixture.entry === "spend_cap_gate" ? spendCapGate : spendCapStatus)(
      fixture.arguments[0],
      folder,
      now,
    );
    expect({ answer }).toMatchObject({ answer: fixture.expect });
  });
});

test("the folder and the clock are read from the environment on every call", ({ onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("SPEND_CAP_DIR", scratch(files(90))).stubEnv("SPEND_CAP_NOW", String(NOW));
  expect(spendCapStatus("zync2").resetAt).toBe("2026-08-10T12:40:53Z");
  vi.stubEnv("SPEND_CAP_NOW", String(NOW + 901));
  expect(spendCapStatus("zync2").status).toBe("stale");
  vi.stubEnv("SPEND_CAP_NOW", "soon");
  expect(() => spendCapStatus("zync2")).toThrow("SPEND_CAP_NOW must be a number");
});

test("a folder or a pipe in a file's place is unreadable, and hangs nothing", () => {
  const folder = scratch();
  mkdirSync(join(folder, "routing_rules.json"));
  expect(spendCapStatus("zync2", folder, NOW).warning).toContain("routing_rules.json: cannot be read");
  const other = scratch();
  execFileSync("mkfifo", [join(other, "claude_routing_rules.json")]);
  expect(spendCapStatus("zync2", other, NOW).status).toBe("unreadable");
});

test("every generated instant passes the real reset parser, cut down to its second", () => {
  fc.assert(
    fc.property(fc.double({ min: 0, max: 253402300799, noNaN: true }), (epoch) => {
      expect(parseResetAt(capResetAt({ secondary_reset_at: epoch }, ["7d"]) ?? "")).toBe(Math.floor(epoch) * 1000 + 0);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("the earliest known reset is given, of the windows that are asked about", () => {
  const snapshot = { primary_reset_at: 1786000000.9, secondary_reset_at: 1786365653 };
  expect(capResetAt(snapshot, ["7d", "5h"])).toBe("2026-08-06T07:06:40Z");
  expect(capResetAt(snapshot, new Set(["7d"]))).toBe("2026-08-10T12:40:53Z");
  expect(capResetAt({}, ["7d"])).toBe(null);
});

test("caps in a Map count, and NaN is an error", () => {
  expect(describeCaps({ secondary_used_pct: 92 }, new Map([["7d", 10]]))).toBe("capped(7d=8% left <= 10%)");
  for (const used_pct of [Number.NaN, Infinity, "ninety"])
    expect(() => breached({ used_pct, cap_pct: 10 })).toThrow(InputError);
});
