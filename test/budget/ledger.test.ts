import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { sql } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { openLedger } from "../../runtime/budgets/ledger/ledger.ts";
import { openPostgres } from "../../runtime/budgets/ledger/postgres.ts";
import { openSqlite } from "../../runtime/budgets/ledger/sqlite.ts";
import { ROOT, scratch } from "../support/cli.ts";
import { alive, startNode, until } from "../support/processes.ts";
import {
  asProcess,
  awaitFile,
  eventually,
  FAR_DAY_START,
  HOUR,
  IDLE,
  ledgers,
  MINUTE,
  NOON,
  oneShot,
  onFakeClock,
  sh,
} from "./support.ts";

const { each, hasPostgres, server } = ledgers();

describe.each(each)("on $kind", (ledger) => {
  test("eight processes that race for 40 runs admit exactly 40", async () => {
    const url = await ledger.url();
    const { configPath, folder } = asProcess(oneShot("job", "true", "max_runs_per_day = 40"), { url });
    const args = ["--import", "tsx", join(ROOT, "test/budget/racer.ts"), configPath, folder, String(NOON)];
    const racers = Array.from({ length: 8 }, () => startNode(args, { cwd: ROOT, input: null }));
    await until(() => racers.every((racer) => racer.output.stdout || racer.output.stderr));
    for (const racer of racers) racer.child.stdin.end("go");
    const ends = await Promise.all(racers.map((racer) => racer.ended));
    expect(ends.map((end) => end.stderr)).toEqual(Array(8).fill(""));
    const wins = ends.map((end) => Number(end.stdout.split("\n")[1]));
    expect(wins.reduce((a, b) => a + b)).toBe(40);
    expect(wins.filter(Boolean).length).toBeGreaterThan(1);
    const reopened = await openLedger({ url, host: null, folder });
    expect(await reopened.runs({ limit: 100 }).finally(() => reopened.close())).toHaveLength(40);
  });

  test("a ledger from a later release is refused, with no password in the message", async () => {
    const url = (await ledger.url())?.replace("postgres@", "postgres:hunter2@") ?? null;
    const options = { url, host: null, folder: scratch() };
    await (await openLedger(options)).close();
    const { db } = url ? openPostgres(url) : await openSqlite(join(options.folder, "ledger.db"));
    await sql`update ledger set version = 99`.execute(db).finally(() => db.destroy());
    const { message } = await openLedger(options).catch((error) => error);
    expect(message).toMatch(/version 99.*upgrade policygen/);
    expect(message).not.toContain("hunter2");
  });
});

/** A cable to the test's own server, which can be cut, or made to lose the answer to one admission. */
async function cable(url: string) {
  const sockets = new Set<Socket>();
  const state = { up: true, loseAnswer: false };
  const relay = createServer((near) => {
    if (!state.up) return near.destroy();
    const far = connect(server().port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("error", () => {}).on("close", () => to.destroy());
    }
    near.pipe(far);
    far.on("data", (chunk) => {
      if (!state.loseAnswer || !admitting) return near.write(chunk);
      state.loseAnswer = false;
      far.destroy();
    });
    let admitting = false;
    near.on("data", (chunk) => {
      admitting = chunk.includes("running");
    });
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  const cut = () => {
    state.up = false;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    cut();
    relay.close();
  });
  return { url: url.replace(`:${server().port}/`, `:${(relay.address() as AddressInfo).port}/`), cut, state };
}

describe.runIf(hasPostgres)("several hosts", () => {
  test("share slots in firing order, parks and schedules", async () => {
    const toml =
      ["a", "b", "c"].map((name) => oneShot(name, awaitFile("go"))).join("") +
      oneShot("refused", "echo insufficient_quota; exit 1", 'quota_group = "g"') +
      sh("member", IDLE, 'quota_group = "g"') +
      sh("hourly", "true", 'schedule = "TZ=UTC 0 * * * *"');
    const options = { url: await server().database(), budget: "max_concurrent = 1" };
    const [one, two] = [await onFakeClock(toml, options), await onFakeClock(toml, options)];
    await one.trigger("a");
    expect(await two.trigger("b")).toMatchObject({ result: "waiting" });
    one.setClock(NOON + 1);
    expect(await one.trigger("c")).toMatchObject({ result: "waiting" });
    one.write("go");
    await two.recorded("b", "running");
    expect(await one.view("c")).toMatchObject({ state: "waiting" });
    two.write("go");
    await one.recorded("c", "success");

    await Promise.all([one.tickAt(NOON + HOUR), two.tickAt(NOON + HOUR)]);
    await one.recorded("hourly", "success");
    await one.trigger("refused");
    await two.becomes("member", {
      state: "parked",
      run: null,
      next_at: new Date(NOON + 75 * MINUTE).toISOString().replace(".000", ""),
    });
    await one.recorded("hourly", "success");
  });

  test("a dead host's slot expires", async () => {
    const toml = oneShot("a", IDLE) + oneShot("b", "true");
    const options = { url: await server().database(), budget: "max_concurrent = 1", daemon: 'lease = "4s"' };
    const [dying, other] = [asProcess(toml, options), await onFakeClock(toml, { ...options, at: Date.now() })];
    const daemon = await dying.boot();
    await dying.trigger("a");
    expect(await other.trigger("b")).toMatchObject({ result: "waiting" });
    daemon.child.kill("SIGKILL");
    await other.recorded("b", "success");
    await other.recorded("a", "interrupted:host_lost");
  });

  test("a host that loses the database starts nothing, gives up its slot, and recovers", async () => {
    const link = await cable(await server().database());
    const toml =
      oneShot("slow", IDLE) +
      oneShot("job", "echo ran >> ran") +
      sh("agent", `echo up >> up; ${awaitFile("go")}; rm go`);
    const fleet = await onFakeClock(toml, { url: link.url, budget: "max_concurrent = 2", daemon: 'lease = "4s"' });
    await fleet.trigger("slow");
    const pid = await eventually(async () => (await fleet.view("slow")).run?.pid ?? Promise.reject());
    link.cut();
    await expect(fleet.trigger("job")).rejects.toThrow("cannot be used");
    fleet.write("go");
    fleet.setClock(NOON + MINUTE);
    await until(() => !alive(pid));
    expect([fleet.lines("ran"), fleet.lines("up")]).toEqual([[], ["up"]]);
    link.state.up = true;
    await fleet.recorded("slow", "interrupted:ledger_lost");
    fleet.setClock(NOON + HOUR);
    await fleet.recorded("agent", "success", "running");
    await fleet.recorded("job");
  });

  test("an admission whose answer is lost runs once", async () => {
    const link = await cable(await server().database());
    const fleet = await onFakeClock(oneShot("job", "echo ran >> ran"), { url: link.url });
    link.state.loseAnswer = true;
    await expect(fleet.trigger("job")).rejects.toThrow("cannot be used");
    await fleet.recorded("job", "success");
    expect(fleet.lines("ran")).toEqual(["ran"]);
  });

  test("eight daemons that race for 40 runs across a crash of the database run exactly 40", async () => {
    const shared = scratch();
    const script = `echo $POLICYGEN_RUN >> ${shared}/ran; [ $POLICYGEN_RUN -lt 15 ] || ${awaitFile(`${shared}/go`)}`;
    const toml = sh(
      "job",
      script,
      'max_runs_per_day = 40\nrestart_backoff = "1ms"\nrestart_backoff_max = "1ms"\ngive_up_after = 100',
    );
    const options = { url: await server().database(), budget: FAR_DAY_START };
    const hosts = Array.from({ length: 8 }, () => asProcess(toml, options));
    await Promise.all(hosts.map((host) => host.boot()));
    await eventually(async () => expect((await hosts[0].runs()).length).toBeGreaterThan(14));
    writeFileSync(join(shared, "go"), "");
    server().crash();
    server().start();
    await hosts[0].recorded("job", ...Array(40).fill("success"));
    for (const host of hosts) await host.becomes("job", { state: "over-budget", runs_today: 40 });
    const ran = readFileSync(join(shared, "ran"), "utf8").trim().split("\n");
    expect(ran.map(Number).sort((a, b) => a - b)).toEqual(Array.from({ length: 40 }, (_, i) => i + 1));
  });
});
