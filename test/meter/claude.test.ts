import { appendFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readTranscriptLine, responseOf } from "../../runtime/agents/claude/lines.ts";
import { Messages } from "../../runtime/agents/meter/messages.ts";
import { noCounts } from "../../runtime/agents/meter/usage.ts";
import { scratch } from "../support/cli.ts";
import { until } from "../support/processes.ts";
import { append, jsonl, LONG_AGO, now, startMeter } from "./support.ts";

const init = (session_id = "s1") => ({ type: "system", subtype: "init", session_id });
const usage = (output_tokens, more = {}) => ({
  input_tokens: 0,
  cache_creation_input_tokens: 0,
  cache_read_input_tokens: 0,
  ...more,
  output_tokens,
});
const said = (id, output, { timestamp = now(), model = "sonnet", content = [], ...more } = {}) => ({
  message: { model, id, type: "message", role: "assistant", content, stop_reason: null, usage: usage(output, more) },
  type: "assistant",
  timestamp,
});
const result = (total_cost_usd, outputTokens, own = outputTokens) => ({
  type: "result",
  session_id: "s1",
  is_error: false,
  total_cost_usd,
  usage: usage(own),
  modelUsage: { "sonnet[1m]": { outputTokens } },
});

async function start(options = {}, home = scratch()) {
  const run = await startMeter(home, options);
  const path = (name = "s1") => join(home, ".claude/projects/-some-project", `${name}.jsonl`);
  return { ...run, home, path };
}

test("three lines of one message with 9, 9 and 159 output tokens total 159, as they arrive", async () => {
  const run = await start();
  run.print(init(), said("m1", 9));
  expect(run.output()).toBe(9);
  append(run.path(), said("m1", 9), said("m1", 9), said("m1", 159));
  await until(() => run.output() > 9);
  run.print(said("m1", 9));
  expect(await run.end()).toMatchObject({ output: 159, usd: "0.002385", source: "priced" });
});

test("subagents count, their replays do not, and nor does any other session in the folder", async () => {
  const run = await start();
  run.print(init());
  append(run.path(), said("m1", 1));
  append(run.path("s1/subagents/agent-a"), { ...said("m1", 1), requestId: "new" }, said("m2", 10));
  append(run.path("s1/subagents/workflows/w/agent-b"), said("m3", 100, { model: "haiku" }));
  append(run.path("s10"), said("m4", 1000));
  expect(await run.end()).toMatchObject({ output: 111, usd: "0.000165", source: "unknown", unpriced: ["haiku"] });
});

test("each kind of token has its price, exactly", async () => {
  const run = await start();
  const more = {
    input_tokens: 1,
    cache_creation_input_tokens: 30,
    cache_read_input_tokens: 7,
    model: "sonnet-20250929",
  };
  const cache_creation = { ephemeral_5m_input_tokens: 20, ephemeral_1h_input_tokens: 10 };
  for (let index = 0; index < 1000; index++) run.print(said(`m${index}`, 2, { ...more, cache_creation }));
  // 1 * 3 + 2 * 15 + 20 * 3.75 + 10 * 6 + 7 * 0.3 = 170.1 millionths a message.
  expect(await run.end()).toMatchObject({ input: 1000, cacheWrite: 30_000, cacheRead: 7000, usd: "0.1701" });
});

test("partial events give the real output count", async () => {
  const run = await start();
  const event = (body) => ({ type: "stream_event", parent_tool_use_id: null, event: body });
  run.print(event({ type: "message_start", message: said("m1", 1).message }), said("m1", 1));
  run.print(event({ type: "message_delta", usage: { output_tokens: 81 } }));
  expect(run.output()).toBe(81);
});

test("a result's totals and cost stand for its turn, and a late transcript adds nothing to them", async () => {
  const run = await start();
  const line = said("m1", 200, { model: "unpriced", timestamp: new Date(Date.now()).toISOString() });
  run.print(init(), said("m1", 1, { model: "unpriced" }), result(0.1 + 0.2, 200));
  append(run.path(), line);
  expect(await run.end()).toMatchObject({ output: 200, usd: "0.3", source: "recorded", unpriced: [] });
  expect(run.turns).toEqual([true, false]);
});

test("results are running totals, which /clear restarts and a crash does not refund", async () => {
  const run = await start();
  run.print(result(1, 100), said("m2", 1000));
  expect(run.cost()).toBe("1.015");
  run.print(result(1.5, 1100, 1000), result(0.25, 5), result(0, 0));
  expect([run.cost(), run.output()]).toEqual(["1.75", 1105]);
});

test.each([
  ["carries its totals on", result(5.5, 1020, 20)],
  ["starts its totals at zero", result(0.5, 20)],
])("a resumed session that %s is charged for the new turn alone", async (_, last) => {
  const run = await start();
  const state = { type: "cost-state", totalCostUSD: 5, modelUsage: { sonnet: { outputTokens: 1000 } } };
  append(run.path(), said("old", 1000, { timestamp: LONG_AGO }), state, said("new", 20));
  append(run.path(), { ...state, totalCostUSD: 5.5 });
  run.print(init(), said("old", 1000), said("new", 1), last);
  expect(await run.end()).toMatchObject({ output: 20, usd: "0.5" });
});

test("a later run does not count a message again, even with the clock set back", async () => {
  const first = await start();
  first.print(init());
  append(first.path(), said("m1", 7));
  expect((await first.end()).output).toBe(7);
  const second = await start({ startedAtMs: Date.now() - 3_600_000 }, first.home);
  second.print(init());
  append(second.path(), said("m2", 20));
  expect((await second.end()).output).toBe(20);
});

test("with no stream, the session is the one that the process notes, and marks come from its transcript", async () => {
  const home = scratch({
    ".claude/sessions/42.json": { sessionId: "s1" },
    ".claude/sessions/43.json": { sessionId: "s2" },
  });
  const run = await start({ agent: "claude-code" }, home);
  run.meter.attach(42);
  const refusal = { ...said("e", 0, { content: [{ text: "Credit balance is too low" }] }), isApiErrorMessage: true };
  append(run.path(), { ...refusal, timestamp: LONG_AGO }, said("m1", 7), refusal, refusal);
  append(run.path("s2"), said("m2", 100));
  await until(() => run.output() === 7);
  expect(run.marks).toEqual(["success", "quota", "quota"]);
});

test("a transcript that is cut off, rotated, truncated or holds 50 MB lines loses and repeats nothing", async () => {
  const run = await start();
  run.print(init());
  const step = async (total, write) => {
    write();
    await until(() => run.output() >= total);
    expect(run.output()).toBe(total);
  };
  const cut = jsonl(said("m2", 2));
  await step(1, () => {
    append(run.path(), said("m1", 1));
    appendFileSync(run.path(), cut.slice(0, 90));
  });
  await step(3, () => appendFileSync(run.path(), cut.slice(90)));
  await step(15, () => {
    append(run.path(), said("m3", 4));
    renameSync(run.path(), join(run.home, "away"));
    append(run.path(), said("m1", 1), said("m4", 8));
  });
  await step(63, () => writeFileSync(run.path(), jsonl(said("m5", 16), said("m4", 8), said("m6", 32))));
  const text = 'é\\"\n\u0001'.repeat(3_600_000);
  const { message, ...rest } = said("m7", 64, { content: [{ text }] });
  await step(255, () =>
    append(run.path(), { type: "user", text }, { ...rest, message: { usage: 0, ...message } }, said("m8", 128)),
  );
  appendFileSync(run.path(), JSON.stringify(said("m9", 256)));
  expect((await run.end()).output).toBe(511);
});

test("one refusal is one mark, a retry notice says so, and prose is no error", async () => {
  const marks = [];
  const run = await start({ onMark: (mark) => marks.push(mark), now: () => 1_800_000_000_000 });
  const content = [{ type: "text", text: "You've hit your limit" }];
  run.print(
    said("m1", 5, { content }),
    { type: "rate_limit_event", rate_limit_info: { status: "allowed", overageStatus: "rejected" } },
    { type: "system", subtype: "api_retry", error: "rate_limit", error_status: 429, retry_delay_ms: 500 },
    { type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt: 1_800_003_600 } },
    { ...said("e", 0, { content }), error: "rate_limit" },
    { type: "result", subtype: "success", is_error: true, api_error_status: 429, result: content[0].text },
  );
  expect(marks).toEqual([
    { kind: "success" },
    { kind: "error", class: "quota", rule: "rate-limit", model: null, resetAtMs: null, retrying: true },
    { kind: "error", class: "quota", rule: "usage-limit", model: null, resetAtMs: 1_800_003_600_000, retrying: false },
  ]);
});

const share = (utilization, resetsAt = 4e9) => ({
  type: "rate_limit_event",
  rate_limit_info: { status: "allowed", unifiedWindows: { seven_day: { utilization, resetsAt } } },
  written_at: LONG_AGO,
});

test("each response repeats the share that was last reported, as of that response, until its window resets", async () => {
  const run = await start();
  const [second, startedAt] = [said("m2", 1), Date.parse(LONG_AGO) / 1000];
  // A quick tool's result comes before the end of the response that called it.
  run.print(init(), said("m1", 1), { type: "user" }, said("m1", 1), share(0.8), second, second);
  expect(run.sightings).toMatchObject([
    { at: startedAt },
    { source: "timed", at: Date.parse(second.timestamp) / 1000 },
  ]);
  run.print(share(0.9, startedAt + 60), said("m3", 1), result(1, 3));
  expect([run.shares(), run.notices]).toEqual([[80, 80, 90], ["s1"]]);
});

test.each([
  ["the next response", (run) => run.print(said("m2", 1))],
  ["the start of the next", (run) => run.print({ type: "stream_event", event: { type: "message_start" } })],
  ["an event with no window", (run) => run.print({ type: "rate_limit_event", rate_limit_info: { status: "allowed" } })],
  [
    "its end in the transcript",
    (run) => append(run.path(), { ...said("m1", 9), message: { ...said("m1", 9).message, stop_reason: "tool_use" } }),
  ],
])("a first response without a share is found out once, by %s", async (_, goOn) => {
  const run = await start();
  run.print(init(), said("m1", 1), { type: "user" }, { ...said("sub", 1), parent_tool_use_id: "t" }, said("m1", 1));
  expect(run.notices).toEqual(["s1"]);
  goOn(run);
  await until(() => run.notices.length > 1);
  run.print(said("m3", 1), result(1, 3));
  expect(run.notices).toEqual(["s1", "unreported"]);
});

test("a session id cannot name a file outside the projects", async () => {
  const run = await start();
  append(run.path(), said("m1", 1));
  append(join(run.home, ".claude/secret.jsonl"), said("m2", 5));
  run.print(init("../../secret"));
  expect((await run.end()).output).toBe(0);
});

test("skimming a line gives what parsing it gives", () => {
  const count = fc.nat(1e6);
  const decoy = { usage: usage(999), timestamp: LONG_AGO, message: { role: "user" } };
  const block = fc.oneof(
    fc.constant({ input: { a: 1, ...decoy } }),
    fc.string({ maxLength: 1500, size: "max" }),
    fc.jsonValue(),
  );
  const split = fc.record({ ephemeral_5m_input_tokens: count, ephemeral_1h_input_tokens: count }, { requiredKeys: [] });
  const keys = ["cache_creation", "output_tokens", "iterations", "service_tier"];
  const order = fc.shuffledSubarray(keys, { minLength: 3 });
  fc.assert(
    fc.property(
      fc.array(block, { maxLength: 3 }),
      count,
      fc.option(count),
      split,
      order,
      fc.boolean(),
      (content, output, read, parts, names, stampFirst) => {
        const values = {
          cache_creation: parts,
          output_tokens: output,
          iterations: [usage(3)],
          service_tier: "standard",
        };
        const { timestamp, ...rest } = said("m", 0, { content });
        const line = stampFirst ? { timestamp, ...rest } : { ...rest, timestamp };
        const first = { input_tokens: 5, cache_creation_input_tokens: 6, cache_read_input_tokens: read };
        line.message.usage = { ...first, ...Object.fromEntries(names.map((name) => [name, values[name]])) };
        const got = [];
        readTranscriptLine(
          Buffer.from(JSON.stringify(line)),
          (one) => got.push(one),
          (entry) => got.push(responseOf(entry)),
        );
        expect(got).toEqual([responseOf(line)]);
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});

test("among very many messages none is taken for another, and the latest are still known", () => {
  const messages = new Messages();
  const isNew = (index) => messages.see(`msg_${index * 7919}`, noCounts(), 0).isNew;
  const indexes = Array.from({ length: 300_000 }, (_, index) => index);
  expect(indexes.every(isNew)).toBe(true);
  expect(indexes.slice(-20_000).some(isNew)).toBe(false);
});

test("ids that an earlier run used are free only in a run that resumes, or goes on to a new message", async () => {
  const home = scratch();
  async function output(args, ...lines) {
    const run = await start({ args }, home);
    run.print(init(), ...lines);
    const inFlight = run.output();
    expect((await run.end()).output).toBe(inFlight);
    return inFlight;
  }
  const first = [said("a", 9), said("a", 159)];
  expect(await output([], ...first)).toBe(159);
  expect(await output([], ...first)).toBe(159);
  expect(await output([], ...first, result(0.5, 159))).toBe(159);
  expect(await output(["--resume", "s1"], ...first)).toBe(0);
  expect(await output([], ...first, said("b", 7))).toBe(7);
});

test("a run that names no session gets the new ones in its folder that are nobody else's", async () => {
  const home = scratch();
  const path = (id) => join(home, ".claude/projects", home.replace(/[^a-z\d]/gi, "-"), `${id}.jsonl`);
  append(path("earlier"), said("e", 1000));
  const [silent, named, slow] = await Promise.all([1, 2, 3].map(() => start({ agent: "claude-code" }, home)));
  named.print(init("named"));
  append(path("named"), said("n", 20));
  append(join(home, ".claude/sessions/1.json"), { sessionId: "persons" });
  append(path("persons"), said("p", 3000));
  append(path("own"), said("o", 5));
  append(path("slow"), said("s", 40));
  await until(() => silent.output() === 45);
  slow.print(init("slow"));
  expect([(await named.end()).output, (await slow.end()).output, (await silent.end()).output]).toEqual([20, 40, 5]);
});
