import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough, Readable, Writable } from "node:stream";
import { describe, expect, test } from "vitest";
import { parseResetAt, runChild, runDispatch } from "../../runtime/index.ts";
import { scratch } from "../support/cli.ts";
import { alive, until } from "../support/processes.ts";
import { event, iso, RESET } from "./world.ts";

const sh = (script, more = {}) => ({ command: "sh", args: ["-c", script], cwd: scratch(), graceMs: 100, ...more });
const read = (job, name) => readFileSync(join(job.cwd, name), "utf8");
const CAPPED = { capped: true, windows: ["7d"], resetAt: iso(RESET) };
const refusal = (more = {}) =>
  JSON.stringify({ ok: false, detail: "rate-limited", resume_at: new Date(Date.now() + 150).toISOString(), ...more });

function recorder() {
  const events = [];
  return {
    events,
    onParkEvent: (event) => events.push({ ...event, now: Date.now() }),
    parks: () => events.filter(({ kind }) => kind === "parked"),
  };
}

describe("runChild", () => {
  test("abort stops the tree and settles as 75, abortedByCap, whatever the child's own code", async () => {
    const cap = new AbortController();
    const job = sh(`trap 'exit 0' TERM; (trap '' TERM; exec sleep 300) & echo $! > pid; wait`, { abort: cap.signal });
    const result = runChild(job);
    const pid = await until(() => Number(read(job, "pid")));
    const metadata = { provider: "codex", resetAt: iso(RESET) };
    cap.abort(metadata);
    expect(await result).toMatchObject({
      code: 75,
      signal: "SIGTERM",
      abortedByCap: true,
      killedByBudget: false,
      metadata,
      teardownEvidence: { survivors: [] },
    });
    expect(alive(pid)).toBe(false);
  });

  test("a budget stop is told apart, and the first reason stands", async () => {
    const [cap, budget] = [new AbortController(), new AbortController()];
    const results = [
      runChild(sh("sleep 300", { abort: cap.signal, budget: budget.signal })),
      runChild(sh("sleep 300", { budgetMs: 20 })),
    ];
    budget.abort();
    cap.abort({});
    const stopped = { code: null, signal: "SIGTERM", killedByBudget: true, abortedByCap: false };
    expect(await Promise.all(results)).toMatchObject([stopped, stopped]);
  });

  test("abort after a natural exit is a no-op", async () => {
    const cap = new AbortController();
    const onSpawn = (tree) => tree.child.on("exit", () => cap.abort({}));
    expect(await runChild(sh("cat; exit 3", { abort: cap.signal, onSpawn, input: "hello" }))).toMatchObject({
      code: 3,
      abortedByCap: false,
      stdoutTail: "hello",
    });
  });

  test("an abort that came first spawns nothing", async () => {
    const job = sh("touch spawned", { abort: AbortSignal.abort({}) });
    expect(await runChild(job)).toMatchObject({ code: 75, abortedByCap: true });
    expect(existsSync(join(job.cwd, "spawned"))).toBe(false);
  });

  test("a slow reader gets every byte, and the result keeps the last 4 KiB", async () => {
    const chunks = [];
    const stdout = new Writable({
      write: (chunk, _, done) => void setTimeout(done, 3 * Math.sign(chunks.push(chunk))),
    });
    const expected = Array.from({ length: 99_999 }, (_, n) => `${n + 1}\n`).join("");
    const { stdoutTail } = await runChild(sh("seq 99999", { stdout }));
    await new Promise((resolve) => stdout.end(resolve));
    expect(Buffer.concat(chunks).toString() === expected).toBe(true);
    expect(stdoutTail).toBe(expected.slice(-4096));
  });
});

describe("runDispatch", () => {
  test("a capped poll aborts the child, parks it, and retries with the same arguments and input", async () => {
    const { events, onParkEvent, parks } = recorder();
    const input = new PassThrough();
    input.write("first\n");
    const job = sh('read -r line; echo "$line" >> seen; [ -f wip ] || { touch wip; sleep 300; }; cat >> seen');
    const capPoll = () => (existsSync(join(job.cwd, "wip")) && parks().length < 12 ? CAPPED : { capped: false });
    const result = runDispatch({ ...job, input, capPoll, capPollMs: 20, onParkEvent });
    await until(() => parks().length > 0);
    input.end("second\n");
    expect(await result).toMatchObject({ code: 0, abortedByCap: false, parkCount: 0, capParkCount: 12 });
    expect(read(job, "seen")).toBe("first\nfirst\nsecond\n");
    expect(events.map(({ kind }) => kind)).toEqual(["aborted", ...Array(12).fill("parked"), "resumed"]);
    expect(events[0]).toMatchObject({ windows: ["7d"], teardown: { survivors: [] } });
    for (const { cap, resetAt, now } of parks()) expect([cap, parseResetAt(resetAt) <= now + 20]).toEqual([true, true]);
  });

  test.each([iso(RESET), "2001-01-01T00:00:00Z", "soon", null])(
    "with the reset %s a cap spawns nothing, and parks for a poll each time",
    async (resetAt) => {
      const job = sh("touch spawned");
      const begun = Date.now();
      const result = await runDispatch({
        ...job,
        capPoll: () => ({ ...CAPPED, resetAt }),
        capPollMs: 30,
        maxCapParks: 3,
        provider: "codex",
      });
      expect(result).toMatchObject({
        code: 75,
        abortedByCap: true,
        capParkCount: 3,
        parkCount: 0,
        metadata: { provider: "codex" },
      });
      expect(parseResetAt(result.metadata.resetAt)).toBeLessThanOrEqual(Date.now() + 30);
      expect(Date.now() - begun).toBeGreaterThanOrEqual(85);
      expect(existsSync(join(job.cwd, "spawned"))).toBe(false);
    },
  );

  test("a cap whose reset comes before the next poll is released then", async () => {
    const reset = Date.now() + 100;
    const capPoll = () => ({ capped: Date.now() < reset, resetAt: new Date(reset).toISOString() });
    expect(await runDispatch({ ...sh("true"), capPoll, capPollMs: 3_600_000 })).toMatchObject({ code: 0 });
  });

  test("a child's own exit 75 uses the ordinary counter, up to maxParks", async () => {
    const job = sh(`echo try >> tries; echo '${refusal()}'; echo bye; exit 75`, { input: Readable.from(["x"]) });
    expect(await runDispatch({ ...job, initialParkCount: 0, maxParks: 1 })).toMatchObject({
      code: 75,
      abortedByCap: false,
      parkCount: 1,
      capParkCount: 0,
    });
    expect(await runDispatch({ ...job, input: "", initialParkCount: 8 })).toMatchObject({ code: 75, parkCount: 8 });
    expect(read(job, "tries")).toBe("try\n".repeat(3));
  });

  test("a wrapper's own cap gate parks on the cap's counter", async () => {
    const job = sh(
      `echo >> tries; [ $(wc -l < tries) -gt 10 ] || { echo '${refusal({ reason: "spend-cap" })}'; exit 75; }`,
    );
    expect(await runDispatch({ ...job, capPollMs: 5 })).toMatchObject({ code: 0, parkCount: 0, capParkCount: 10 });
  });

  test("a quota error parks on the ordinary counter", async () => {
    const job = sh(`[ -f once ] || { touch once; echo "You've hit your usage limit." >&2; exit 1; }`);
    expect(await runDispatch({ ...job, capPollMs: 5 })).toMatchObject({ code: 0, parkCount: 1, capParkCount: 0 });
  });

  test.each([
    ["a failure", "echo broken >&2; exit 3", 3],
    ["exit 75 with no time", `echo '${refusal({ resume_at: undefined })}'; exit 75`, 75],
    ["a failure after a usage warning", `echo '${event(0.8)}'; exit 1`, 1],
    ["exit 75 with an impossible time", `echo '${refusal({ resume_at: "2030-02-30T00:00:00Z" })}'; exit 75`, 75],
    [
      "a success that talks of limits",
      `echo "I made it handle this:"; echo "You've hit your usage limit."; echo '${refusal()}'`,
      0,
    ],
  ])("without capPoll, %s gives runChild's result", async (_, script, code) => {
    const { events, onParkEvent } = recorder();
    const result = await runDispatch({ ...sh(script), capPoll: null, onParkEvent });
    expect(result).toEqual({ ...(await runChild(sh(script))), parkCount: 0, capParkCount: 0 });
    expect([result.code, events]).toEqual([code, []]);
  });

  test.each([null, undefined, new Set(["7d"])])(
    "a capped poll starts nothing when its windows are %o",
    async (windows) => {
      const job = sh("touch ran", { capPoll: () => ({ capped: true, windows }), capPollMs: 5, maxCapParks: 1 });
      expect(await runDispatch(job)).toMatchObject({ code: 75, abortedByCap: true });
      expect(existsSync(join(job.cwd, "ran"))).toBe(false);
    },
  );

  test("a poll that throws kills nothing and frees nothing; a cancel ends the park", async () => {
    const { events, onParkEvent, parks } = recorder();
    const broken = () => Promise.reject(new Error("no answer"));
    expect(await runDispatch({ ...sh("sleep 0.1"), capPoll: broken, capPollMs: 5 })).toMatchObject({
      code: 0,
      capParkCount: 0,
    });
    const cancel = new AbortController();
    const capPoll = () => (events.length === 0 ? CAPPED : broken());
    const result = runDispatch({ ...sh("true"), capPoll, capPollMs: 5, onParkEvent, cancel: cancel.signal });
    await until(() => parks().length > 2);
    cancel.abort();
    expect(await result).toMatchObject({ code: null, cancelled: true });
  });

  test("bad options are refused before anything starts", async () => {
    await expect(runDispatch({ ...sh("true"), capPollMs: 0 })).rejects.toThrow(
      "capPollMs must be a whole number from 1",
    );
    await expect(runDispatch({ args: [] })).rejects.toThrow("command must be");
  });
});
