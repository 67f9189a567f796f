import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { runLogPath, runLogsFolder } from "../../runtime/budgets/logs/places.ts";
import { harmlessLine, logTail, readLog } from "../../runtime/budgets/logs/read.ts";
import { LogStore, withoutDeltas } from "../../runtime/budgets/logs/store.ts";
import { asProcess, awaitFile, echo, eventually, IDLE, ledgers, oneShot } from "../budget/support.ts";
import { CLI, policygen, scratch } from "../support/cli.ts";
import { startNode, until } from "../support/processes.ts";

const DELTA = { type: "stream_event", event: { type: "content_block_delta" } };
const SAID = { type: "assistant", message: { id: "1", content: [{ type: "text", text: "All \u001b[2Jtests pass" }] } };
const logs = (fleet, ...args) => policygen(["logs", ...args], { env: fleet.env });

test("each run has its own log, printed as readable and harmless lines, with no daemon", async () => {
  const script = `${echo(DELTA)}; ${echo(SAID)}; printf '\\033]0;title\\007\\033[31mred %s\\033[0m\\r\\n' $POLICYGEN_RUN`;
  const fleet = asProcess(oneShot("job", script));
  const daemon = await fleet.boot();
  await fleet.trigger("job");
  await fleet.recorded("job", "success");
  await fleet.trigger("job");
  await fleet.recorded("job", "success", "success");
  const { log } = await fleet.view("job");
  daemon.child.kill("SIGTERM");
  await daemon.ended;
  expect(logs(fleet, "1").stdout).toMatch(/^--- run 1 \(manual\) at \S+\n[^\n{]*tests pass\nred 1\n$/);
  expect(logs(fleet, "job", "--follow").stdout).toMatch(/^--- run 2 .*red 2\n$/s);
  expect(logTail(2, 4096, fleet.state).at(-1)).toBe("red 2");
  expect(readFileSync(log, "utf8")).toContain(JSON.stringify(SAID));
  expect(readFileSync(log, "utf8")).not.toContain("stream_event");
  expect(statSync(log).mode & 0o077).toBe(0);
  for (const name of ["3", "jbo", "../job"])
    expect(logs(fleet, name)).toMatchObject({ code: 2, stderr: expect.stringContaining("policygen runs") });
});

describe.each(ledgers().each)("on $kind", ({ url }) => {
  test("--follow prints as the run does, and ends with it", async () => {
    const fleet = asProcess(oneShot("job", `echo first; ${awaitFile("go")}; printf last`), { url: await url() });
    await fleet.boot();
    const { run } = await fleet.trigger("job");
    const follower = startNode([CLI, "logs", String(run), "--follow"], { env: fleet.env });
    await until(() => follower.output.stdout.includes("first"));
    fleet.write("go");
    expect(await follower.ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/\nfirst\nlast\n$/) });
  });
});

test("the logs that a harness's runs used to share are kept, and a run is found in them", async () => {
  const older =
    "--- run 70 (manual) at 2026-01-01T00:00:00Z\nseventy\n--- run 71 (manual) at 2026-01-02T00:00:00Z\nbegun\n";
  const newer = "ended\n--- run 72 (schedule) at 2026-01-03T00:00:00Z\nseventy-two\n";
  const files = { "state/policygen/logs/job.log.1": older, "state/policygen/logs/job.log": newer };
  const fleet = asProcess(oneShot("job", "echo new"), { files });
  const before = logs(fleet, "71").stdout;
  expect(before).toBe("--- run 71 (manual) at 2026-01-02T00:00:00Z\nbegun\nended\n");
  await fleet.boot();
  await fleet.trigger("job");
  await eventually(() => expect(fleet.read("state/policygen/logs/job.log")).toMatch(/^--- run 1 .*\nnew\n$/));
  expect(fleet.read("state/policygen/logs/job.log.0")).toBe(newer);
  expect(logs(fleet, "71").stdout).toBe(before);
});

test("a disk that does not answer holds up neither a run nor its cap", async () => {
  const spend = `head -c 50000000 /dev/zero | tr '\\0' x; echo; ${echo({ type: "usage", cost_usd: 2 })}; ${IDLE}`;
  const fleet = asProcess(
    oneShot("job", `${awaitFile("go")}; ${spend}`, "max_cost_usd = 1") + oneShot("other", "echo hi"),
  );
  await fleet.boot();
  await fleet.trigger("job");
  const path = runLogPath(fleet.state, 1);
  await until(() => statSync(path).size > 0);
  // Opening a named pipe blocks until it has a reader.
  execFileSync("sh", ["-c", 'rm "$0" && mkfifo "$0"', path]);
  fleet.write("go");
  await fleet.recorded("job", "budget_exceeded");
  await fleet.trigger("other");
  await fleet.recorded("other", "success");
  expect(lstatSync(path).isFIFO()).toBe(true);
  expect(logs(fleet, "2").code).toBe(2);
});

const LIMITS = { partBytes: 8192, totalBytes: 65_536, waitingBytes: 1 << 20 };
const linesOf = async (run, folder, isLive) => {
  const lines = [];
  await readLog(run, (line) => lines.push(line), isLive, folder);
  return lines;
};

test("the logs stay within their total, across restarts, and the oldest go first", async () => {
  const folder = scratch();
  for (const first of [1, 21]) {
    const store = new LogStore(folder, LIMITS);
    for (let run = first; run < first + 20; run++) {
      const log = store.open("job", run, "start\n");
      for (let line = 0; line < 10 * run; line++) log.stdout.write(`${"x".repeat(95)} ${line}\n`);
      log.end();
      await store.written();
      const sizes = readdirSync(runLogsFolder(folder)).map((name) => statSync(join(runLogsFolder(folder), name)).size);
      expect(sizes.reduce((a, b) => a + b)).toBeLessThanOrEqual(LIMITS.totalBytes);
    }
  }
  expect(await linesOf(20, folder)).toEqual([]);
  expect((await linesOf(39, folder)).at(-1)).toMatch(/ 389$/);
  expect((await linesOf(40, folder)).length).toBeGreaterThan(80);
});

test("a follower misses nothing when the log starts a new part", async () => {
  const folder = scratch();
  const store = new LogStore(folder, LIMITS);
  const log = store.open("job", 1, "0\n");
  let count = 1;
  const isLive = async () => {
    for (let more = 0; more < 130; more++) log.stdout.write(`${" ".repeat(100)}${count++}\n`);
    await store.written();
    return count < 400;
  };
  await store.written();
  expect((await linesOf(1, folder, isLive)).map(Number)).toEqual([...Array(count).keys()]);
});

test("what a full disk lost is said in the log", async () => {
  const folder = scratch({ logs: "in the way" });
  const store = new LogStore(folder, LIMITS);
  const log = store.open("job", 1, "12345\n");
  await store.written();
  rmSync(join(folder, "logs"));
  log.stderr.write("back\n");
  await store.written();
  expect(await linesOf(1, folder)).toEqual(["", "--- 6 bytes are missing: the disk was slow or full", "back"]);
});

test("however output is cut into chunks, only whole deltas are left out", () => {
  const delta = JSON.stringify(DELTA);
  const line = fc.oneof(fc.constantFrom(delta, `said ${delta}`, ""), fc.string());
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 200 }), (lines, size) => {
      const [bytes, filter] = [Buffer.from(lines.map((one) => `${one}\n`).join("")), withoutDeltas()];
      const kept = [];
      for (let at = 0; at < bytes.length; at += size) kept.push(...filter(bytes.subarray(at, at + size)));
      const others = (all) => all.filter((one) => one !== delta);
      expect(others(Buffer.concat(kept).toString().split("\n"))).toEqual([...others(lines), ""]);
      expect(Buffer.concat(withoutDeltas()(bytes)).toString().split("\n")).not.toContain(delta);
    }),
    { seed: 1 },
  );
});

test("no line is a command to a terminal", () => {
  const unit = fc.oneof(
    fc.constantFrom("\x1b", "\x9b", "[", "]", "\x07", "\r", "\b", "2J"),
    fc.string({ unit: "binary" }),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      for (const line of [text, JSON.stringify({ ...SAID, message: { content: [{ type: "text", text }] } })])
        expect(harmlessLine(line) ?? "").not.toMatch(/(?![\n\t])\p{Cc}/u);
    }),
    { seed: 1 },
  );
});
