import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { iso } from "../../runtime/budgets/units.ts";
import { scratch } from "../support/cli.ts";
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
const REFUSED = '[ -e topped-up ] || { echo "429 insufficient_quota" >&2; exit 1; }';
const limitUntil = (ms: number) => `Claude AI usage limit reached|${ms / 1000}`;
const result = (total_cost_usd: number) => ({ type: "result", subtype: "success", is_error: false, total_cost_usd });

describe("parks", () => {
  test("errors that the agent gets past, old errors, near resets and retry notices park nothing", async () => {
    const fleet = await onFakeClock(sh("agent", RELAY));
    const error = () => apiError("429 insufficient_quota");
    let tokens = 0;
    const heard = async (...lines: unknown[]) => {
      await fleet.say("agent", ...lines);
      await eventually(() =>
        expect(fleet.read("state/policygen/logs/agent.log")).toContain(JSON.stringify(lines.at(-1))),
      );
      await fleet.tickAt(fleet.now());
      expect(await fleet.view("agent")).toMatchObject({ state: "running", park: null });
    };
    const success = () => message(`m${++tokens}`, 1);
    const notice = (attempt: number) => ({
      type: "system",
      subtype: "api_retry",
      error: "rate_limit",
      error_status: 429,
      attempt,
    });
    await heard(error(), error(), success(), error(), error());
    await fleet.tickAt(NOON + 10 * MINUTE + 1);
    await heard(error(), success());
    await heard(notice(1), notice(2), notice(3), notice(4));
    await heard(apiError(limitUntil(NOON + 14 * MINUTE)), success());
    await fleet.say("agent", apiError(limitUntil(NOON + 2 * HOUR)));
    await fleet.becomes("agent", { state: "parked", next_at: iso(NOON + 2 * HOUR) });
  });

  test("an agent's prose in a successful run never parks", async () => {
    const fleet = await onFakeClock(oneShot("job", `echo 'The test expects:'; echo '${limitUntil(NOON + DAY)}'`));
    await fleet.trigger("job");
    await fleet.recorded("job", "success");
    expect(await fleet.view("job")).toMatchObject({ state: "stopped", park: null });
  });

  test("a trigger lifts a park, a further refusal takes the next step, and a success resets the steps", async () => {
    const fleet = await onFakeClock(oneShot("job", REFUSED));
    const parksFor = async (minutes: number) => {
      expect(await fleet.trigger("job")).toMatchObject({ result: "started" });
      await fleet.becomes("job", { state: "parked", next_at: iso(NOON + minutes * MINUTE) });
    };
    await parksFor(15);
    expect(await fleet.trigger("job", { fromAgent: true })).toMatchObject({
      result: "refused",
      reason: "quota_parked",
    });
    await parksFor(30);
    fleet.write("topped-up");
    await fleet.trigger("job");
    await fleet.becomes("job", { state: "stopped", last_run: { outcome: "success" } });
    rmSync(join(fleet.folder, "topped-up"));
    await parksFor(15);
    expect(fleet.events.map((event) => event.kind)).toEqual(
      expect.arrayContaining(["quota.parked", "harness.held", "harness.override", "harness.released"]),
    );
  });

  test("stop disables a harness and drops its own park, but not its group's", async () => {
    const group = 'quota_group = "g"';
    const fleet = await onFakeClock(sh("own", REFUSED) + sh("a", REFUSED, group) + sh("b", IDLE, group));
    for (const name of ["own", "a", "b"]) await fleet.becomes(name, { state: "parked", run: null });
    await fleet.stop("own");
    await fleet.stop("a");
    expect(await fleet.view("own")).toMatchObject({ state: "stopped", enabled: false, park: null });
    expect(await fleet.view("b")).toMatchObject({ state: "parked" });
    await fleet.restart(NOON + DAY);
    await fleet.becomes("b", { state: "running" });
    expect(await fleet.view("a")).toMatchObject({ state: "stopped", runs_today: 0 });
  });

  test("parked until after closing time, it is held by the hours, which clear last", async () => {
    const script = `[ -e topped-up ] || { echo '${limitUntil(NOON + 3 * HOUR)}'; exit 1; }; ${IDLE}`;
    const fleet = await onFakeClock(sh("agent", script, 'operating_hours = "TZ=UTC 09:00-14:00"'));
    const opensMs = NOON + 21 * HOUR;
    await fleet.becomes("agent", {
      held_by: "hours",
      next_at: iso(opensMs),
      holds: [{ reason: "hours" }, { reason: "quota" }],
    });
    fleet.write("topped-up");
    await fleet.tickAt(NOON + 3 * HOUR);
    expect(await fleet.view("agent")).toMatchObject({ state: "off-hours", holds: [{ reason: "hours" }] });
    await fleet.tickAt(opensMs);
    await fleet.recorded("agent", "quota_parked", "running");
  });
});

describe("hours and leases", () => {
  const HOURS = 'operating_hours = "TZ=UTC 09:00-13:00"';

  test("a graceful close lets the turn end, and an immediate one does not", async () => {
    const fleet = await onFakeClock(
      sh("graceful", RELAY, HOURS) + sh("immediate", RELAY, `${HOURS}\nhours_shutdown = "immediate"`),
    );
    for (const name of ["graceful", "immediate"]) await fleet.say(name, message(name, 1));
    await eventually(async () => expect((await fleet.runs()).map((run) => run.tokens.input)).toEqual([1, 1]));
    await fleet.tickAt(NOON + HOUR);
    await fleet.recorded("immediate", "stopped:outside_hours");
    expect(await fleet.view("graceful")).toMatchObject({ state: "stopping" });
    await fleet.say("graceful", result(0));
    await fleet.recorded("graceful", "stopped:outside_hours");
    await fleet.becomes("graceful", { state: "off-hours", enabled: true, crashes: 0 });
  });

  test("a graceful close ends at its timeout", async () => {
    const fleet = await onFakeClock(
      sh("deaf", `trap '' TERM; touch ready; ${IDLE}`, `${HOURS}\nhours_shutdown_timeout = "200ms"`),
    );
    await eventually(() => expect(existsSync(join(fleet.folder, "ready"))).toBe(true));
    await fleet.tickAt(NOON + HOUR);
    expect(await fleet.recorded("deaf", "stopped")).toMatchObject([{ signal: "SIGKILL" }]);
  });

  test("out of hours a firing is skipped, and a resident's start is a lease of an hour", async () => {
    const fleet = await onFakeClock(oneShot("job", "true", HOURS) + sh("agent", IDLE, HOURS), { at: NOON + 2 * HOUR });
    expect(await fleet.trigger("job")).toMatchObject({ result: "refused", reason: "outside_hours" });
    expect(await fleet.trigger("job", { forMs: MINUTE })).toMatchObject({ result: "started" });
    await fleet.start("agent");
    await fleet.tickAt(NOON + 3 * HOUR - 1);
    expect(await fleet.view("agent")).toMatchObject({ state: "running", next_at: iso(NOON + 3 * HOUR) });
    await fleet.tickAt(NOON + 3 * HOUR);
    await fleet.becomes("agent", { state: "off-hours", lease: null });
  });

  test("an over-budget lease runs a resident for its length, and no longer", async () => {
    const fleet = await onFakeClock(sh("agent", IDLE, "max_runs_per_day = 1"));
    await fleet.stop("agent");
    expect(await fleet.start("agent")).toMatchObject({
      result: "refused",
      message: expect.stringContaining("1/1 runs today"),
    });
    expect(await fleet.start("agent", { overBudget: true, forMs: 20 * MINUTE })).toMatchObject({ result: "started" });
    await fleet.tickAt(NOON + 20 * MINUTE - 1);
    expect(await fleet.view("agent")).toMatchObject({ state: "running" });
    await fleet.tickAt(NOON + 20 * MINUTE);
    expect(await fleet.recorded("agent", "stopped", "budget_exceeded")).toMatchObject([
      { override: false },
      { override: true },
    ]);
  });
});

describe("cost", () => {
  test("a recorded cost that passes max_cost_usd counts although the process has already ended", async () => {
    const fleet = await onFakeClock(
      oneShot("job", echo(result(2.01)), "max_cost_usd = 2") + oneShot("exact", echo(result(2)), "max_cost_usd = 2"),
    );
    await fleet.trigger("job");
    await fleet.trigger("exact");
    expect(await fleet.recorded("job", "budget_exceeded:max_cost_usd")).toMatchObject([
      { cost_usd: 2.01, cost_source: "recorded" },
    ]);
    await fleet.recorded("exact", "success");
  });

  test("an over-budget run ignores the day's cap but not its own", async () => {
    const fleet = await onFakeClock(PRICES + oneShot("job", RELAY, "daily_cost_usd = 0\nmax_cost_usd = 5"));
    await fleet.trigger("job", { overBudget: true });
    await fleet.say("job", message("a", 5));
    await fleet.becomes("job", { state: "running", cost: { day: { spent_usd: 5 } } });
    await fleet.say("job", message("b", 1));
    await fleet.recorded("job", "budget_exceeded:max_cost_usd");
  });

  test("tokens with no cost hold a capped harness until the price is added", async () => {
    const script = echo(message("$RANDOM", 3)).replace("$RANDOM", "'$POLICYGEN_RUN'");
    const toml =
      oneShot("job", script, "daily_cost_usd = 9") +
      oneShot("lax", script, 'daily_cost_usd = 9\nunknown_cost = "allow"');
    const fleet = await onFakeClock(toml);
    await fleet.trigger("job");
    await fleet.trigger("lax");
    await fleet.becomes("job", {
      state: "unmeasurable",
      holds: [{ detail: expect.stringContaining('[budget.prices."m"]') }],
    });
    await fleet.becomes("lax", { state: "stopped", last_run: { outcome: "success" } });
    await fleet.restart(NOON + DAY);
    expect(await fleet.trigger("job")).toMatchObject({ result: "refused", reason: "unmeasurable" });
    fleet.configure(PRICES + toml);
    await fleet.daemon().reload();
    expect((await fleet.recorded("job", "success", "skipped", "success"))[2]).toMatchObject({ cost_usd: 3 });
  });

  test("predictive admission refuses a run that is not expected to fit", async () => {
    const keys = "weekly_cost_usd = 5\npredictive_admission = true";
    const fleet = await onFakeClock(oneShot("job", echo(result(2)), keys));
    await fleet.trigger("job");
    await fleet.recorded("job", "success");
    await fleet.trigger("job");
    await fleet.recorded("job", "success", "success");
    expect((await fleet.trigger("job")).message).toContain(
      "$4.00/$5.00 this week, and a run is expected to cost $2.00",
    );
    expect(await fleet.view("job")).toMatchObject({ next_at: "2026-09-28T00:00:00Z" });
  });

  test("an account's spend cap stops a run, holds it against any override, and resumes it", async () => {
    const reading = (used: number) =>
      JSON.stringify({ work: { secondary_used_pct: used, checked_at: Date.now() / 1000 } });
    const caps = scratch({
      "routing_rules.json": { account_caps: { work: { "7d": 10 } } },
      "health_cache.json": reading(88),
    });
    vi.stubEnv("SPEND_CAP_DIR", caps).stubEnv("XDG_STATE_HOME", caps);
    onTestFinished(() => void vi.unstubAllEnvs());
    const fleet = await onFakeClock(oneShot("job", awaitFile("go"), 'account = "work"'));
    expect(await fleet.trigger("job")).toMatchObject({ result: "started" });
    writeFileSync(join(caps, "health_cache.json"), reading(90));
    await fleet.becomes("job", { state: "capped", held_by: "account" });
    expect(await fleet.trigger("job", { overBudget: true })).toMatchObject({ result: "refused", reason: "spend_cap" });
    fleet.write("go");
    writeFileSync(join(caps, "routing_rules.json"), "{}");
    const records = await fleet.recorded("job", "spend_capped", "skipped:spend_cap", "success", "success");
    expect(records.map(({ attempt }) => attempt)).toEqual([1, 1, 2, 1]);
  });
});

test("a stale account is refreshed at the gate, and a resident that it refuses is told why", async () => {
  const refresh = { kind: "command", command: 'cat "$SPEND_CAP_DIR/$USED"' };
  const reading = (used_percentage: number) => ({
    rate_limits: { seven_day: { used_percentage, resets_at: Math.floor(Date.now() / 1000) + 9999 } },
  });
  const account = (file: string) => ({
    provider: "claude",
    refresh: { ...refresh, command: refresh.command.replace("$USED", file) },
  });
  const caps = scratch({
    "claude_routing_rules.json": { account_caps: { roomy: { "7d": 10 }, spent: { "7d": 10 } } },
    "accounts.json": { version: 1, accounts: { roomy: account("low"), spent: account("high") } },
    low: reading(20),
    high: reading(95),
  });
  vi.stubEnv("SPEND_CAP_DIR", caps).stubEnv("XDG_STATE_HOME", caps);
  onTestFinished(() => void vi.unstubAllEnvs());
  const fleet = await onFakeClock(
    oneShot("job", "true", 'account = "roomy"') + sh("agent", IDLE, 'account = "spent"\nenabled = false'),
  );
  expect(await fleet.trigger("job")).toMatchObject({ result: "started" });
  expect(await fleet.start("agent")).toMatchObject({
    result: "refused",
    message: expect.stringContaining("7d=5% left"),
  });
  expect(await fleet.view("agent")).toMatchObject({ state: "capped", runs_today: 0 });
  writeFileSync(join(caps, "claude_routing_rules.json"), "{}");
  await fleet.becomes("agent", { state: "running" });
});

describe("clocks", () => {
  const LEDGERS = ledgers();

  async function spent(options = {}) {
    const fleet = await onFakeClock(
      oneShot("job", echo(result(1)), "max_runs_per_day = 1\ndaily_cost_usd = 1"),
      options,
    );
    await fleet.trigger("job");
    await fleet.recorded("job", "success");
    expect(await fleet.trigger("job")).toMatchObject({ result: "refused" });
    return fleet;
  }

  test("setting the clock back refunds nothing", async () => {
    const fleet = await spent();
    for (const atMs of [NOON - DAY, NOON - 40 * DAY, NOON]) {
      await fleet.tickAt(atMs);
      expect(await fleet.trigger("job")).toMatchObject({ result: "refused" });
      expect(await fleet.view("job")).toMatchObject({ runs_today: 1, cost: { day: { spent_usd: 1 } } });
    }
  });

  test.each(LEDGERS.each)(
    "on $kind, what a clock far ahead dated holds for one day, not for years",
    async ({ url }) => {
      const today = Math.ceil(Date.now() / DAY) * DAY + 12 * HOUR;
      const caps = "max_runs_per_day = 1\ndaily_cost_usd = 1\ncatch_up = false";
      const toml =
        oneShot("job", echo(result(1)), caps) +
        oneShot("dry", `[ "$POLICYGEN_ATTEMPT" = 2 ] || { ${REFUSED}; }`) +
        sh("leased", IDLE, "max_runs_per_day = 0");
      const fleet = await onFakeClock(toml, { at: today + 1000 * DAY, url: await url() });
      await Promise.all([fleet.trigger("job"), fleet.trigger("dry"), fleet.start("leased", { overBudget: true })]);
      await fleet.recorded("job", "success");
      await fleet.recorded("dry", "quota_parked");

      await fleet.tickAt(today);
      await fleet.recorded("leased", "budget_exceeded");
      expect(await fleet.trigger("job")).toMatchObject({ result: "refused" });
      await fleet.restart(today + DAY);
      await fleet.becomes("job", { state: "stopped", runs_today: 0, cost: { day: { spent_usd: 0 } } });
      await fleet.recorded("dry", "quota_parked", "success");
      expect(await fleet.trigger("job")).toMatchObject({ result: "started" });
      expect(await fleet.trigger("job")).toMatchObject({ result: "refused" });
      await fleet.tickAt(today + 2 * DAY);
      expect(await fleet.view("job")).toMatchObject({ runs_today: 0 });
    },
  );

  test("a laptop that sleeps through midnight is released on its first tick", async () => {
    const fleet = await spent();
    fleet.setClock(MIDNIGHT + 9 * HOUR);
    await fleet.recorded("job", "success", "skipped:budget", "success");
  });

  test.each([
    ["25 hours", "2026-11-01T07:00:00Z", 25, "00:00"],
    ["23 hours", "2026-03-08T08:00:00Z", 23, "00:00"],
    ["one day although its start is repeated", "2026-11-01T08:30:00Z", 25, "01:30"],
  ])("a budget day across a clock change lasts %s", async (_, start, hours, dayStarts) => {
    const at = Date.parse(start);
    const fleet = await spent({ at, budget: `day_starts = "TZ=America/Los_Angeles ${dayStarts}"` });
    await fleet.tickAt(at + hours * HOUR - 1);
    expect(await fleet.view("job")).toMatchObject({ state: "over-budget" });
    await fleet.tickAt(at + hours * HOUR);
    await fleet.recorded("job", "success", "skipped", "success");
  });
});
