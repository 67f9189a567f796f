import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { echo, HOUR, IDLE, NOON, oneShot, onFakeClock } from "../budget/support.ts";
import { available, ROOT, scratch } from "../support/cli.ts";

const MANUAL = readFileSync(join(ROOT, "docs/monitoring.md"), "utf8");
const GROUP = String.raw`a \"b\" \\ c`;

async function scrape() {
  const reading = { secondary_used_pct: 57, secondary_reset_at: NOON / 1000 + 86_400, checked_at: NOON / 1000 };
  const caps = {
    "routing_rules.json": { account_caps: { work: { "7d": 10 } } },
    "health_cache.json": { work: reading },
  };
  vi.stubEnv("SPEND_CAP_DIR", scratch(caps));
  onTestFinished(() => vi.unstubAllEnvs());
  const fleet = await onFakeClock(
    [
      `[budget.group."${GROUP}"]\nmax_concurrent = 1\n`,
      oneShot("spender", echo({ type: "usage", cost_usd: 0.25 }), "max_runs_per_day = 1\ndaily_cost_usd = 2"),
      oneShot("refused", `echo 'usage limit reached|${(NOON + HOUR) / 1000}'; exit 1`),
      oneShot("busy", IDLE, `quota_group = "${GROUP}"`),
    ].join(""),
    { daemon: 'listen = "127.0.0.1:0"', budget: "max_concurrent = 4\nweekly_cost_usd = 50" },
  );
  for (const name of ["spender", "refused", "busy"]) await fleet.trigger(name);
  await fleet.recorded("spender", "success");
  await fleet.becomes("refused", { state: "parked" });
  const response = await fetch(`http://127.0.0.1:${fleet.daemon().port}/metrics`);
  expect(response.headers.get("content-type")).toMatch(/^text\/plain; version=0.0.4/);
  return response.text();
}

test("the daemon serves its counters, caps, parks and slots, each named in the manual", async () => {
  const text = await scrape();
  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      'harness_runs_today{harness="spender"} 1',
      'harness_runs_today_limit{harness="spender"} 1',
      'harness_cost_usd{harness="spender",period="day"} 0.25',
      'harness_cost_limit_usd{harness="spender",period="day"} 2',
      'harness_held{harness="spender",reason="budget"} 1',
      'harness_quota_parked{harness="spender"} 0',
      'harness_quota_parked{harness="refused"} 1',
      `harness_quota_reset_timestamp_seconds{harness="refused"} ${(NOON + HOUR) / 1000}`,
      'harness_admission_decisions_total{harness="busy",reason="admitted"} 1',
      'harness_budget_cost_limit_usd{period="week"} 50',
      "harness_runs_in_flight 1",
      "harness_runs_in_flight_limit 4",
      `harness_group_runs_in_flight{group="${GROUP}"} 1`,
      "harness_daemon_problem 0",
      'harness_pending{harness="refused"} 1',
      'harness_account_state{account="work",state="clear"} 1',
      'harness_account_used_ratio{account="work",window="7d"} 0.57',
      'harness_account_used_limit_ratio{account="work",window="7d"} 0.9',
    ]),
  );
  expect(text).not.toContain('harness_runs_today_limit{harness="busy"}');
  const names = (from, pattern) => new Set(Array.from(from.matchAll(pattern), ([, name]) => name));
  expect(names(MANUAL, /`(harness_\w+)`/g)).toEqual(names(text, /# TYPE (\w+)/g));
});

test.skipIf(!available("promtool"))("promtool accepts the metrics and the manual's alerts", async () => {
  const promtool = (args, input) => spawnSync("promtool", ["check", ...args], { input, encoding: "utf8" });
  expect(promtool(["metrics"], await scrape())).toMatchObject({ status: 0, stderr: "" });
  const folder = scratch({ "rules.yml": /```yaml\n(.*?)```/s.exec(MANUAL)[1] });
  expect(promtool(["rules", join(folder, "rules.yml")]).stdout).toContain("4 rules found");
});
