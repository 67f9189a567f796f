/** The daemon's caps hold while its ledger, its disk, its terminal or its own folder fail it. */
import { execFileSync } from "node:child_process";
import { renameSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import Sqlite from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { Random } from "../../generator/fuzz/values.ts";
import { placeOf } from "../../runtime/budgets/ledger/postgres.ts";
import { available } from "../support/cli.ts";
import { alive, until } from "../support/processes.ts";
import { smallClaude } from "../support/small-claude.ts";
import {
  asProcess,
  eventually,
  FAR_DAY_START,
  IDLE,
  message,
  oneShot,
  onFakeClock,
  PRICES,
  RELAY,
  sh,
} from "./support.ts";

const SEED = Number(process.env.POLICYGEN_SEED ?? 1);

/** Another program's write lock. Gives the function that lets go. */
function lockLedger(state: string) {
  const db = new Sqlite(join(state, "ledger.db"));
  db.exec("pragma busy_timeout = 20000; begin immediate");
  const unlock = () => void (db.inTransaction && db.exec("rollback"));
  onTestFinished(unlock);
  return unlock;
}

/** No file of the process's can grow or be written, as on a full disk. */
const fillDisk = (pid: number, full = true) =>
  execFileSync("prlimit", ["--pid", String(pid), `--fsize=${full ? 0 : "unlimited"}:`]);

async function pidOf(fleet: ReturnType<typeof asProcess>, name: string) {
  return (await fleet.becomes(name, { run: { pid: expect.any(Number) } })).run?.pid as number;
}

test("runs that share a cap are stopped together while the ledger is locked", async () => {
  const names = ["a", "b", "c", "d"];
  const fleet = asProcess(PRICES + names.map((name) => oneShot(name, RELAY)).join(""), {
    budget: `${FAR_DAY_START}\ndaily_cost_usd = 7`,
  });
  await fleet.boot();
  for (const name of names) await fleet.trigger(name);
  const pids = await Promise.all(names.map((name) => pidOf(fleet, name)));
  const unlock = lockLedger(fleet.state);
  for (const name of names) await fleet.say(name, message(name, 2));
  await until(() => !pids.some(alive), 8000);
  unlock();
  for (const name of names) await fleet.recorded(name, "budget_exceeded:daily_cost_usd");
  expect((await fleet.report()).cost.day.spent_usd).toBe(8);
});

test.runIf(available("prlimit"))(
  "a daemon that is restarted on a full disk refunds nothing, and loses no job",
  async () => {
    const fleet = asProcess(PRICES + oneShot("job", RELAY, "daily_cost_usd = 5"), { budget: FAR_DAY_START });
    const daemon = await fleet.boot();
    await fleet.trigger("job");
    const pid = await pidOf(fleet, "job");
    fillDisk(daemon.pid);
    await fleet.say("job", message("a", 6));
    await until(() => !alive(pid));
    daemon.child.kill("SIGTERM");
    await daemon.ended;
    await fleet.boot();
    expect(await fleet.recorded("job", "interrupted")).toMatchObject([{ cost_usd: 6 }]);
    await fleet.becomes("job", { state: "over-budget", pending: [{ kind: "interrupted" }] });
  },
);

/** In one step, as the daemon may be writing in it. */
const takeAway = (state: string) => renameSync(state, `${state}.gone`);

test.each([
  ["its state folder is deleted", takeAway, /daemon.lock was deleted/],
  ["its ledger is emptied", (state: string) => truncateSync(join(state, "ledger.db")), /ledger.db.*emptied/],
])("a daemon stops its runs and says why when %s", async (_, damage, why) => {
  const fleet = asProcess(sh("agent", IDLE));
  const daemon = await fleet.boot();
  const pid = await pidOf(fleet, "agent");
  damage(fleet.state);
  expect(await daemon.ended).toMatchObject({ code: 2, stderr: expect.stringMatching(why) });
  expect(alive(pid)).toBe(false);
});

test("the daemon of a deleted folder leaves the next one reachable", async () => {
  const fleet = asProcess(sh("agent", "trap '' TERM; sleep 600", 'stop_grace = "2s"'));
  const first = await fleet.boot();
  await pidOf(fleet, "agent");
  takeAway(fleet.state);
  const second = await fleet.boot();
  await first.ended;
  expect(second.output.stdout).toContain("every counter starts from 0");
  expect((await fleet.report()).daemon?.pid).toBe(second.pid);
});

test("an emptied ledger and a corrupt lock start no daemon, and are named", async () => {
  const fleet = asProcess(oneShot("job", "true"));
  const daemon = await fleet.boot();
  daemon.child.kill("SIGTERM");
  await daemon.ended;
  truncateSync(join(fleet.state, "ledger.db"));
  for (const command of ["list", "daemon"])
    expect(fleet.cli(command)).toMatchObject({ code: 2, stderr: expect.stringContaining("emptied") });
  writeFileSync(join(fleet.state, "daemon.lock"), "x".repeat(5000));
  expect(fleet.cli("daemon")).toMatchObject({ code: 2, stderr: expect.stringMatching(/daemon\.lock.*delete it/) });
});

test("a configuration that is empty in mid-save stops nothing", async () => {
  const fleet = await onFakeClock(sh("agent", IDLE));
  fleet.write("harness.toml", "");
  await fleet.daemon().reload();
  expect(await fleet.report()).toMatchObject({ daemon: { problem: expect.stringContaining("is empty") } });
  await fleet.recorded("agent", "running");
});

test("a harness can write to /dev/stdout and /dev/stderr by name", async () => {
  const line = JSON.stringify({ type: "usage", cost_usd: 5 });
  const fleet = await onFakeClock(
    oneShot(
      "job",
      `set -e; echo x > /dev/stderr; echo '${line}' | tee /dev/stdout > /dev/null; echo '${line}' > /dev/stdout`,
    ),
  );
  await fleet.trigger("job");
  expect(await fleet.recorded("job", "success")).toMatchObject([{ cost_usd: 5 }]);
});

test.each([
  "postgres://me:a@SECRET@db/x",
  "postgres://db/x?password=a@SECRET",
  "postgres://db?password=a@SECRET",
  "postgres://me:SECRET/a@db/x",
  "postgres://me:1/SECRET@db/x",
  "postgres://me:SECRET?a=b@db/x",
])("the password in %s is not shown", (url) => expect(placeOf(url)).not.toContain("SECRET"));

test("a URL in place of a variable's name is not echoed", () => {
  const { code, stderr } = asProcess("", { daemon: 'database_url_env = "postgres://db/x?password=SECRET"' }).cli(
    "daemon",
  );
  expect([code, stderr.includes("SECRET"), stderr]).toEqual([2, false, expect.stringContaining("name of a variable")]);
});

test.runIf(available("prlimit"))(
  "under a seeded mix of faults, the provider's total stays within the cap",
  async () => {
    const [capUsd, names] = [4, ["a", "b", "c", "d"]];
    // Two are priced as they go, and two report their cost only at the end.
    const agent = smallClaude({ STEP_MS: 500 });
    const price = "[budget.prices.m]\ninput_per_mtok = 1000\noutput_per_mtok = 1000\n";
    const toml = price + names.map((name, at) => agent.harness(name, at < 2 ? 'model = "m"' : "")).join("");
    const fleet = asProcess(toml, { budget: `${FAR_DAY_START}\ndaily_cost_usd = ${capUsd}` });
    const daemon = await fleet.boot();
    for (const name of names) await fleet.trigger(name);
    const signalled = (signal: NodeJS.Signals) => () => {
      daemon.child.kill(signal);
      return () => daemon.child.kill("SIGCONT");
    };
    const faults = [
      signalled("SIGTSTP"),
      signalled("SIGSTOP"),
      () => lockLedger(fleet.state),
      () => fillDisk(daemon.pid) && (() => fillDisk(daemon.pid, false)),
      () => daemon.child.stdout.pause() && (() => daemon.child.stdout.resume()),
    ];
    const random = new Random(SEED);
    let frozenNearCap = false;
    for (let round = 0; round < 40 && agent.paid().length < capUsd * 10; round++) {
      // The lock is taken first, as a daemon that is frozen may hold it.
      const picked = [2, 3, 4, random.int(0, 1)].filter(() => random.int(0, 1) === 1);
      const ends = picked.map((index) => faults[index]());
      await delay(random.int(300, 1500));
      frozenNearCap = picked.includes(1);
      for (const end of ends) end();
      await delay(150);
    }
    await eventually(async () =>
      expect((await fleet.report()).harnesses.map(({ state }) => state)).toEqual(Array(4).fill("over-budget")),
    );
    // One response for each run, and for the priced two the second in which an outright stop of the daemon is noticed.
    expect(agent.paid().length).toBeLessThanOrEqual(capUsd * 10 + names.length + (frozenNearCap ? 4 : 0));
    expect((await fleet.report()).cost.day.spent_usd).toBe(agent.paid().length / 10);
  },
);
