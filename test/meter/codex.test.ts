import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readRolloutLine } from "../../runtime/agents/codex/rollout.ts";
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
    readRolloutLine(Buffer.from(text), { onCount: (count) => got.push(count) });
    return got;
  };
  const tokens = fc.tuple(fc.nat(), fc.oneof(fc.nat(), fc.double()), fc.nat()).map((counts) => usage(...counts));
  const info = fc.record({ total_token_usage: fc.option(tokens), last_token_usage: fc.option(tokens) });
  const type = fc.constantFrom("token_count", "agent_message");
  fc.assert(
    fc.property(type, fc.option(info), (kind, value) => {
      const line = { timestamp: LONG_AGO, type: "event_msg", payload: { type: kind, info: value } };
      expect(read(JSON.stringify(line))).toEqual(read(` ${JSON.stringify(line)}`));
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
