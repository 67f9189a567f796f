import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ledgerFile } from "../../runtime/budgets/config/places.ts";
import { openPrivately } from "../../runtime/budgets/ledger/sqlite.ts";
import { appendHistory } from "../../runtime/caps/readings/history.ts";
import {
  asProcess,
  DAY,
  echo,
  eventually,
  FAR_DAY_START,
  IDLE,
  ledgers,
  message,
  oneShot,
  PRICES,
} from "../budget/support.ts";
import { CAP, event, iso, nowS, RESET, weekly, world } from "../caps/world.ts";
import { CLI, policygen } from "../support/cli.ts";

const cost = (cost_usd, input_tokens = 0) => echo({ type: "usage", cost_usd, input_tokens });
const reportOf = (cli, ...flags) => JSON.parse(cli("report", "--json", ...flags).stdout);

function home(documents = { rules: CAP, health: { a: weekly(50) } }) {
  const w = world(documents);
  w.env.XDG_CONFIG_HOME = join(w.root, "config");
  const cli = (...args) => w.cli(args);
  return {
    ...w,
    state: join(w.root, "policygen"),
    job: (script, ...flags) => cli("run", "--account", "a", ...flags, "--", "sh", "-c", script),
    report: (...flags) => reportOf(cli, ...flags),
    printed: (...flags) => cli("report", ...flags).stdout,
  };
}

describe("jobs of policygen run", () => {
  test.each([
    ["shares its output", "", [0.25, null]],
    ["writes elsewhere", "> /dev/null", [null, 0.25]],
  ])("one inside another, which %s, is counted once", (_, redirection, costs) => {
    const w = home();
    writeFileSync(join(w.cwd, "agent.sh"), cost(0.25, 100));
    w.job(`'${process.execPath}' '${CLI}' run --account a -- sh agent.sh ${redirection}`);
    const { jobs, totals } = w.report();
    expect([jobs.map((job) => job.cost_usd), totals.cost_usd]).toEqual([costs, 0.25]);
  });

  test("each is there with its cause and cost, without its arguments or output, and with no journal", () => {
    const w = home();
    w.job(`${cost(0.1, 100)}; echo PRIVATE`);
    w.job(`${cost(0.2, 5)}; echo PRIVATE >&2; exit 3`);
    w.job("echo 'API Error: 401 Invalid API key PRIVATE'; exit 1");
    w.cli(["run", "--account", "a", "--", "no-such-program"]);
    rmSync(join(w.state, "journal.jsonl"));
    const { jobs, totals } = w.report();
    expect(jobs).toMatchObject([
      { state: "finished", cause: null, command: "sh", accounts: ["a"], cost_usd: 0.1, tokens: { input: 100 } },
      { state: "failed", cause: "exit:3" },
      { state: "failed", cause: expect.stringMatching(/^auth:[\w-]+$/), cost_usd: null },
      { state: "failed", cause: "cannot_start" },
    ]);
    expect(totals).toMatchObject({ jobs: 4, finished: 1, failed: 3, cost_usd: 0.3, tokens: { input: 105 } });
    expect(w.printed()).toMatch(/4 jobs: 3 failed, 1 finished; 105 tokens; cost \$0.30\n/);
    const [day] = readdirSync(join(w.state, "jobs"));
    expect(readFileSync(join(w.state, "jobs", day), "utf8")).not.toContain("PRIVATE");
  });

  test("a job that a cap stopped is held, and then one job; the account's use is from its readings", async () => {
    const w = home();
    const first = `${cost(1, 10)}; echo '${event(0.6)}'; sleep 0.2; echo '${event(0.95)}'; ${IDLE}`;
    const run = w.run(`if [ "$POLICYGEN_ATTEMPT" = 1 ]; then ${first}; fi; ${cost(0.5, 7)}`);
    await w.parked("spend-cap");
    const held = { state: "held", cause: "spend-cap", held_until: iso(RESET), ended_at: null, cost_usd: 1 };
    expect(w.report("--since", "1ms").jobs).toMatchObject([held]);
    w.put({ rules: {} });
    await run.ended;
    const { jobs, accounts } = w.report();
    expect(jobs).toMatchObject([{ state: "finished", attempts: 2, cost_usd: 1.5, tokens: { input: 17 } }]);
    expect(accounts).toMatchObject([{ account: "a", windows: [{ key: "7d", to_pct: 95, resets: 0 }] }]);
    expect(accounts[0].windows[0].used_pct).toBe(95 - accounts[0].windows[0].from_pct);
    expect(accounts[0].windows[0].from_pct).toBeLessThanOrEqual(60);
  });

  test("one that is killed while running or parked is lost, with what it had used", async () => {
    const w = home();
    const running = w.run(`${cost(2)}; ${IDLE}`);
    await eventually(() => expect(w.report().jobs).toMatchObject([{ state: "running", cost_usd: 2 }]));
    running.child.kill("SIGKILL");
    await running.ended;
    w.put({ health: { a: weekly(95) } });
    const parked = w.run("true");
    await w.parked("spend-cap");
    parked.child.kill("SIGKILL");
    await parked.ended;
    w.cli(["status"]);
    w.job("true", "--no-wait");
    expect(w.report().jobs).toMatchObject([
      { state: "lost", cause: "killed:running", cost_usd: 2 },
      { state: "lost", cause: "killed:spend-cap", attempts: 0 },
      { state: "stopped", cause: "spend-cap" },
    ]);
  });

  test("tokens with no cost never read as $0.00, and harness.toml can price them", () => {
    const w = home();
    w.job(echo(message("one", 3)));
    expect(w.report().totals).toMatchObject({ cost_usd: null, cost_unknown: true });
    expect(w.printed()).toMatch(/cost unknown/);
    w.job(cost(0.25));
    expect(w.printed("--by", "model")).toMatch(/cost \$0.25 \+ unknown\n[\s\S]*\nm +3 +unknown/);
    expect(w.printed()).not.toContain("$0.00");
    mkdirSync(join(w.root, "config/policygen"), { recursive: true });
    writeFileSync(join(w.root, "config/policygen/harness.toml"), PRICES);
    expect(w.report().totals).toMatchObject({ cost_usd: 3.25, cost_unknown: false });
  });

  test("an account's use is added up across a reset, from the last reading before the period", async () => {
    const w = home({ rules: CAP, health: { a: weekly(15) } });
    vi.stubEnv("XDG_STATE_HOME", w.root);
    onTestFinished(() => vi.unstubAllEnvs());
    const reset = nowS() - 3600;
    for (const [hoursAgo, used, resetAt] of [
      [30, 10, reset],
      [13, 60, reset],
      [5, 88, reset],
      [0.5, 4, RESET],
    ]) {
      const reading = { secondary_used_pct: used, secondary_reset_at: resetAt };
      await appendHistory(w.caps, "a", reading, nowS() - hoursAgo * 3600);
    }
    expect(w.printed("--since", "12h")).toMatch(
      /\na +clear +7d +43% used \(from 60% to 15%, 1 reset\), stop at 10% left/,
    );
  });

  test("a record that cannot be written fails no job, and a cut-off one hides no other", () => {
    const w = home();
    mkdirSync(w.state);
    writeFileSync(join(w.state, "jobs"), "");
    expect(w.job("echo done")).toMatchObject({ code: 0, stdout: "done\n" });
    rmSync(join(w.state, "jobs"));
    w.job("true");
    appendFileSync(join(w.state, "jobs", readdirSync(join(w.state, "jobs"))[0]), '{"v":1,"id":"cut');
    w.job("true");
    expect(w.report().totals.finished).toBe(2);
  });

  test("a broken harness.toml is named, and hides no job; a bad time is refused", () => {
    const w = home();
    w.job("true");
    mkdirSync(join(w.root, "config/policygen"), { recursive: true });
    writeFileSync(join(w.root, "config/policygen/harness.toml"), "[harness");
    const said = { code: 1, stdout: expect.stringContaining("1 finished"), stderr: expect.stringContaining("toml:1") };
    expect(w.cli(["report"])).toMatchObject(said);
    for (const since of ["12", "2026-02-30", "2999-01-01", ""])
      expect(w.cli(["report", "--since", since])).toMatchObject({ code: 2, stderr: expect.stringContaining("12h") });
    for (const since of ["2020-01-01", "2020-01-01 18:00", "2020-01-01T18:00:00Z", "2 Days", "99999w"])
      expect(w.report("--since", since).totals.jobs).toBe(1);
  });
});

describe.each(ledgers().each)("harnesses on $kind", ({ url }) => {
  const later = `if [ "$POLICYGEN_ATTEMPT" = 1 ]; then ${cost(1, 10)}; echo 'Credit balance is too low'; exit 1; fi; ${cost(0.5, 7)}`;

  async function execute(fleet, database, statement) {
    if (!database) return openPrivately(ledgerFile(fleet.state)).exec(statement);
    const client = new pg.Client(database);
    await client.connect();
    await client.query(statement).finally(() => client.end());
  }

  test("they are reported with run's jobs, the same with and without the daemon", async () => {
    const fleet = asProcess(
      oneShot("good", cost(0.25), "max_runs_per_day = 1\ncatch_up = true") +
        oneShot("bad", "exit 4") +
        oneShot("parked", later) +
        oneShot("dropped", later) +
        oneShot("long", `${cost(2)}; ${IDLE}`),
      { url: await url(), budget: FAR_DAY_START, files: { "caps/routing_rules.json": CAP } },
    );
    fleet.write("caps/health_cache.json", JSON.stringify({ a: weekly(5) }));
    const daemon = await fleet.boot();
    for (const name of ["good", "bad", "parked", "dropped", "long"]) await fleet.trigger(name);
    await fleet.recorded("good", "success");
    await fleet.trigger("good");
    for (const name of ["parked", "dropped"]) await fleet.recorded(name, "quota_parked");
    await fleet.stop("dropped");
    await fleet.becomes("long", { cost: { day: { spent_usd: 2 } } });
    policygen(["run", "--account", "a", "--", "sh", "-c", cost(8)], { env: fleet.env });
    expect((await fleet.report()).cost.day.spent_usd).toBe(4.25);

    const served = JSON.parse(policygen(["report", "--json", "--by", "harness"], { env: fleet.env }).stdout);
    const states = ({ jobs }) => jobs.map((job) => `${job.harness} ${job.state} ${job.cause}`).sort();
    expect(states(served)).toEqual([
      "bad failed exit:4",
      "dropped stopped dropped",
      "good finished null",
      "good held budget",
      "long running null",
      "null finished null",
      "parked held quota:credits",
    ]);
    expect(served.jobs.find(({ harness }) => harness === "parked").held_until).toBe(
      (await fleet.view("parked")).park.until,
    );
    expect(served.skipped).toEqual([{ harness: "good", reason: "budget", firings: 1 }]);
    expect(served.totals.cost_usd).toBe(12.25);
    expect(served.groups.map(({ key, cost_usd }) => `${key} ${cost_usd}`).join()).toBe(
      "bad 0,dropped 1,good 0.25,long 2,parked 1,null 8",
    );

    daemon.child.kill("SIGKILL");
    await daemon.ended;
    const alone = reportOf(fleet.cli);
    expect(states(alone)).toEqual(states(served).with(4, "long lost daemon_lost"));
    expect(alone.totals.cost_usd).toBe(12.25);
  });

  test("thousands of records are added up exactly, a night's cost is on its own days, and few are printed", async () => {
    const database = await url();
    const fleet = asProcess(oneShot("job", "true"), { url: database });
    await fleet.boot();
    const midnight = Date.now() - (Date.now() % DAY) - 2 * DAY;
    const charges = JSON.stringify([-1, 1].map((ms) => ({ day: 0, at: midnight + ms, micros: 50_000 })));
    await execute(
      fleet,
      database,
      `insert into runs (id, key, harness, host, "trigger", outcome, override, slot, started_at, ended_at, day,
        runs_today, counted_at, cost_micros, cost_source, charges)
      with recursive n(i) as (select 1 union all select i + 1 from n where i < 2500)
      select i, 'k' || i, 'job', 'local', 'manual', 'success', 0, 1, ${midnight} - 3000 + i, ${midnight + 1}, 0, 1, 0,
        100000, case i when 7 then 'bound' else 'recorded' end, '${charges}' from n`,
    );
    const { totals, groups, jobs } = reportOf(fleet.cli, "--since", "7d", "--by", "day");
    expect(totals).toMatchObject({ jobs: 2500, cost_usd: 250, cost_bound: true });
    expect(groups.map(({ cost_usd }) => cost_usd)).toEqual([125, 125]);
    expect(jobs.map(({ runs }) => runs[0])).toEqual(Array.from({ length: 2500 }, (_, at) => at + 1));
    const printed = fleet.cli("report", "--since", "7d").stdout;
    expect(printed).toMatch(/cost at most \$250.00\n.*NOTES\n[^\n]*logs 2451\n.*logs 2500\nand 2450 earlier jobs/s);
  });

  test("a job that began before the period is whole, and the totals hold only the period", async () => {
    const database = await url();
    const fleet = asProcess(oneShot("job", later), { url: database });
    await fleet.boot();
    await fleet.trigger("job");
    await fleet.recorded("job", "quota_parked");
    await execute(
      fleet,
      database,
      `update runs set started_at = started_at - ${3 * DAY}, ended_at = ended_at - ${3 * DAY}`,
    );
    expect(reportOf(fleet.cli)).toMatchObject({ jobs: [{ state: "held", cost_usd: 1 }], totals: { cost_usd: 0 } });
    await fleet.trigger("job");
    await fleet.recorded("job", "quota_parked", "success");
    expect(reportOf(fleet.cli)).toMatchObject({
      jobs: [{ state: "finished", attempts: 2, runs: [1, 2], cost_usd: 1.5, tokens: { input: 17 } }],
      totals: { jobs: 1, cost_usd: 0.5 },
    });
    expect(reportOf(fleet.cli, "--since", "7d", "--by", "day").groups).toMatchObject([
      { cost_usd: 1, jobs: 0 },
      { cost_usd: 0.5, jobs: 1 },
    ]);
  });
});
