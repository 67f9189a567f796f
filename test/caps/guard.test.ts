import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { sightingOf } from "../../runtime/agents/sightings.ts";
import { accountGuard } from "../../runtime/caps/guard/account-guard.ts";
import { scratch } from "../support/cli.ts";
import { until } from "../support/processes.ts";
import { CAP, event, iso, nowS, RESET, weekly, world } from "./world.ts";

const PROBED = { a: { provider: "claude" } };
const share = (used: number) => sightingOf(JSON.parse(event(used / 100)), "job");

beforeEach(() => void vi.stubEnv("XDG_STATE_HOME", scratch()));
afterEach(() => void vi.unstubAllEnvs());

function guardOf(w) {
  const events = [];
  return { events, guard: accountGuard("a", { directory: w.caps, onEvent: (entry) => events.push(entry) }) };
}

async function startJob(w, { guard, events } = guardOf(w)) {
  expect(await guard.admit()).toBe(null);
  const stops = [];
  const watch = guard.watchJob((hold) => stops.push(hold));
  onTestFinished(() => watch.close());
  return { guard, events, stops, watch };
}

describe("a breach stops every job of the account before any timer or write", () => {
  const obstacles = {
    "nothing in the way": () => () => {},
    "another writer's lock": (w) => {
      const lock = join(w.caps, "health_cache.json.policygen-lock");
      mkdirSync(lock);
      writeFileSync(join(lock, `${process.pid}-stuck`), "");
      return () => rmSync(lock, { recursive: true });
    },
    "a store that cannot be written": (w) => {
      const lock = join(w.caps, "health_cache.json.policygen-lock");
      writeFileSync(lock, "");
      return () => rmSync(lock);
    },
  };
  test.each(Object.entries(obstacles))("with %s", async (_, obstruct) => {
    const w = world({ rules: CAP, health: { a: weekly(80, { checked_at: nowS() - 9 }) } });
    const [first, second] = [await startJob(w), await startJob(w)];
    const clear = obstruct(w);
    first.watch.see(share(89));
    await setTimeout(80);
    expect(first.stops).toEqual([]);
    first.watch.see(share(90));
    await Promise.resolve();
    const hold = { reason: "spend-cap", windows: ["7d"], resetAt: iso(RESET) };
    expect([first.stops, second.stops]).toMatchObject([[hold], [hold]]);
    // However many delayed lines follow, and whether or not anything is stored.
    for (let line = 0; line < 60; line++) second.watch.see(share(80 - line));
    await setTimeout(80);
    expect(await second.guard.admit({ held: true })).toMatchObject(hold);
    clear();
    await first.watch.close();
    expect(w.health().a.secondary_used_pct).toBe(90);
  });
});

test("a job is stopped where it gets ahead of its pace, until the next part is released", async () => {
  const w = world({
    rules: { account_caps: { a: { "7d": 30 } }, paced_caps: { a: ["7d"] } },
    health: { a: weekly(40) },
  });
  // With three days to go, five days' parts of 10% each are out.
  const { watch, stops } = await startJob(w);
  watch.see(share(49));
  await Promise.resolve();
  expect(stops).toEqual([]);
  watch.see(share(50));
  await Promise.resolve();
  expect(stops).toMatchObject([{ reason: "spend-cap", resetAt: iso(RESET - 2 * 86_400) }]);
});

test("a replayed breach that is older than the stored reading stops nothing", async () => {
  const { watch, stops } = await startJob(world({ rules: CAP, health: { a: weekly(5) } }));
  watch.see({ ...share(99), at: nowS() - 500 });
  await watch.close();
  expect(stops).toEqual([]);
});

test("a hold clears at the later of two resets", () => {
  const both = weekly(95, { primary_used_pct: 95, primary_reset_at: nowS() + 600 });
  const w = world({ rules: { account_caps: { a: { "5h": 10, "7d": 10 } } }, health: { a: both } });
  expect(guardOf(w).guard.peek()).toMatchObject({ windows: ["5h", "7d"], resetAt: iso(RESET) });
});

test("a steady share keeps the account fresh, with one write for many responses", async () => {
  const w = world({ rules: CAP, health: { a: weekly(50, { checked_at: nowS() - 800 }) } });
  const { watch } = await startJob(w);
  const start = nowS() - 20;
  const stored = [];
  for (let second = 0; second < 12; second++) {
    watch.see({ ...share(50), at: start + second });
    await watch.close();
    stored.push(w.health().a.checked_at - start);
  }
  expect([...new Set(stored)]).toEqual([0, 5, 10]);
});

describe("an agent that reports no share", () => {
  test("is stopped as a probe, with the true cause, which later refusals repeat", async () => {
    const w = world({ rules: CAP, accounts: PROBED });
    const { watch, stops, events } = await startJob(w);
    await setTimeout(10);
    watch.unreported();
    expect(stops).toMatchObject([{ reason: "unmeasurable", message: expect.stringContaining("an API key") }]);
    expect(stops[0].message).not.toContain("stream-json");
    expect(events.map(({ kind }) => kind)).toEqual(["probe.started"]);
    await watch.close();
    expect(await guardOf(w).guard.admit({ held: true })).toEqual(stops[0]);
  });

  test("is only told, once, as any other job", async () => {
    const w = world({ rules: CAP, accounts: PROBED, health: { a: weekly(5) } });
    const own = guardOf(w);
    for (const job of [await startJob(w, own), await startJob(w, own)]) {
      job.watch.unreported();
      expect(job.stops).toEqual([]);
    }
    expect(own.events).toMatchObject([{ kind: "cap.degraded", message: expect.stringContaining("an API key") }]);
  });

  test.each([
    ["no cap", { accounts: PROBED }],
    ["a refresh", { rules: CAP, accounts: { a: { provider: "codex" } }, health: { a: weekly(5) } }],
  ])("is left alone on an account with %s", async (_, documents) => {
    const { watch, stops, events } = await startJob(world(documents));
    watch.unreported();
    expect([stops, events]).toEqual([[], []]);
  });
});

test("caches that are not UTF-8 are set aside whole, and a link to one stays a link", async () => {
  const w = world({ rules: CAP, accounts: PROBED });
  const bytes = Buffer.from('{"a": "\xff"}', "latin1");
  const real = join(w.root, "health.json");
  writeFileSync(real, bytes);
  symlinkSync(real, join(w.caps, "health_cache.json"));
  writeFileSync(join(w.caps, "attempts.json"), bytes);
  const { code, stderr } = await w.run(`echo '${event(0.5)}'`).ended;
  expect([code, stderr.match(/is not UTF-8; it is kept as/g)?.length]).toEqual([0, 2]);
  await until(() => JSON.parse(readFileSync(real, "utf8")).a.secondary_used_pct === 50);
  expect([`${real}.broken`, join(w.caps, "attempts.json.broken")].map((path) => readFileSync(path))).toEqual([
    bytes,
    bytes,
  ]);
});
