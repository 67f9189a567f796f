import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { scratch } from "../support/cli.ts";
import { EXIT, jsonl, startMeter } from "./support.ts";

const NOW_MS = Date.parse("2026-08-12T18:00:00Z");
const LIMIT = "You've hit your limit · resets 9pm (UTC)";
const RESET_MS = Date.parse("2026-08-12T21:00:00Z");

async function failureOf(exit, ...events) {
  const run = await startMeter(scratch(), { now: () => NOW_MS });
  run.print(...events);
  return run.failure({ stdoutTail: jsonl(...events), ...exit });
}

const failed = (result, more = {}) => ({ type: "result", is_error: true, result, ...more });

test.each([
  LIMIT,
  `\x1b[31m■ You’ve hit your usage limit.\x1b[0m\r\nTry again in 3 hours.\r\n`,
  `Claude AI usage limit reached|${RESET_MS / 1000}`,
  "API Error: 429 Too Many Requests, retry after 10800 seconds",
])("a whole output of %j is a quota failure, even with exit 0", async (stdoutTail) => {
  expect(await failureOf({ stdoutTail })).toMatchObject({ kind: "quota", resetAtMs: RESET_MS, own: false });
  expect(await failureOf({ stdoutTail, whole: false })).toBeNull();
});

test.each([
  "I fixed the crash when the usage limit is reached.",
  "Rate limit exceeded errors are now retried.",
  `The message now reads: ${LIMIT}`,
  "Error: 429 Too Many Requests\nSynced 12 files.",
  "",
])("%j with exit 0 is a success", async (stdoutTail) => {
  expect(await failureOf({ stdoutTail })).toBeNull();
});

test.skipIf(!process.env.POLICYGEN_DATA)(
  "of the collected messages, only quota ones fail a run that exits 0",
  async () => {
    const lines = readFileSync(join(process.env.POLICYGEN_DATA, "error-messages.jsonl"), "utf8").trim().split("\n");
    for (const { text, class: kind } of lines.map((line) => JSON.parse(line))) {
      expect.soft((await failureOf({ stdoutTail: text }))?.kind, text).toBe(kind === "quota" ? kind : undefined);
    }
  },
);

test("an agent that was answered may print a limit's very words", async () => {
  expect(await failureOf({ stdoutTail: LIMIT }, { type: "usage" })).toBeNull();
});

test("a limit on one model keeps its family and exact reset through each retelling", async () => {
  const rate_limit_info = { status: "rejected", resetsAt: RESET_MS / 1000 + 30, rateLimitType: "seven_day_opus" };
  const refusal = { type: "assistant", error: "rate_limit", api_error_params: { rate_limit_info } };
  const events = [{ type: "rate_limit_event", rate_limit_info }, refusal, failed(LIMIT)];
  expect(await failureOf({ code: 1 }, ...events)).toMatchObject({ model: "opus", resetAtMs: RESET_MS + 30_000 });
});

test.each([
  [
    "a plain command's tail",
    { code: 1, stderrTail: "curl: connection refused" },
    [],
    { kind: "transport", own: false },
  ],
  ["a tail after a signal", { code: null, stdoutTail: LIMIT }, [], { kind: "quota", own: false }],
  [
    "a verdict, over what was logged",
    { code: 1, stderrTail: "429" },
    [failed("Overloaded")],
    { kind: "transport", own: true },
  ],
  ["a verdict whose exit code was lost", {}, [failed("Not logged in")], { kind: "auth", own: true }],
  [
    "a quota error, with the tail's reset",
    { code: 1, stderrTail: LIMIT },
    [failed("429")],
    { resetAtMs: RESET_MS, own: true },
  ],
  [
    "Claude Code's budget in plain text",
    { code: 1, stdoutTail: "Error: Exceeded USD budget (1)" },
    [],
    { kind: "own-budget" },
  ],
  [
    "a move that an older Claude Code cannot make",
    { code: 1, stderrTail: "error: unknown option '--allow-account-switch'" },
    [],
    { kind: "history-refused" },
  ],
  ["a hook that ended the turn", {}, [{ type: "result", terminal_reason: "hook_stopped" }], { kind: "hook-refused" }],
])("the failure is %s", async (_, exit, events, expected) => {
  expect(await failureOf(exit, ...events)).toMatchObject(expected);
});

test.each([
  ["a crash", { code: 1, stderrTail: "TypeError: x is not a function" }, []],
  ["an error that the agent got past", {}, [failed(LIMIT), { type: "result", is_error: false }]],
  ["an error that a program printed and survived", {}, [{ type: "error", message: "connection reset" }]],
  ["a refused request in a new conversation", { code: 1 }, [failed("API Error: 400", { api_error_status: 400 })]],
])("%s has no named failure", async (_, exit, events) => {
  expect(await failureOf(exit, ...events)).toBeNull();
});

test("marks keep their order while the classifier loads", async () => {
  vi.resetModules();
  const { createMeter } = await import("../../runtime/agents/meter/meter.ts");
  const marks = [];
  const onMark = (mark) => marks.push(mark.class ?? mark.kind);
  const meter = await createMeter({ cwd: "/", env: {}, startedAtMs: 0, prices: new Map(), onMark });
  meter.write(Buffer.from(jsonl({ type: "usage" }, failed("Overloaded"), { type: "usage" }, failed(LIMIT))));
  expect(marks).toEqual(["success"]);
  expect(await meter.close(EXIT)).toMatchObject({ kind: "quota" });
  expect(marks).toEqual(["success", "transport", "success", "quota"]);
});
