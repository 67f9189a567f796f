import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readRolloutLine } from "../../runtime/agents/codex/rollout.ts";
import { RunningTotals } from "../../runtime/agents/codex/running-totals.ts";
import { noCounts } from "../../runtime/agents/meter/usage.ts";
import { scratch } from "../support/cli.ts";
import { until } from "../support/processes.ts";
import { append, jsonl, LONG_AGO, now, startMeter } from "./support.ts";

const usage = (output_tokens, input_tokens = 0, cached_input_tokens = 0) => ({
  input_tokens,
  cached_input_tokens,
  output_tokens,
});
const meta = (id, more = {}, timestamp = now()) => ({ timestamp, type: "session_meta", payload: { id, ...more } });
const context = (model) => ({ timestamp: now(), type: "turn_context", payload: { model } });
const counted = (total, last, timestamp = now()) => ({
  timestamp,
  type: "event_msg",
  payload: { type: "token_count", info: { total_token_usage: usage(total), last_token_usage: last && usage(last) } },
});
const started = (thread_id) => ({ type: "thread.started", thread_id });
const completed = (...counts) => ({ type: "turn.completed", usage: usage(...counts) });

async function start(options = {}, home = scratch()) {
  const path = (id, day = now()) =>
    join(home, ".codex/sessions", ...day.slice(0, 10).split("-"), `rollout-0-${id}.jsonl`);
  return { ...(await startMeter(home, options)), home, path };
}

test("usage arrives by model as the rollout grows, and neither a repeat nor the turn's total adds to it", async () => {
  const run = await start();
  run.print(started("a"), { type: "turn.started" });
  append(run.path("a"), meta("a"), context("gpt"), counted(100, 100), counted(100, 100));
  append(run.path("other"), meta("other"), counted(5000, 5000));
  await until(() => run.output() === 100);
  append(run.path("a"), context("o9"), counted(250, 150));
  run.print(completed(250));
  expect(await run.end()).toMatchObject({ output: 250, usd: "0.001", source: "unknown", unpriced: ["o9"] });
  expect(run.turns).toEqual([true, false]);
});

test("cached input is inside Codex's input, and the configured model prices a bare stream", async () => {
  const run = await start({ model: "gpt" });
  run.print(started("a"), completed(10, 1000, 900));
  expect(await run.end()).toMatchObject({ input: 100, cacheRead: 900, output: 10, usd: "0.0011", source: "priced" });
});

test.each([
  ["replays its parent's totals of 100 and 250", () => [counted(100, 100), counted(250, 150), counted(300, 50)]],
  ["replays them without the last request", () => [counted(100), counted(250), counted(300)]],
  ["starts from its parent's total", () => [counted(300, 50)]],
  ["starts from nothing", () => [counted(50, 50)]],
])("a fork that %s totals 300 with it, and 50 alone", async (_, lines) => {
  const together = await start();
  together.print(started("a"));
  append(together.path("a"), meta("a"), counted(100, 100), counted(250, 150));
  append(together.path("b"), meta("b", { forked_from_id: "a" }), meta("a"), ...lines());
  expect((await together.end()).output).toBe(300);

  const alone = await start();
  append(alone.path("a", LONG_AGO), meta("a"), counted(100, 100, LONG_AGO), counted(250, 150, LONG_AGO));
  append(alone.path("b"), meta("b", { forked_from_id: "a" }), ...lines());
  alone.print(started("b"), completed(lines().at(-1).payload.info.total_token_usage.output_tokens));
  expect((await alone.end()).output).toBe(50);
});

test("subagents count, and a person's fork of the thread does not", async () => {
  const run = await start();
  const spawnedBy = (parent_thread_id) => ({ source: { subagent: { thread_spawn: { parent_thread_id } } } });
  run.print(started("a"));
  append(run.path("a"), meta("a"), counted(1, 1));
  append(run.path("b"), meta("b", spawnedBy("a")), counted(10, 10));
  append(run.path("c"), meta("c", spawnedBy("b")), counted(100, 100));
  append(run.path("d"), meta("d", { forked_from_id: "a", source: "cli" }), counted(1001, 1000));
  expect((await run.end()).output).toBe(111);
});

test("a resumed thread's running total is not charged twice, with or without a rollout", async () => {
  const first = await start();
  first.print(started("a"), completed(250));
  expect((await first.end()).output).toBe(250);
  const second = await start({}, first.home);
  second.print(started("a"), completed(300));
  expect((await second.end()).output).toBe(50);

  const persons = await start();
  append(persons.path("a", LONG_AGO), meta("a"), counted(250, 250, LONG_AGO), counted(300, 50));
  persons.print(started("a"), completed(300));
  expect((await persons.end()).output).toBe(50);
});

test("totals that fall to zero, and a rollout that is rewritten or rotated, lose and repeat nothing", async () => {
  const run = await start();
  run.print(started("a"));
  const lines = [meta("a"), counted(100, 100), counted(0, 0), counted(30, 30)];
  append(run.path("a"), ...lines);
  await until(() => run.output() === 130);
  writeFileSync(run.path("a"), jsonl(context("gpt"), ...lines, counted(35, 5)));
  await until(() => run.output() > 130);
  renameSync(run.path("a"), join(run.home, "away"));
  append(run.path("a"), counted(42, 7));
  run.print(completed(42));
  expect((await run.end()).output).toBe(142);
});

const limited = (line, used_percent, limit_id = "codex") => ({
  ...line,
  payload: {
    ...line.payload,
    rate_limits: { limit_id, primary: used_percent && { used_percent, window_minutes: 10080, resets_at: 4e9 } },
  },
});
const recorded = (response_id, output, total, more = {}, timestamp = now()) => ({
  timestamp,
  type: "token_usage_record",
  payload: { thread_id: "a", response_id, usage: usage(output), thread_token_usage: usage(total), ...more },
});
const inBucket = (bucket, total, last) => limited(counted(total, last), null, bucket);

test.each([
  [
    "one comes again",
    1020,
    () =>
      [
        [990, 990],
        [1000, 10],
        [1010, 10],
        [1000, 10],
        [990, 990],
        [1020, 10],
      ].map((one) => counted(...one)),
  ],
  [
    "one comes late",
    1020,
    () =>
      [
        [990, 990],
        [1010, 10],
        [1000, 10],
        [1020, 10],
      ].map((one) => counted(...one)),
  ],
  ["they start again", 135, () => [counted(100, 100), counted(30, 30), counted(35, 5)]],
  [
    "two buckets share one",
    30,
    () => [inBucket("x", 10, 10), inBucket("y", 10, 10), inBucket("y", 20, 10), inBucket("x", 30, 10)],
  ],
  [
    "each bucket has its own",
    157,
    () => [inBucket("x", 100, 100), inBucket("y", 30, 30), inBucket("x", 120, 20), inBucket("y", 37, 7)],
  ],
  [
    "each bucket adds the same request to its own",
    127,
    () => [
      inBucket("x", 100, 100),
      inBucket("x", 120, 20),
      inBucket("y", 20, 20),
      inBucket("x", 127, 7),
      inBucket("y", 27, 7),
    ],
  ],
  [
    "they leave a compaction out",
    2015,
    () => [
      recorded("r1", 10, 10),
      counted(10, 10),
      recorded("r2", 2000, 2010),
      counted(10, 0),
      recorded("r3", 5, 2015),
      recorded("r3", 5, 2015),
      counted(15, 5),
    ],
  ],
  ["a record is missing", 15, () => [recorded("r1", 10, 10), counted(10, 10), counted(15, 5)]],
])("running totals where %s come to %d", async (_, expected, lines) => {
  const run = await start();
  run.print(started("a"));
  append(run.path("a"), meta("a"), ...lines());
  expect((await run.end()).output).toBe(expected);
});

test("running totals add up to their requests, however they are repeated and set back to zero", () => {
  const steps = fc.array(fc.tuple(fc.integer({ min: 1, max: 50 }), fc.nat(9), fc.nat(99)));
  fc.assert(
    fc.property(steps, (requests) => {
      const totals = new RunningTotals();
      const see = (line) => totals.see(...line.map((output) => ({ ...noCounts(), output })), "codex");
      let lines = [];
      for (const [tokens, then, which] of requests) {
        lines.push([(lines.at(-1)?.[0] ?? 0) + tokens, tokens]);
        see(lines.at(-1));
        if (then > 5) see(lines[which % lines.length]);
        if (then > 0) continue;
        see([0, 0]);
        lines = [];
      }
      expect(totals.sum.output).toBe(requests.reduce((sum, [tokens]) => sum + tokens, 0));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a record counts before its tool has ended, under its own model, and cache writes are inside the input", async () => {
  const run = await start();
  run.print(started("a"));
  const tokens = { ...usage(10, 1000, 400), cache_write_input_tokens: 300 };
  append(run.path("a"), meta("a"), context("o9"), recorded("r", 0, 0, { usage: tokens, model: "sonnet" }));
  await until(() => run.output() === 10);
  expect(await run.end()).toMatchObject({ input: 300, cacheRead: 400, cacheWrite: 300, usd: "0.002295" });
});

test.each([
  ["beside its history", now],
  ["whose history is in an old folder", () => LONG_AGO],
])("a reverted thread's rollout is followed, %s", async (_, day) => {
  const run = await start({ args: ["exec", "resume", "a"] });
  append(run.path("a", day()), meta("a"), counted(100, 100, LONG_AGO), counted(900, 800, LONG_AGO));
  append(run.path("a_b"), meta("a"), counted(130, 30));
  run.print(started("a"));
  await until(() => run.output() === 30);
  append(run.path("a_b"), counted(135, 5));
  run.print(completed(135));
  expect((await run.end()).output).toBe(35);
});

/** A Zstandard frame of one stored block. */
function compress(path, ...lines) {
  const text = Buffer.from(jsonl(...lines));
  const header = Buffer.from("28b52ffd0058000000", "hex");
  header.writeUIntLE((text.length << 3) | 1, 6, 3);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.zst`, Buffer.concat([header, text]));
}

test("a compressed rollout is history, for its thread and for a fork that replays it", async () => {
  const history = [meta("a"), counted(100, 100, LONG_AGO), counted(250, 150, LONG_AGO)];
  for (const unpacked of [false, true]) {
    const resumed = await start();
    compress(resumed.path("a", LONG_AGO), ...history);
    resumed.print(started("a"), { type: "turn.failed" });
    if (unpacked) append(resumed.path("a", LONG_AGO), ...history, counted(300, 50));
    resumed.print(completed(300));
    expect((await resumed.end()).output).toBe(50);
  }
  const fork = await start();
  compress(fork.path("a", LONG_AGO), ...history);
  append(fork.path("b"), meta("b", { forked_from_id: "a" }), counted(100, 100), counted(250, 150), counted(300, 50));
  fork.print(started("b"));
  expect((await fork.end()).output).toBe(50);
});

test("a share is a reading as of its line, unless it is history, a fork's replay or a model's own", async () => {
  const run = await start();
  append(run.path("a"), meta("a"), limited(counted(10, 10, LONG_AGO), 11));
  run.print(started("a"));
  const line = limited(counted(20, 10), 22);
  append(run.path("a"), limited(counted(20, 10), 99, "codex_spark"), line);
  await until(() => run.sightings.length > 0);
  expect(run.sightings).toMatchObject([{ source: "timed", at: Date.parse(line.timestamp) / 1000 }]);
  append(run.path("b"), meta("b", { forked_from_id: "a" }), limited(counted(10, 10), 11), limited(counted(30, 10), 33));
  run.meter.writeError(Buffer.from(jsonl(limited(counted(0, 0), 1))));
  await run.end();
  expect([run.shares(), run.notices]).toEqual([[22, 33], ["a"]]);
});

test("without --json, the banner names the session", async () => {
  const run = await start({ agent: "codex" });
  const id = "0199a213-81c0-7800-8aa1-bbab2a035a53";
  run.meter.writeError(Buffer.from(`model: gpt\n\x1b[1msession id:\x1b[0m ${id}\n`));
  append(run.path(id), meta(id), counted(7, 7));
  await until(() => run.output() === 7);
});

test("only a failed turn is a verdict", async () => {
  const run = await start();
  const message = "You've hit your usage limit.";
  const item = (type) => ({ type: "item.completed", item: { type, text: message } });
  run.print(started("a"), item("agent_message"), item("error"), { type: "error", message });
  run.print({ type: "turn.failed", error: { message } });
  expect(run.marks).toEqual(["success", "retry", "quota"]);
});

test("skimming a line gives what parsing it gives", () => {
  const read = (text) => {
    const got = [];
    readRolloutLine(Buffer.from(text), { onCount: (count) => got.push(count), onRecord: (record) => got.push(record) });
    return got;
  };
  const tokens = fc.tuple(fc.nat(), fc.oneof(fc.nat(), fc.double()), fc.nat()).map((counts) => usage(...counts));
  const info = fc.record({ total_token_usage: fc.option(tokens), last_token_usage: fc.option(tokens) });
  const type = fc.constantFrom("token_count", "agent_message");
  fc.assert(
    fc.property(type, fc.option(info), fc.option(fc.jsonValue(), { nil: undefined }), (kind, value, rate_limits) => {
      const line = { timestamp: LONG_AGO, type: "event_msg", payload: { type: kind, info: value, rate_limits } };
      expect(read(JSON.stringify(line))).toEqual(read(` ${JSON.stringify(line)}`));
    }),
    { seed: 1, numRuns: 1000 },
  );
  const name = fc.constantFrom("a-1", "", "é", null);
  fc.assert(
    fc.property(fc.tuple(name, name, name, name), fc.tuple(tokens, tokens, tokens), (names, usages) => {
      const keys = "thread_id turn_id response_id model usage turn_token_usage thread_token_usage".split(" ");
      const payload = Object.fromEntries([...names, ...usages].map((value, index) => [keys[index], value]));
      const text = JSON.stringify({ timestamp: LONG_AGO, ordinal: 1, type: "token_usage_record", payload });
      expect(read(text)).toEqual(read(` ${text}`));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a total that has not grown since an earlier run was counted from zero, unless the run resumes", async () => {
  const home = scratch();
  for (const [args, total, expected] of [
    [[], 100, 100],
    [[], 100, 100],
    [["exec", "resume", "a"], 100, 0],
    [["exec", "resume", "a"], 60, 60],
    [[], 90, 30],
  ]) {
    const run = await start({ args }, home);
    run.print(started("a"), completed(total));
    expect((await run.end()).output).toBe(expected);
  }
});

test("a run that names no thread gets the new ones in its folder that are no person's", async () => {
  const run = await start({ agent: "codex" });
  append(run.path("own"), meta("own", { cwd: run.home }), counted(7, 7));
  append(run.path("persons"), meta("persons", { cwd: run.home, source: "cli" }), counted(100, 100));
  append(run.path("away"), meta("away", { cwd: "/elsewhere" }), counted(200, 200));
  append(run.path("old"), meta("old", { cwd: run.home }, LONG_AGO), counted(400, 400));
  await until(() => run.output() > 0);
  expect((await run.end()).output).toBe(7);
});
