import { spawnSync } from "node:child_process";
import { readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { spendCapStatus } from "../../generated/ts/spend-cap.node.ts";
import { sightingOf } from "../../runtime/agents/sightings.ts";
import { recordSightings } from "../../runtime/caps/readings/record.ts";
import { CLI, scratch } from "../support/cli.ts";
import { until } from "../support/processes.ts";
import { APP_SERVER, appServerLimits, CAP, event, iso, nowS, RESET, weekly, world } from "./world.ts";

const NOW = nowS();
const window = (used, resets_at = RESET) => ({ used_percentage: used, resets_at });
const statusLine = (seven_day, five_hour?) => ({
  model: { display_name: "Opus" },
  rate_limits: { five_hour, seven_day },
});
const rollout = (at, used_percent, more = {}) => ({
  timestamp: iso(at),
  type: "event_msg",
  payload: {
    type: "token_count",
    info: null,
    rate_limits: {
      limit_id: "codex",
      primary: { used_percent, window_minutes: 10080, resets_at: RESET },
      secondary: null,
      ...more,
    },
  },
});
const seen = (message) => Object.fromEntries(sightingOf(message, "recorded")?.windows ?? []);
const week = (used_pct, reset_at = RESET) => ({ "7d": { used_pct, reset_at } });

/** Claude Code's event with only its leading window, as older builds send it. */
const leading = (utilization, more) => ({
  type: "rate_limit_event",
  rate_limit_info: { status: "allowed_warning", rateLimitType: "seven_day", utilization, resetsAt: RESET, ...more },
});

describe("formats", () => {
  test.each([
    ["a status line with float noise", statusLine(window(14.000000000000002)), week(14)],
    ["a status line before the first response", { model: {} }, {}],
    ["a share from 0 to 1", JSON.parse(event(0.29)), week(29)],
    ["a reset in milliseconds", leading(0.5, { resetsAt: RESET * 1000 }), week(50)],
    ["an allowed event with no share", leading(undefined, { status: "allowed", overageStatus: "rejected" }), {}],
    ["a rejection with no share", leading(undefined, { status: "rejected" }), week(100)],
    ["a model's own rejection", leading(1, { status: "rejected", rateLimitType: "seven_day_opus" }), {}],
    [
      "unified windows",
      {
        rate_limit_info: {
          status: "allowed",
          unifiedWindows: { five_hour: { utilization: 1, resetsAt: 5 }, seven_day: { utilization: 0.49 } },
        },
      },
      { "5h": { used_pct: 100, reset_at: 5 }, ...week(49, null) },
    ],
    ["a Codex primary of 10,080 minutes", rollout(NOW, 76), week(76)],
    ["a window of another length", rollout(NOW, 0, { primary: { used_percent: 5, window_minutes: 1440 } }), {}],
    [
      "a month",
      rollout(NOW, 0, { primary: { used_percent: 5, window_minutes: 43800 } }),
      { "30d": { used_pct: 5, reset_at: null } },
    ],
    [
      "a relative reset",
      rollout(1000, 0, { primary: { used_percent: 5, window_minutes: 10079, resets_in_seconds: 50 } }),
      week(5, 1050),
    ],
    [
      "the app server's main bucket among others",
      {
        rateLimits: { limitId: "codex_bengalfox", primary: { usedPercent: 0, windowDurationMins: 10080 } },
        rateLimitsByLimitId: { codex: { primary: { usedPercent: 76, windowDurationMins: 10080 } } },
      },
      week(76, null),
    ],
    ["a negative share", statusLine(window(-1)), {}],
    ["an event quoted by a tool", { type: "user", message: { content: event(1) } }, {}],
  ])("%s", (_, message, expected) => expect(seen(message)).toEqual(expected));

  test("no JSON makes the reader throw, or yields a value that the policy refuses", async () => {
    const keys =
      "rate_limits rate_limit_info unifiedWindows seven_day used_percentage resets_at utilization status rateLimitType payload primary used_percent window_minutes timestamp rateLimits secondary_used_pct secondary_reset_at checked_at __proto__";
    const leaf = fc.oneof(
      fc.double(),
      fc.constantFrom(null, 300, 10080, 0.5, "rejected", "seven_day", "2030-01-01", []),
      fc.string(),
    );
    const { object } = fc.letrec((tie) => ({
      object: fc.dictionary(fc.constantFrom(...keys.split(" ")), fc.oneof({ maxDepth: 3 }, leaf, tie("object")), {
        maxKeys: 8,
      }),
    }));
    const w = world({ rules: CAP, health: { a: weekly(1) } });
    const property = fc.asyncProperty(object, async (message) => {
      const sighting = sightingOf(JSON.parse(JSON.stringify(message)), "refresh");
      if (sighting) await recordSightings(w.caps, "a", [sighting]);
      expect(spendCapStatus("a", w.caps).warning ?? "").not.toContain("must be");
    });
    await fc.assert(property, { seed: 4, numRuns: 400 });
  });
});

beforeEach(() => void vi.stubEnv("XDG_STATE_HOME", scratch()));
afterEach(() => void vi.unstubAllEnvs());

describe("merging", () => {
  /** Records each message at its time, and gives the entry. */
  async function entryAfter(w, ...steps) {
    for (const [at, message, channel = "recorded", beganAt] of steps) {
      vi.stubEnv("SPEND_CAP_NOW", String(at));
      await recordSightings(
        w.caps,
        "a",
        [sightingOf(message, channel) ?? []].flat().map((sighting) => ({ ...sighting, beganAt })),
      );
    }
    return w.health().a;
  }
  const BOTH = { account_caps: { a: { "5h": 10, "7d": 10 } } };
  const both = (five, seven) => weekly(seven, { primary_used_pct: five, primary_reset_at: NOW + 100, checked_at: NOW });

  test.each([
    ["an idle session's 35% with the same reset stays 80", statusLine(window(35))],
    ["an unchanged repeat does not advance checked_at", statusLine(window(80))],
    ["a value from an earlier window is dropped", statusLine(window(99, RESET - 9))],
    ["a value whose reset is past is dropped", statusLine(window(99, NOW))],
    ["a replayed stream-json log does not lower it", JSON.parse(event(0.1))],
    ["an older rollout event does not replace it", rollout(NOW - 5, 99)],
    ["an event from the future is dropped", rollout(NOW + 5000, 1)],
  ])("after a status line at 80, %s", async (_, message) => {
    const entry = await entryAfter(world(), [NOW, statusLine(window(80))], [NOW + 60, message]);
    expect(entry).toEqual(weekly(80, { checked_at: NOW }));
  });

  test("the main bucket at 76% and then a model's bucket at 0% stays 76", async () => {
    const steps = [
      rollout(NOW - 9, 76),
      rollout(NOW - 8, 0, { limit_id: "codex_bengalfox" }),
      rollout(NOW - 7, 0, { limit_id: "premium", primary: null }),
    ];
    expect(await entryAfter(world(), ...steps.map((step) => [NOW, step]))).toEqual(weekly(76, { checked_at: NOW - 9 }));
  });

  test.each(["job", "refresh"])(
    "a %s that began later may lower a value, and renews an unchanged one",
    async (channel) => {
      const w = world({ health: { a: weekly(80, { checked_at: NOW }) } });
      const lower = JSON.parse(event(0.35));
      expect(await entryAfter(w, [NOW + 2, lower, channel, NOW + 1], [NOW + 9, lower, channel, NOW + 3])).toEqual(
        weekly(35, { checked_at: NOW + 9 }),
      );
    },
  );

  test.each(["job", "refresh"])("a %s that began earlier may raise a value, but not lower it", async (channel) => {
    const w = world({ health: { a: weekly(80, { checked_at: NOW }) } });
    const says = (used) => entryAfter(w, [NOW + 2, JSON.parse(event(used)), channel, NOW - 1]);
    expect(await says(0.35)).toEqual(weekly(80, { checked_at: NOW }));
    expect(await says(0.81)).toEqual(weekly(81, { checked_at: NOW + 2 }));
  });

  test("an omitted window stays, and checked_at advances only on a breach or full cover", async () => {
    const w = world({ rules: BOTH, health: { a: both(20, 50) } });
    expect(await entryAfter(w, [NOW + 10, rollout(NOW + 10, 60)])).toMatchObject(both(20, 60));
    expect(await entryAfter(w, [NOW + 11, rollout(NOW + 5, 55)])).toMatchObject(both(20, 60));
    const covering = statusLine(window(60), window(21, NOW + 100));
    expect(await entryAfter(w, [NOW + 20, covering])).toEqual({ ...both(21, 60), checked_at: NOW + 20 });
    expect(await entryAfter(w, [NOW + 30, statusLine(window(90))])).toEqual({ ...both(21, 90), checked_at: NOW + 30 });
  });

  test("a window that a refresh no longer lists is dropped once it has reset, so it holds nothing for ever", async () => {
    const w = world({ rules: BOTH, health: { a: both(95, 50) } });
    expect(await entryAfter(w, [NOW + 10, { secondary_used_pct: 51 }, "refresh"])).toMatchObject(both(95, 51));
    expect(await entryAfter(w, [NOW + 200, { secondary_used_pct: 52 }, "refresh"])).toEqual(
      weekly(52, { checked_at: NOW + 200 }),
    );
  });

  test("such a window with no known reset is dropped one length after it was read", async () => {
    const w = world({ rules: BOTH, health: { a: { ...both(95, 50), primary_reset_at: null } } });
    const refreshAt = (at) => entryAfter(w, [at, { secondary_used_pct: 51 }, "refresh"]);
    expect(await refreshAt(NOW + 17_999)).toMatchObject({ primary_used_pct: 95, checked_at: NOW });
    expect(await refreshAt(NOW + 18_000)).toEqual(weekly(51, { checked_at: NOW + 18_000 }));
  });

  test("other fields survive, and undated entries keep the file's old time", async () => {
    const w = world({
      health: { a: { secondary_used_pct: -4, plan: "max" }, b: { secondary_used_pct: 1 }, note: "x" },
    });
    utimesSync(join(w.caps, "health_cache.json"), 1000, 1000);
    await entryAfter(w, [NOW, statusLine(window(80))]);
    const a = weekly(80, { checked_at: NOW, plan: "max" });
    expect(w.health()).toEqual({ a, b: { secondary_used_pct: 1, checked_at: 1000 }, note: "x" });
  });

  test("a stored time from a wrong clock does not keep readings out", async () => {
    const w = world({ health: { a: weekly(80, { checked_at: NOW + 99_999 }) } });
    expect(await entryAfter(w, [NOW, rollout(NOW, 5)])).toEqual(weekly(5, { checked_at: NOW }));
  });

  test("status lines in any order leave the highest", async () => {
    const property = fc.asyncProperty(fc.array(fc.nat(120), { minLength: 1, maxLength: 6 }), async (shares) => {
      const entry = await entryAfter(world(), ...shares.map((used, step) => [NOW + step, statusLine(window(used))]));
      expect(entry).toEqual(weekly(Math.max(...shares), { checked_at: NOW + shares.indexOf(Math.max(...shares)) }));
    });
    await fc.assert(property, { seed: 4, numRuns: 25 });
  });
});

describe("usage record", () => {
  const RECORD = ["usage", "record", "--account", "a"];

  test("takes a status line as it is saved on Windows, and prints a useful one", () => {
    const input = `\uFEFF${JSON.stringify(statusLine(window(88), window(42.5)), null, 2).replaceAll("\n", "\r\n")}`;
    const stdout = "Opus · a · 5h 42% used · 7d 88% used (stop at 10% left)\n";
    expect(world({ claudeRules: CAP }).cli(RECORD, input)).toEqual({ code: 0, stdout, stderr: "" });
  });

  test("wraps the user's own line, even when there is nothing to record", () => {
    const w = world();
    const input = JSON.stringify(statusLine(window(7)));
    expect(w.cli([...RECORD, "--wrap", "printf 'mine '; cat"], input)).toMatchObject({
      code: 0,
      stdout: `mine ${input}`,
    });
    expect(w.health().a.secondary_used_pct).toBe(7);
    expect(w.cli([...RECORD, "--wrap", "echo mine"], "oops")).toMatchObject({ code: 0, stdout: "mine\n" });
    expect(w.cli(RECORD, "oops")).toMatchObject({ code: 2, stderr: expect.stringContaining("holds no JSON object") });
  });

  test("records a live stream as it comes", async () => {
    const w = world();
    const record = w.start(RECORD, null);
    record.child.stdin.write(`prose\n${event(0.5)}\n`);
    await until(() => w.health().a.secondary_used_pct === 50);
    record.child.stdin.end(event(0.6));
    expect((await record.ended).stdout).toBe("a · 7d 60% used\n");
  });

  test("a rollout leaves each window's highest value, whatever follows it", () => {
    const w = world();
    const fiveHour = { primary: { used_percent: 7, window_minutes: 300 } };
    const log = [
      rollout(NOW - 9, 0, fiveHour),
      rollout(NOW - 8, 70),
      rollout(NOW - 7, 60),
      rollout(NOW + 9999, 1),
      rollout(NOW - 99, 5),
    ];
    expect(w.cli(RECORD, log.map((line) => JSON.stringify(line)).join("\n")).stdout).toBe(
      "a · 5h 7% used · 7d 70% used\n",
    );
  });

  test.each([
    [NOW - 99, 80],
    [NOW - 20, 60],
  ])("a rollout lowers a value only if its job began later", (began, used) => {
    const w = world({ health: { a: weekly(80, { checked_at: NOW - 50 }) } });
    const log = [{ timestamp: iso(began), type: "session_meta" }, rollout(NOW - 5, 60)];
    expect(w.cli(RECORD, log.map((line) => JSON.stringify(line)).join("\n")).stdout).toBe(`a · 7d ${used}% used\n`);
  });

  test.each([
    ["make it fresh", {}, "85% used (stop at 10% left) · stale"],
    ["replace a newer reading", { a: weekly(3) }, "3% used (stop at 10% left)"],
  ])("replaying a saved log does not %s", (_, health, shown) => {
    const w = world({ rules: CAP, health });
    writeFileSync(join(w.cwd, "log"), `${event(0.85)}\n`);
    utimesSync(join(w.cwd, "log"), NOW - 5000, NOW - 5000);
    const { stdout } = spawnSync("sh", ["-c", '"$@" < log', "sh", process.execPath, CLI, ...RECORD], {
      cwd: w.cwd,
      env: w.env,
    });
    expect(String(stdout)).toBe(`a · 7d ${shown}\n`);
  });

  test("fifty concurrent writers lose no update", async () => {
    const w = world();
    const slugs = ["__proto__", "constructor", ...Array.from({ length: 48 }, (_, n) => `s${n}`)];
    await Promise.all(slugs.map((slug, n) => w.start(["usage", "record", "--account", slug], event(n / 100)).ended));
    const health = w.health();
    expect(slugs.map((slug) => Object.getOwnPropertyDescriptor(health, slug)?.value.secondary_used_pct)).toEqual(
      slugs.map((_, n) => n),
    );
  });

  test("a broken cache is set aside, and a broken rules file is left alone", () => {
    const w = world({ health: '{"a": {"sec', rules: "{" });
    expect(w.cli(RECORD, event(0.5))).toMatchObject({ code: 0, stdout: "a · 7d 50% used · rules file broken\n" });
    const kept = ["health_cache.json.broken", "routing_rules.json"].map((name) =>
      readFileSync(join(w.caps, name), "utf8"),
    );
    expect(kept).toEqual(['{"a": {"sec', "{"]);
    expect(statSync(join(w.caps, "health_cache.json.broken")).mode & 0o777).toBe(0o600);
  });
});

describe("usage refresh", () => {
  test("asks the app server of each account's own folder, and each operator's command", () => {
    const [good, bad] = [appServerLimits(61), '"error":{"code":-32600,"message":"not signed in"}'].map((answer) =>
      scratch({ "limits.json": answer }),
    );
    const command = (text) => ({ provider: "claude", refresh: { kind: "command", command: text } });
    const w = world({
      accounts: {
        a: { provider: "codex", config_dir: good },
        b: { provider: "codex", config_dir: bad },
        c: command(`echo "{\\"$POLICYGEN_ACCOUNT\\": {\\"primary_used_pct\\": 12}}"`),
        d: command("echo no token >&2; exit 3"),
        e: { provider: "claude" },
      },
    });
    w.program("codex", APP_SERVER);
    const { code, stdout, stderr } = w.cli(["usage", "refresh"]);
    expect([code, stdout]).toEqual([1, "a · 7d 61% used\nc · 5h 12% used\n"]);
    expect(stderr.trim().split("\n")).toEqual([
      "policygen: cannot refresh b: codex app-server said: not signed in",
      "policygen: cannot refresh d: its refresh command exited with 3: no token",
      expect.stringContaining("cannot refresh e: only its agent gives a reading"),
    ]);
    expect(w.cli(["usage", "refresh", "--account", "a"]).code).toBe(0);
    expect(w.cli(["usage", "refresh", "typo"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("not in accounts.json"),
    });
  });
});
