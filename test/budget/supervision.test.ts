import { createHmac } from "node:crypto";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { chargedTo } from "../../runtime/budgets/daemon/charges.ts";
import type { Charge } from "../../runtime/budgets/ledger/tables.ts";
import { totalMicros } from "../../runtime/budgets/ledger/writer.ts";
import { iso } from "../../runtime/budgets/units.ts";
import { freePort } from "../support/postgres.ts";
import { awaitFile, DAY, eventually, HOUR, IDLE, MINUTE, NOON, oneShot, onFakeClock, sh } from "./support.ts";

describe("crashes", () => {
  test("back off from a second to five minutes, give up at the tenth, and stay given up until a start", async () => {
    const fleet = await onFakeClock(sh("agent", `[ -e mended ] || exit 3; ${IDLE}`, 'restart_backoff_max = "2m"'));
    for (const seconds of [1, 2, 4, 8, 16, 32, 64, 120, 120]) {
      const atMs = fleet.now() + seconds * 1000;
      await fleet.becomes("agent", { state: "restarting", next_at: iso(atMs) });
      await fleet.tickAt(atMs);
    }
    await fleet.becomes("agent", { state: "failed", crashes: 10 });
    fleet.write("mended");
    await fleet.restart(NOON + 2 * DAY);
    expect(await fleet.runs()).toMatchObject(Array(10).fill({ outcome: "failed", exit_code: 3 }));
    expect(await fleet.start("agent")).toMatchObject({ result: "started" });
  });

  test("spend max_runs_per_day like any start", async () => {
    const fleet = await onFakeClock(sh("agent", "exit 1", "max_runs_per_day = 2"));
    await fleet.becomes("agent", { state: "restarting" });
    await fleet.tickAt(NOON + MINUTE);
    await fleet.recorded("agent", "failed", "failed");
    await fleet.tickAt(NOON + HOUR);
    expect(await fleet.view("agent")).toMatchObject({ state: "over-budget", runs_today: 2, enabled: true });
  });

  test("are counted afresh after a long life", async () => {
    const fleet = await onFakeClock(
      sh("agent", `[ $POLICYGEN_RUN = 1 ] || ${awaitFile("go")}; exit 1`, "give_up_after = 2"),
    );
    await fleet.becomes("agent", { crashes: 1 });
    await fleet.tickAt(NOON + MINUTE);
    await fleet.tickAt(NOON + HOUR);
    fleet.write("go");
    await fleet.becomes("agent", { state: "restarting", crashes: 1, next_at: iso(NOON + HOUR + 1000) });
  });

  test("a timeout and a missing program fail a one-shot, whose next firing still runs", async () => {
    const missing = '[harness.missing]\ncmd = "./nothing"\ntriggers = ["manual"]\n';
    const fleet = await onFakeClock(oneShot("slow", IDLE, 'timeout = "100ms"') + missing);
    await fleet.trigger("slow");
    await fleet.trigger("missing");
    await fleet.recorded("slow", "timeout");
    await fleet.recorded("missing", "failed:cannot_start");
    expect(await fleet.view("slow")).toMatchObject({ state: "failed" });
    expect(await fleet.trigger("slow")).toMatchObject({ result: "started" });
  });
});

describe("firings", () => {
  test("slots go in firing order, and a full group holds up no other", async () => {
    const job = (name: string, keys = "") => oneShot(name, awaitFile(`${name}.go`), keys);
    const group = 'quota_group = "g"';
    const toml = `[budget.group.g]\nmax_concurrent = 1\n${job("c")}${job("b")}${job("a")}${job("g1", group)}${job("g2", group)}`;
    const fleet = await onFakeClock(toml, { budget: "max_concurrent = 2" });
    for (const name of ["g1", "g2", "a", "b", "c"]) await fleet.trigger(name);
    const started = (...names: string[]) =>
      eventually(async () => expect((await fleet.runs()).map((run) => run.harness)).toEqual(names));
    await started("g1", "a");
    fleet.write("a.go");
    await started("g1", "a", "b");
    await fleet.restart();
    // The interrupted jobs keep their places.
    await started("g1", "a", "b", "g1", "b");
    fleet.write("g1.go");
    await started("g1", "a", "b", "g1", "b", "g2");
    fleet.write("b.go");
    await started("g1", "a", "b", "g1", "b", "g2", "c");
  });

  test.each([
    ["queue", ["success", "skipped:overlap", "success"]],
    ["skip", ["success", "skipped:overlap"]],
  ])("on_overlap = %s", async (overlap, expected) => {
    const fleet = await onFakeClock(oneShot("job", awaitFile("go"), `on_overlap = "${overlap}"`));
    for (let i = 0; i < 4; i++) await fleet.trigger("job");
    fleet.write("go");
    const records = await fleet.recorded("job", ...expected);
    expect(records.reduce((sum, record) => sum + record.firings, 0)).toBe(4);
  });

  test("a removed harness gives up its place in the queue", async () => {
    const kept = oneShot("first", awaitFile("go")) + oneShot("last", "true");
    const fleet = await onFakeClock(kept + oneShot("removed", "true"), { budget: "max_concurrent = 1" });
    for (const name of ["first", "removed", "last"]) await fleet.trigger(name);
    fleet.configure(kept);
    await fleet.daemon().reload();
    fleet.write("go");
    await fleet.recorded("last", "success");
  });

  test("a run does not inherit a webhook's secret", async () => {
    vi.stubEnv("HOOK_SECRET", "s3").stubEnv("OTHER", "kept");
    onTestFinished(() => void vi.unstubAllEnvs());
    const job = oneShot("job", 'echo "$HOOK_SECRET,$OTHER,$POLICYGEN_TRIGGER" > seen');
    const fleet = await onFakeClock(`[webhook.pr]\nsecret_env = "HOOK_SECRET"\n${job}`);
    await fleet.trigger("job");
    await fleet.recorded("job", "success");
    expect(fleet.lines("seen")).toEqual([",kept,manual"]);
  });

  test("on_overlap = replace", async () => {
    const fleet = await onFakeClock(oneShot("job", IDLE, 'on_overlap = "replace"'));
    await fleet.trigger("job");
    await fleet.trigger("job");
    await fleet.recorded("job", "stopped:replaced", "running");
  });

  test("a schedule fires on time, once for all that it missed, and not again when the clock is set back", async () => {
    const hourly = 'schedule = "TZ=UTC 30 * * * *"';
    const fleet = await onFakeClock(sh("job", "true", hourly) + sh("strict", "true", `${hourly}\ncatch_up = false`));
    expect(await fleet.view("job")).toMatchObject({ next_at: iso(NOON + 30 * MINUTE), runs_today: 0 });
    fleet.setClock(NOON + 30 * MINUTE);
    await fleet.recorded("job", "success");
    await fleet.recorded("strict", "success");
    await fleet.tickAt(NOON);
    await fleet.tickAt(NOON + 30 * MINUTE);
    await fleet.restart(NOON + 5 * HOUR);
    expect(await fleet.recorded("job", "success", "success")).toMatchObject([
      { trigger: "schedule" },
      { trigger: "catch_up" },
    ]);
    await fleet.recorded("strict", "success", "skipped:missed");
  });

  test("a webhook checks its signature, drops duplicates across a restart, and hands over its body", async () => {
    const port = await freePort();
    const keys = 'triggers = ["webhook.pr"]';
    const toml = `[webhook.pr]\nsecret = "s3"\n${sh("a", 'cat "$POLICYGEN_EVENT_FILE" >> seen', keys)}${sh("b", "true", keys)}`;
    const fleet = await onFakeClock(toml, { daemon: `listen = "127.0.0.1:${port}"` });
    const post = async (body: string, delivery: string, secret = "s3", name = "pr") => {
      const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
      const headers = { "x-hub-signature-256": signature, "x-github-delivery": delivery, connection: "close" };
      return (await fetch(`http://127.0.0.1:${port}/webhook/${name}`, { method: "POST", body, headers })).status;
    };
    expect(await post("forged\n", "1", "guess")).toBe(401);
    expect(await post("one\n", "1", "s3", "other")).toBe(404);
    expect((await Promise.all([post("one\n", "1"), post("one\n", "1")])).sort()).toEqual([200, 202]);
    await fleet.recorded("a", "success");
    await fleet.recorded("b", "success");
    await fleet.restart();
    expect(await post("one\n", "1")).toBe(200);
    expect(await post("two\n", "2")).toBe(202);
    await fleet.recorded("a", "success", "success");
    expect(fleet.lines("seen")).toEqual(["one", "two"]);
  });
});

test("a reload applies new caps, starts and stops harnesses, and keeps the old configuration for a bad file", async () => {
  const fleet = await onFakeClock(sh("stays", IDLE) + sh("goes", IDLE));
  fleet.configure(sh("stays", IDLE, "max_run_per_day = 3"));
  await fleet.daemon().reload();
  expect(await fleet.report()).toMatchObject({
    daemon: { problem: expect.stringContaining("max_run_per_day") },
    harnesses: [{ state: "running" }, { state: "running" }],
  });
  // Noticed with no signal.
  fleet.configure(sh("stays", IDLE, "max_runs_per_day = 3") + sh("comes", IDLE));
  await fleet.recorded("goes", "stopped:removed");
  await fleet.recorded("comes", "running");
  await fleet.recorded("stays", "running");
  expect(await fleet.report()).toMatchObject({ daemon: { problem: null }, harnesses: [{ max_runs_per_day: 3 }, {}] });
});

test("a run's charges always add up to its cost, and no day's is negative", () => {
  const steps = fc.array(fc.record({ micros: fc.nat(1000), day: fc.nat(3) }));
  fc.assert(
    fc.property(steps, (reports) => {
      let charges: readonly Charge[] = [];
      for (const { micros, day } of reports) {
        charges = chargedTo(charges, micros, day, day);
        expect(totalMicros(charges)).toBe(micros);
        expect(charges.every((charge) => charge.micros >= 0)).toBe(true);
        expect(new Set(charges.map((charge) => charge.day)).size).toBe(charges.length);
      }
    }),
    { seed: 1 },
  );
});
