import { execFileSync } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { Random } from "../../generator/fuzz/values.ts";
import { periodsAt } from "../../runtime/budgets/admission/situation.ts";
import { openLedger } from "../../runtime/budgets/ledger/ledger.ts";
import { newTreeId, spawnTree } from "../../runtime/system/process/index.ts";
import { available } from "../support/cli.ts";
import { alive, until } from "../support/processes.ts";
import {
  asProcess,
  awaitFile,
  eventually,
  FAR_DAY_START,
  HOUR,
  IDLE,
  message,
  NOON,
  oneShot,
  onFakeClock,
  PRICES,
  RELAY,
  sh,
} from "./support.ts";

/** POLICYGEN_KILLS=200 is the full run. */
const KILLS = Number(process.env.POLICYGEN_KILLS ?? 5);
const SEED = Number(process.env.POLICYGEN_SEED ?? 1);

test(`${KILLS} kill -9s lose, mint and double no run, leak no slot and forget no park`, {
  timeout: 60_000 + KILLS * 10_000,
}, async () => {
  const note = 'echo "$POLICYGEN_RUN $$" >> started';
  const keys = "catch_up = false";
  const resetS = Math.floor((Date.now() + 48 * HOUR) / 1000);
  const refusals = Array.from({ length: KILLS }, (_, i) => `refused${i}`);
  const cap = KILLS;
  const fleet = asProcess(
    ["a", "b"].map((name) => oneShot(name, `${note}; sleep 0.02`, keys)).join("") +
      oneShot("capped", note, `${keys}\nmax_runs_per_day = ${cap}`) +
      refusals
        .map((name) => oneShot(name, `${note}; echo 'Claude AI usage limit reached|${resetS}'; exit 1`, keys))
        .join("") +
      sh(
        "resident",
        `[ -e pid ] && grep -qs '^State:.[RS]' /proc/$(cat pid)/status && echo twice >> doubled; echo $$ > pid; ${note}; ${IDLE}`,
      ),
    { budget: `${FAR_DAY_START}\nmax_concurrent = 2` },
  );
  const random = new Random(SEED);
  const [sent, answered] = [new Map<string, number>(), new Map<string, number>()];
  const bump = (counts: Map<string, number>, name: string) => counts.set(name, (counts.get(name) ?? 0) + 1);
  const parked = new Set<string>();
  let bootMs = 0;

  for (let round = 0; round < KILLS; round++) {
    const spawnedMs = Date.now();
    const daemon = fleet.spawn();
    // One kill in four falls in the boot, where the last one's leftovers are settled.
    if (round % 4 === 3) await delay((bootMs * random.int(50, 100)) / 100);
    else {
      await until(() => daemon.output.stdout.includes("daemon.started"));
      bootMs = Date.now() - spawnedMs;
      const names = ["a", "b", "capped", ...refusals.slice(Math.max(0, round - 1), round + 1)];
      const drive = async (name: string) => {
        for (;;) {
          bump(sent, name);
          await fleet.trigger(name, { fromAgent: true });
          bump(answered, name);
          await delay(10);
        }
      };
      const driving = Promise.allSettled(names.map(drive));
      // Counted in events, so that a slow machine gets as far; the delay spreads the kills between them.
      const events = daemon.output.stdout.split("\n").length + random.int(0, 60);
      await until(() => daemon.output.stdout.split("\n").length >= events);
      await delay(random.int(0, 25));
      daemon.child.kill("SIGKILL");
      await driving;
    }
    daemon.child.kill("SIGKILL");
    const { stdout, stderr } = await daemon.ended;
    expect(stderr).toBe("");
    for (const [, name] of stdout.matchAll(/quota\.parked (\w+):/g)) parked.add(name);
  }

  await fleet.boot();
  await fleet.stop("resident");
  await eventually(async () =>
    expect((await fleet.report()).slots).toEqual({ in_flight: 0, max_concurrent: 2, waiting: 0 }),
  );
  await eventually(async () => expect((await fleet.runs()).filter((run) => run.outcome === "running")).toEqual([]));
  const [records, { harnesses }] = [await fleet.runs(), await fleet.report()];
  const admitted = records.filter((record) => record.outcome !== "skipped");
  const started = fleet.lines("started").map((line) => line.split(" ").map(Number));
  const ids = new Set(started.map(([id]) => id));
  expect(ids.size).toBe(started.length);
  expect(admitted.filter((run) => ids.has(run.id))).toHaveLength(ids.size);
  expect(
    admitted.filter((run) => !ids.has(run.id) && run.outcome !== "interrupted" && run.outcome !== "stopped"),
  ).toEqual([]);
  expect(fleet.lines("doubled")).toEqual([]);
  expect(started.filter(([id, pid]) => records[id - 1].harness === "resident" && alive(pid))).toEqual([]);
  for (const { name, runs_today, state, pending } of harnesses.filter((one) => one.kind === "one-shot")) {
    const own = records.filter((record) => record.harness === name);
    const runs = admitted.filter((run) => run.harness === name);
    // A firing that waits behind an interrupted job has no record yet.
    const waiting = pending.filter(({ kind }) => kind === "firing").length;
    const firings = own.reduce((sum, record) => sum + record.firings, waiting);
    expect(firings, name).toBeGreaterThanOrEqual(answered.get(name) ?? 0);
    expect(firings, name).toBeLessThanOrEqual(sent.get(name) ?? 0);
    expect(runs_today, name).toBe(runs.length);
    if (name === "capped") expect(runs.length).toBeLessThanOrEqual(cap);
    if (parked.has(name) || runs.some((run) => run.outcome === "quota_parked")) {
      expect(state, name).toBe("parked");
      expect(
        runs.findIndex((run) => run.outcome === "quota_parked"),
        name,
      ).toBe(runs.length - 1);
    }
  }
  const interrupted = admitted.filter((run) => run.outcome === "interrupted").length;
  expect(interrupted).toBeGreaterThan(0);
  console.log(`${KILLS} kills: ${admitted.length} runs, ${interrupted} interrupted, ${parked.size} parks`);
});

test("a process that outlived both its daemon and the watchdog is ended at boot, and its run stays spent", async () => {
  const fleet = await onFakeClock(oneShot("job", "true", "max_runs_per_day = 1"));
  const { ledger, config } = fleet.daemon().supervisor.fleet;
  const facts = await ledger.facts(["job"], periodsAt(config, NOON));
  await fleet.daemon().close();
  const key = newTreeId();
  const reopened = await openLedger({ url: null, host: null, folder: fleet.state });
  await reopened.admit(facts, {
    key,
    harness: "job",
    trigger: "manual",
    atMs: NOON,
    override: false,
    slot: true,
    group: null,
  });
  await reopened.close();
  const leftover = spawnTree("sleep", ["600"], { id: key });
  await fleet.restart();
  expect(await leftover.done).toMatchObject({ signal: "SIGTERM" });
  await fleet.recorded("job", "interrupted:daemon_lost");
  expect(await fleet.trigger("job")).toMatchObject({ result: "refused", reason: "budget" });
});

test.runIf(available("prlimit"))(
  "on a full disk nothing starts, caps still stop runs, and no ending is lost",
  async () => {
    const toml =
      PRICES +
      oneShot("job", "echo ran >> ran") +
      oneShot("spender", RELAY, "daily_cost_usd = 5") +
      oneShot("ends", `touch waits; ${awaitFile("go")}`);
    const fleet = asProcess(toml, { budget: FAR_DAY_START });
    const daemon = await fleet.boot();
    await fleet.trigger("spender");
    await fleet.trigger("ends");
    await fleet.becomes("ends", { run: { pid: expect.any(Number) } });
    const pid = (await fleet.view("spender")).run?.pid as number;
    // No file of the daemon's can be written any more.
    const limit = (size: string) => execFileSync("prlimit", ["--pid", String(daemon.pid), `--fsize=${size}:`]);
    limit("0");
    await expect(fleet.trigger("job")).rejects.toThrow("cannot be used");
    fleet.write("go");
    await fleet.say("spender", message("a", 6));
    await until(() => !alive(pid) && daemon.output.stdout.includes("ledger.lost"));
    expect(fleet.lines("ran")).toEqual([]);
    limit("unlimited");
    await fleet.recorded("ends", "success");
    expect(await fleet.recorded("spender", "budget_exceeded:daily_cost_usd")).toMatchObject([{ cost_usd: 6 }]);
    expect(await fleet.trigger("job")).toMatchObject({ result: "started" });
  },
);
