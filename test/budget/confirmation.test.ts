import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ask } from "../../runtime/budgets/control/client.ts";
import { iso } from "../../runtime/budgets/units.ts";
import { alive } from "../support/processes.ts";
import {
  apiError,
  awaitFile,
  DAY,
  echo,
  eventually,
  HOUR,
  IDLE,
  ledgers,
  MINUTE,
  message,
  NOON,
  oneShot,
  onFakeClock,
  PRICES,
  RELAY,
  sh,
} from "./support.ts";

const MIDNIGHT = NOON + 12 * HOUR;
const NO_CREDITS = "Payment Required: You're out of credits";
const refusedUntil = (ms: number) =>
  `[ -e topped-up ] || { echo 'Claude AI usage limit reached|${ms / 1000}'; exit 1; }`;

describe.each(ledgers().each)("on $kind", (ledger) => {
  const run = async (toml: string, budget = "") => onFakeClock(toml, { url: await ledger.url(), budget });

  async function twoRunsSpent(keys = "") {
    const fleet = await run(oneShot("job", "echo ran >> ran", `max_runs_per_day = 2\n${keys}`));
    await fleet.trigger("job");
    await fleet.recorded("job", "success");
    await fleet.trigger("job");
    await fleet.recorded("job", "success", "success");
    return fleet;
  }

  test("the third firing of two is skipped for budget, and the rollover admits the next", async () => {
    const fleet = await twoRunsSpent("catch_up = false");
    expect(await fleet.trigger("job")).toMatchObject({
      result: "refused",
      message: expect.stringContaining("2/2 runs today"),
    });
    await fleet.recorded("job", "success", "success", "skipped:budget");
    await fleet.tickAt(MIDNIGHT - 1);
    expect(await fleet.view("job")).toMatchObject({ state: "over-budget", next_at: iso(MIDNIGHT), enabled: true });
    await fleet.tickAt(MIDNIGHT);
    expect(await fleet.view("job")).toMatchObject({ state: "stopped", runs_today: 0 });
    expect(await fleet.trigger("job")).toMatchObject({ result: "started" });
    await fleet.recorded("job", "success", "success", "skipped:budget", "success");
    expect(fleet.lines("ran")).toHaveLength(3);
  });

  test("a restart still refuses the third, and keeps the one catch-up run that the refusals earned", async () => {
    const fleet = await twoRunsSpent();
    await fleet.restart();
    for (let i = 0; i < 3; i++)
      expect(await fleet.trigger("job")).toMatchObject({ result: "refused", reason: "budget" });
    await fleet.restart(MIDNIGHT);
    const records = await fleet.recorded("job", "success", "success", "skipped:budget", "success");
    expect(records.slice(2)).toMatchObject([{ firings: 3 }, { trigger: "catch_up" }]);
  });

  test("fifty firings across ten harnesses never have more than four in flight, and each runs after its latest", async () => {
    const names = Array.from({ length: 10 }, (_, i) => `h${i}`);
    const script = `echo "+ $POLICYGEN_HARNESS" >> trace; ${awaitFile("go")}; sleep 0.05; echo "- $POLICYGEN_HARNESS" >> trace`;
    const fleet = await run(names.map((name) => oneShot(name, script)).join(""), "max_concurrent = 4");
    await Promise.all(Array.from({ length: 50 }, (_, i) => fleet.trigger(`h${i % 10}`)));
    await eventually(() => expect(fleet.lines("trace")).toHaveLength(4));
    const { slots, harnesses } = await fleet.report();
    expect(slots).toEqual({ in_flight: 4, max_concurrent: 4, waiting: 6 });
    expect(harnesses.filter((one) => one.state === "waiting").map((one) => one.next)).toEqual(
      Array(6).fill("waiting 4/4"),
    );

    fleet.write("go");
    await eventually(async () => expect((await fleet.runs()).filter((r) => r.outcome === "success")).toHaveLength(14));
    const trace = fleet.lines("trace");
    expect(new Set(trace.slice(4).filter((line) => line[0] === "+")).size).toBe(10);
    let inFlight = 0;
    expect(Math.max(...trace.map((line) => (inFlight += line[0] === "+" ? 1 : -1)))).toBe(4);
    const records = await fleet.runs();
    expect(records.reduce((sum, record) => sum + record.firings, 0)).toBe(50);
    expect(records.filter((record) => record.reason === "concurrency").map((r) => r.firings)).toEqual(Array(6).fill(4));
  });

  test("a run that crosses max_tokens is stopped, and its harness is stopped, not failed", async () => {
    const fleet = await run(oneShot("job", RELAY, "max_tokens = 100"));
    await fleet.trigger("job");
    await fleet.say("job", message("a", 100));
    await eventually(async () =>
      expect(await fleet.runs()).toMatchObject([{ outcome: "running", tokens: { input: 100 } }]),
    );
    await fleet.say("job", message("b", 1));
    const [record] = await fleet.recorded("job", "budget_exceeded:max_tokens");
    expect(record).toMatchObject({ tokens: { input: 101 }, models: ["m"], cost_source: "unknown" });
    expect(alive(record.pid as number)).toBe(false);
    expect(await fleet.view("job")).toMatchObject({ state: "stopped" });
    expect(await fleet.trigger("job")).toMatchObject({ result: "started" });
  });

  test("a resident with three quota errors is parked, survives seven more exits, and starts at the reset", async () => {
    const script = `[ -e refuse ] && { echo "${NO_CREDITS}" >&2; exit 1; }; ${RELAY}`;
    const fleet = await run(sh("agent", script, "give_up_after = 3"));
    await fleet.say("agent", ...Array.from({ length: 3 }, () => apiError(NO_CREDITS)));
    await fleet.recorded("agent", "quota_parked");
    fleet.write("refuse");
    for (const [index, minutes] of [15, 30, 60, 120, 240, 360, 360, 360].entries()) {
      const resetMs = fleet.now() + minutes * MINUTE;
      await fleet.becomes("agent", { state: "parked", enabled: true, crashes: 0, run: null, next_at: iso(resetMs) });
      await fleet.tickAt(resetMs - 1);
      expect(await fleet.runs()).toHaveLength(index + 1);
      if (index === 7) rmSync(join(fleet.folder, "refuse"));
      await fleet.tickAt(resetMs);
    }
    await fleet.recorded("agent", ...Array(8).fill("quota_parked"), "running");
  });

  test("an epoch reset parks exactly until that epoch, clamped at 8 days", async () => {
    const resetMs = NOON + 3 * HOUR + 17_000;
    const fleet = await run(oneShot("near", refusedUntil(resetMs)) + oneShot("far", refusedUntil(9_999_999_999_000)));
    await fleet.trigger("near");
    await fleet.trigger("far");
    await fleet.becomes("near", { state: "parked", park: { until: iso(resetMs) } });
    await fleet.becomes("far", { state: "parked", park: { until: iso(NOON + 8 * DAY) } });
    await fleet.restart(resetMs - 1);
    expect(await fleet.view("near")).toMatchObject({ state: "parked" });
    await fleet.tickAt(resetMs);
    expect((await fleet.runs("near")).map((run) => run.attempt)).toEqual([1, 2]);
  });

  test("a quota group parks together and releases together", async () => {
    const [resetMs, group] = [NOON + HOUR, 'quota_group = "max"'];
    const fleet = await run(
      oneShot("first", `[ "$POLICYGEN_ATTEMPT" = 2 ] || { ${refusedUntil(resetMs)}; }`, group) +
        oneShot("second", "true", group) +
        sh("resident", IDLE, group) +
        sh("other", IDLE),
    );
    await fleet.trigger("first");
    await fleet.recorded("resident", "quota_parked");
    for (const name of ["first", "second", "resident"]) {
      await fleet.becomes(name, { state: "parked", park: { until: iso(resetMs), group: "max", by: "first" } });
    }
    await fleet.trigger("second", { fromAgent: true });
    fleet.setClock(resetMs);
    await fleet.recorded("second", "skipped:quota_parked", "success");
    await fleet.recorded("resident", "quota_parked", "running");
    await fleet.recorded("first", "quota_parked", "success");
    await fleet.recorded("other", "running");
  });

  test("--over-budget admits exactly one run", async () => {
    const fleet = await twoRunsSpent("catch_up = false");
    await expect(fleet.trigger("job", { overBudget: true, fromAgent: true })).rejects.toThrow("cannot");
    expect(await fleet.trigger("job", { overBudget: true })).toMatchObject({ result: "started" });
    await fleet.recorded("job", "success", "success", "success");
    expect(await fleet.trigger("job")).toMatchObject({ result: "refused", message: expect.stringContaining("3/2") });
    expect((await fleet.runs()).map((record) => record.override)).toEqual([false, false, true, false]);
  });

  test("cost is exact, belongs to the day on which it was incurred, and closes a resident at its cap", async () => {
    const prices = "[budget.prices.m]\ninput_per_mtok = 100000\noutput_per_mtok = 0\n";
    const fleet = await run(prices + sh("agent", RELAY, "daily_cost_usd = 0.3"));
    await fleet.say("agent", message("a", 2));
    await fleet.becomes("agent", { cost: { day: { spent_usd: 0.2, left_usd: 0.1 } } });
    await fleet.tickAt(MIDNIGHT + 1);
    await fleet.say("agent", message("b", 1), message("c", 1));
    await fleet.becomes("agent", { state: "running", cost: { day: { spent_usd: 0.2 }, week: { spent_usd: 0.4 } } });
    await fleet.say("agent", message("d", 1), { type: "result", subtype: "success" });
    expect(await fleet.recorded("agent", "budget_exceeded:daily_cost_usd")).toMatchObject([
      { cost_usd: 0.5, cost_source: "priced" },
    ]);
    await fleet.becomes("agent", { state: "over-budget", enabled: true, next_at: iso(MIDNIGHT + DAY) });
    expect(await ask(undefined, "spend", { days: 31 }, fleet.state)).toEqual([
      { harness: "agent", day: iso(MIDNIGHT - DAY), runs: 1, cost_usd: 0.2, cost_unknown: false },
      { harness: "agent", day: iso(MIDNIGHT), runs: 0, cost_usd: 0.3, cost_unknown: false },
    ]);
  });

  test("a shared cap stops every run that draws on it, and a month outlasts a day", async () => {
    const fleet = await run(
      PRICES + oneShot("a", RELAY) + oneShot("b", RELAY),
      "daily_cost_usd = 10\nmonthly_cost_usd = 10",
    );
    await fleet.trigger("a");
    await fleet.trigger("b");
    await fleet.say("a", message("a", 6));
    await fleet.say("b", message("b", 5));
    await fleet.recorded("a", "budget_exceeded");
    await fleet.recorded("b", "budget_exceeded");
    await fleet.tickAt(MIDNIGHT);
    expect(await fleet.view("a")).toMatchObject({ state: "over-budget", next_at: "2026-10-01T00:00:00Z" });
  });
});

describe("the outages, replayed", () => {
  const agents = ["a", "b", "c", "d"];

  test("four agents that stay alive and fail every call read as parked, not running", async () => {
    const script = `[ -e topped-up ] || for i in 1 2 3; do ${echo(apiError("429 insufficient_quota")).replace(/"id":"[^"]*"/, `"id":"'$i'"`)}; done; ${IDLE}`;
    const fleet = await onFakeClock(agents.map((name) => sh(name, script)).join(""));
    while (fleet.now() < NOON + 20 * HOUR) {
      for (const name of agents) await fleet.becomes(name, { state: "parked", run: null });
      const resetMs = Date.parse((await fleet.view("a")).next_at as string);
      if (resetMs >= NOON + 20 * HOUR) fleet.write("topped-up");
      await fleet.tickAt(resetMs);
    }
    for (const name of agents) await fleet.recorded(name, ...Array(8).fill("quota_parked"), "running");
  });

  test("agents that exit for want of credits spend no restarts, and come back with no human", async () => {
    const script = `[ -e topped-up ] || { echo "${NO_CREDITS}" >&2; exit 1; }; ${IDLE}`;
    const fleet = await onFakeClock(
      agents.map((name) => sh(name, script, 'give_up_after = 2\nquota_group = "g"')).join(""),
    );
    while (fleet.now() < NOON + 19 * HOUR) {
      for (const name of agents) await fleet.becomes(name, { state: "parked", run: null, crashes: 0 });
      const resetMs = Date.parse((await fleet.view("a")).next_at as string);
      if (resetMs >= NOON + 19 * HOUR) fleet.write("topped-up");
      await fleet.tickAt(resetMs);
    }
    for (const name of agents) await fleet.becomes(name, { state: "running" });
    // The group takes one backoff step at a time, however many members fail together.
    expect(fleet.now()).toBe(NOON + (15 + 30 + 60 + 120 + 240 + 360 + 360) * MINUTE);
    expect(fleet.events.filter((event) => event.kind === "harness.failed")).toEqual([]);
    for (const file of ["ledger.db", "ledger.db-wal", "journal.jsonl"]) {
      expect(readFileSync(join(fleet.state, file), "latin1")).not.toContain("out of credits");
    }
  });
});
