import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { CapChangedError, clearCaps, setCap } from "../../runtime/caps/limits/limits.ts";
import { ROOT } from "../support/cli.ts";
import { CODEX, HEALTH, home, NOW, REGISTRY, reading } from "./home.ts";

const statusIn = (library, env, ...slugs) =>
  spawnSync("bash", ["-c", '. "$0"; for slug; do spend_cap_status "$slug"; done', library, ...slugs], {
    env,
    encoding: "utf8",
  })
    .stdout.trim()
    .split("\n");
const LIBRARY = `${ROOT}/generated/sh/spend-cap.sh`;
const month = (used) => reading(null, null, { monthly_used_pct: used, monthly_reset_at: NOW + 900_000 });

test("a copy of the 0.1.0 shell gate still enforces the plain caps beside monthly and paced ones", () => {
  const { run, path, env } = home({
    [HEALTH]: { plain: reading(null, 90), paced: reading(null, 80), spent: reading(null, 90), month: month(95) },
  });
  for (const args of [
    ["plain", "7d", "10"],
    ["plain", "30d", "10"],
    ["paced", "7d", "10", "--pace"],
    ["spent", "7d", "10", "--pace"],
    ["month", "30d", "10"],
  ]) {
    expect(run("limits", "set", ...args).code).toBe(0);
  }
  writeFileSync(path("old.sh"), gunzipSync(readFileSync(new URL("spend-cap-0.1.0.sh.gz", import.meta.url))));
  const slugs = ["plain", "paced", "spent", "month"];
  expect(statusIn(path("old.sh"), env, ...slugs)).toEqual(["capped", "clear", "capped", "no-caps"]);
  expect(statusIn(LIBRARY, env, ...slugs)).toEqual(["capped", "capped", "capped", "capped"]);
});

test("an account whose only window is a spent month is not routed to", () => {
  const primary = { used_percent: 100, window_minutes: 43_200, resets_at: NOW + 900_000 };
  const command = `echo '${JSON.stringify({ rate_limits: { limit_id: "codex", primary, secondary: null } })}'`;
  const { run } = home({
    [REGISTRY]: { accounts: { go: { provider: "codex", refresh: { kind: "command", command } } } },
  });
  expect(JSON.parse(run("route").stdout)).toMatchObject({
    reason: "all-accounts-exhausted",
    resume_at: "2026-08-16T17:06:40Z",
  });
});

test("pacing is set with its cap, kept by a caller that does not mention it, and cleared with it", async () => {
  const { run, json, path } = home({ [HEALTH]: { a: reading(null, 80) } });
  expect(run("limits", "set", "a", "7d", "10", "--pace").stdout).toBe(
    "a: 7d stop at 10% left, paced (now: 20% remaining); capped\n",
  );
  // Six sevenths of 90% are out, and the last comes a day before the reset.
  expect(JSON.parse(run("status", "a", "--json").stdout)).toMatchObject({
    kill: true,
    reset_at: "2026-08-07T07:06:40Z",
  });
  await setCap(path("caps"), { account: "a", window: "7d" }, 5);
  expect(json(CODEX)).toMatchObject({ account_caps: { a: { "7d": 5 } }, paced_caps: { a: ["7d"] } });
  expect(run("limits", "set", "a", "7d", "10")).toMatchObject({
    stdout: expect.stringContaining("clear"),
    stderr: expect.stringContaining("no longer paced"),
  });
  run("limits", "set", "a", "30d", "10", "--pace");
  run("limits", "clear", "a");
  expect(json(CODEX)).toEqual({ version: "routing/v2", account_caps: {}, monthly_caps: {}, paced_caps: {} });
});

test("a change that expects an old cap is refused once the cap is another", async () => {
  const { path, json } = home({ [CODEX]: { account_caps: { a: { "7d": 30 } } } });
  const target = (expected) => ({ account: "a", window: "7d", expected });
  await expect(setCap(path("caps"), target(10), 10)).rejects.toMatchObject({ current: 30 });
  await expect(clearCaps(path("caps"), target(null))).rejects.toThrow(CapChangedError);
  expect(json(CODEX).account_caps).toEqual({ a: { "7d": 30 } });
  await setCap(path("caps"), target(30), 20);
  expect(await clearCaps(path("caps"), target(20))).toBe(true);
  await expect(clearCaps(path("caps"), target(20))).rejects.toMatchObject({ current: null });
});

describe("one account's faulty entry", () => {
  const faulty = (field, entry) => {
    const rules = { account_caps: { good: { "7d": 10 } } };
    return home({
      [CODEX]: { ...rules, [field]: { ...rules[field], bad: entry } },
      [HEALTH]: { good: reading(1, 95), bad: reading(1, 95) },
    });
  };
  const FAULTS = [
    ["account_caps", { "7d": 0 }],
    ["account_caps", { "7d": null }],
    ["account_caps", { "7D": 10 }],
    ["account_caps", 10],
    ["monthly_caps", { "30d": "10" }],
    ["paced_caps", ["week"]],
    ["paced_caps", { "7d": true }],
  ];

  test.each(FAULTS)("in %s, %j, leaves the others capped, and limits set repairs it", (field, entry) => {
    const { run, env } = faulty(field, entry);
    expect(statusIn(LIBRARY, env, "good", "bad", "other")).toEqual(["capped", "unreadable", "no-caps"]);
    expect(run("limits", "set", "bad", "7d", "10")).toMatchObject({
      stdout: expect.stringMatching(/capped\n$/),
      stderr: expect.stringContaining(`no valid cap: ${field}.bad`),
    });
  });

  test("stops routing, but not a change to another account, which leaves it as it is", () => {
    const { run, json } = faulty("account_caps", { "7d": 0 });
    expect(JSON.parse(run("status", "--json").stdout)).toMatchObject([{ status: "capped" }, { status: "unreadable" }]);
    expect(run("route")).toMatchObject({ code: 2, stderr: expect.stringContaining("account_caps.bad.7d must be") });
    expect(run("limits", "set", "good", "7d", "20").code).toBe(0);
    expect(json(CODEX).account_caps).toEqual({ good: { "7d": 20 }, bad: { "7d": 0 } });
  });

  test.each([[[]], [["7d"]], [["week"]]])("is removed by limits clear bad %j", (window) => {
    const { run, json } = faulty("account_caps", { week: 10, "7d": 0 });
    expect(run("limits", "clear", "bad", ...window)).toMatchObject({ code: 0, stdout: "bad: no caps\n" });
    expect(json(CODEX).account_caps).toEqual({ good: { "7d": 10 } });
  });
});
