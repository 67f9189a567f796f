import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { classify } from "../../runtime/agents/classify/classify.ts";
import { parseResetAt } from "../../runtime/agents/classify/instant.ts";
import { RULES } from "../../runtime/agents/classify/rules.ts";
import { formatInstant } from "../../runtime/system/instant.ts";
import { policygen } from "../support/cli.ts";

/** A Wednesday, 14:20 in New York. */
const NOW = "2026-08-12T18:20:11Z";
const EPOCH_20H = Date.parse("2026-08-12T20:00:00Z") / 1000;

function read(text, now = NOW, timeZone = "America/New_York") {
  const { class: kind, resetAtMs } = classify(text, { nowMs: Date.parse(now), timeZone });
  return [kind, resetAtMs === null ? null : formatInstant(resetAtMs)];
}

test.skipIf(!process.env.POLICYGEN_DATA)("the collected messages get their class and reset, however printed", () => {
  const lines = readFileSync(join(process.env.POLICYGEN_DATA, "error-messages.jsonl"), "utf8").trim().split("\n");
  expect(lines.length).toBeGreaterThan(50);
  const printings = [
    (text) => text,
    (text) => `Working on it.\r\n\x1b[31m${text}\x1b[0m\r\nProcess exited with code 1\r\n`,
    (text) => JSON.stringify({ type: "result", subtype: "success", is_error: true, result: text }),
    (text) => JSON.stringify({ type: "turn.failed", error: { message: text } }),
    (text) => text.replace(/(.{1,40})(?: |$)/g, "  $1\n"),
  ];
  for (const { text, now, tz, class: kind, reset_at } of lines.map((line) => JSON.parse(line))) {
    for (const print of printings) expect.soft(read(print(text), now, tz), print(text)).toEqual([kind, reset_at]);
  }
});

test("other wordings get their class", () => {
  let kind = "";
  for (const line of readFileSync(new URL("wordings.txt", import.meta.url), "utf8")
    .trim()
    .split("\n")
    .slice(1)) {
    if (/^\[\w+\]$/.test(line)) kind = line.slice(1, -1);
    else expect.soft(read(line.replaceAll("⏎", "\n"))[0], line).toBe(kind);
  }
});

test.each([
  [`|${EPOCH_20H}`, "08-12T20:00:00"],
  ["|9999999999", "08-20T18:20:11"],
  ["|1000000000", null],
  [`{"X-RateLimit-Reset":"${EPOCH_20H}000"}`, "08-12T20:00:00"],
  [`{"resetsAt":${EPOCH_20H}}`, "08-12T20:00:00"],
  ["resets 3pm (America/Los_Angeles)", "08-12T22:00:00"],
  ["resets 3pm (America/Argentina/Buenos_Aires)", null],
  ["resets 4pm", "08-12T20:00:00"],
  ["resets 4 PM.", "08-12T20:00:00"],
  ["resets at 16:00", "08-12T20:00:00"],
  ["resets 12am", "08-13T04:00:00"],
  ["resets 12pm", "08-13T16:00:00"],
  ["resets at midnight UTC", "08-13T00:00:00"],
  ["resets at midnight Pacific Time", "08-13T07:00:00"],
  ["resets tomorrow at 9am", "08-13T13:00:00"],
  ["resets Fri 9:30am (Asia/Kolkata)", "08-14T04:00:00"],
  ["resets Wed 9am", "08-19T13:00:00"],
  ["resets on Monday", "08-17T04:00:00"],
  ["resets Aug 15", "08-15T04:00:00"],
  ["resets 15 Aug at 09:00", "08-15T13:00:00"],
  ["resets 9am on Aug 15", "08-15T13:00:00"],
  ["resets Aug 11, 7am", null],
  ["resets Feb 30, 7am", null],
  ["Access resets at 9:00 PM GMT+2.", "08-12T19:00:00"],
  ["Access resets at 1:30 AM GMT+5:30.", "08-12T20:00:00"],
  ["Access resets at 4:00\u202fPM EDT.", "08-12T20:00:00"],
  ["reset at 2026-08-13 04:00:00 +0800 CST", "08-12T20:00:00"],
  ["reset at 2026-08-12T16:00:00", "08-12T20:00:00"],
  ["until 2026-08-12T22:00:00.000001+02:00", "08-12T20:00:01"],
  ["next window: 2026-08-12T20:00:00Z", "08-12T20:00:00"],
  ["[2026-08-12T18:20:11.400Z]", null],
  ["try again at 2:20 PM.", null],
  ["try again at 1:21 PM.", null],
  ["try again at 1:20 PM.", "08-13T17:20:00"],
  ["try again at Aug 12th, 2026 2:20 PM.", null],
  ["try again in 2h", "08-12T20:20:11"],
  ["try again in 7m12.5s.", "08-12T18:27:24"],
  ["Try again in ~90 min.", "08-12T19:50:11"],
  ["try again in an hour", "08-12T19:20:11"],
  ["try again in less than a minute.", "08-12T18:21:11"],
  ["try again in 30 days", "08-20T18:20:11"],
  ["resets in 01:30:00", "08-12T19:50:11"],
  ["Please wait 60 seconds before retrying.", "08-12T18:21:11"],
  ["Please retry after 6 seconds.", "08-12T18:20:17"],
  ["\nRetry-After: 120", "08-12T18:22:11"],
  ["\nRetry-After: Wed, 12 Aug 2026 20:00:00 GMT", "08-12T20:00:00"],
  ['{"retry_after_ms":1500}', "08-12T18:20:13"],
  ['{"resets_in_seconds":60}', "08-12T18:21:11"],
  [String.raw`"{\"retryDelay\": \"34s\"}"`, "08-12T18:20:45"],
  ["will reset after 0s.", null],
  ["resets 9pm, so try again in 10 minutes", "08-12T18:30:11"],
  ["Retrying in 5 seconds (attempt 2/10)", null],
  ["You can send more messages in 45 minutes", "08-12T19:05:11"],
  ["usable again after 18:00", "08-12T22:00:00"],
  ["back at 6pm", "08-12T22:00:00"],
  ["will be refilled in 3 hours", "08-12T21:20:11"],
  ["for another 20 minutes", "08-12T18:40:11"],
  ["限额将在 2026-08-13 05:38:28 重置", "08-13T09:38:28"],
  ["Please wait 2 minutes\nError: 429 Too Many Requests", "08-12T18:22:11"],
  ["\nPlease wait 2 minutes\nError: giving up\nUsage limit reached\nError: status 429", "08-12T18:22:11"],
  ["Please wait 2 minutes\nRetrying (2/3)\nError: 429 Too Many Requests", null],
  ["resets 2026-08-15", "08-15T04:00:00"],
  ["resets 20260815", "08-15T04:00:00"],
  ["and will reset when your monthly cycle ends on 8/15/2026.", "08-15T04:00:00"],
  ["(next allowance: 2026-08-15)", "08-15T04:00:00"],
  ["限额将在 2026年8月15日 重置", "08-15T04:00:00"],
  ["for model-2026-08-15, since 2026-08-01", null],
  ["retry 3/5", null],
  ["resets every 5 hours", null],
])("the reset in %j", (text, reset) => {
  expect(read(`Usage limit reached ${text}`)).toEqual(["quota", reset && `2026-${reset}Z`]);
});

test.each([
  ["You've hit your Opus limit · resets Aug 15, 3pm", "opus"],
  ["Sonnet weekly limit reached", "sonnet"],
  ["You’ve hit your usage limit for GPT-5.3-Codex-Spark. Switch to another model now.", "gpt-5.3-codex-spark"],
  ["You've hit your weekly limit. Opus uses it up faster than Sonnet.", null],
  ["429 Rate limit reached for gpt-4o in organization org-1", null],
])("the one model that %j is limited to", (text, model) => {
  expect(classify(text, { nowMs: Date.parse(NOW) })).toMatchObject({ class: "quota", model });
});

test("a date with no year is the nearest one", () => {
  expect(read("Weekly limit reached · resets Jan 2, 7am", "2026-12-30T00:00:00Z")[1]).toBe("2027-01-02T12:00:00Z");
});

describe("in an agent's output", () => {
  const jsonl = (...events) => events.map((event) => JSON.stringify(event)).join("\n");
  const prose = { type: "assistant", message: { content: [{ text: "usage limit reached" }] }, session_id: "s" };
  const limits = (info) => ({ type: "rate_limit_event", rate_limit_info: { resetsAt: EPOCH_20H, ...info } });

  test("prose, tool output and a healthy limit event are no errors, even when cut off", () => {
    const tool = { type: "item.completed", item: { aggregated_output: "429 Too Many Requests" } };
    const output = jsonl(prose, tool, prose, limits({ status: "allowed", overageStatus: "rejected" }));
    for (const text of [output, output.slice(20)]) expect(read(text)).toEqual(["other", null]);
    expect(read(jsonl(limits({ status: "rejected", overageStatus: "allowed" })))).toEqual(["other", null]);
  });

  test("a rejection gives its reset to the verdict after it", () => {
    const result = { type: "result", is_error: true, api_error_status: 429, result: "No." };
    expect(read(jsonl(limits({ status: "rejected" }), result))).toEqual(["quota", "2026-08-12T20:00:00Z"]);
  });

  test.each([
    ["Rate limit reached, try again in 2s\nInvalid API key", "auth"],
    ["Rate limit reached, try again in 2s\nDone.\nTypeError: x is not a function", "other"],
    ["Rate limit reached, try again in 2s\nCredit balance is too low", "quota"],
    ["Connection lost\nexceeded retry limit, last status: 429", "quota"],
    ["You've hit your limit\nRun /login to switch to an API account", "quota"],
    ["│ You've hit your usage │\n│ limit. │", "quota"],
    ["Credit\x1b[1Cbalance\x1b[1Cis\x1b[1Ctoo\x1b[1Clow", "quota"],
    ['{\n  "message": "No capacity available",\n  "status": "RESOURCE_EXHAUSTED"\n}', "transport"],
  ])("the last error decides: %j", (text, kind) => expect(read(text)).toEqual([kind, null]));
});

test("strict instants", () => {
  expect(parseResetAt("2026-08-06T14:23:05Z")).toBe(Date.UTC(2026, 7, 6, 14, 23, 5));
  expect(parseResetAt("2026-08-06T14:23:05.5-01:30")).toBe(Date.UTC(2026, 7, 6, 15, 53, 5, 500));
  const bad = ["2026-02-30T00:00:00Z", "2026-08-06T24:00:00Z", "2026-08-06 14:23:05Z", "2026-08-06T14:23:05", "", 5];
  for (const text of bad) expect(parseResetAt(text)).toBeNull();
});

test("any text gives a class, and a reset is a whole second within eight days", () => {
  const cues = [
    "usage limit reached ",
    "resets ",
    "try again in ",
    "Retry-After: ",
    "|",
    "\n",
    "\\u",
    "\x1b[",
    "{",
    "}",
  ];
  const times = [
    ..."0129:-/.+ T",
    "2026-",
    "99999",
    "Feb 29",
    "pm",
    "Mon ",
    "GMT",
    "(Asia/Tokyo)",
    " days",
    "years ago",
  ];
  const word = fc.oneof(fc.constantFrom(...cues), fc.constantFrom(...times), fc.string({ maxLength: 2 }));
  const nowMs = Date.parse(NOW);
  fc.assert(
    fc.property(fc.string({ unit: word, maxLength: 14, size: "max" }), (text) => {
      const { resetAtMs } = classify(`usage limit reached, resets ${text}`, { nowMs, timeZone: "Europe/London" });
      if (resetAtMs !== null)
        expect(resetAtMs % 1000 === 0 && resetAtMs > nowMs && resetAtMs <= nowMs + 6912e5).toBe(true);
    }),
    { seed: 1, numRuns: process.env.POLICYGEN_LONG ? 100_000 : 1500 },
  );
});

test("no pattern has an unbounded repetition, so matching is linear", () => {
  for (const source of RULES.flatMap(({ patterns }) => patterns)) expect(source).not.toMatch(/(?<!\\)[*+]|\{\d+,\}/);
});

test("the command prints the class, the rule and the reset", () => {
  const input = `${"x".repeat(1e6)}\nYou've hit your session limit · resets 3:45pm\n`;
  const expected = '{"class":"quota","rule":"usage-limit","reset_at":"2026-08-13T06:45:00Z"}\n';
  expect(policygen(["classify", "--now", NOW, "--tz", "Asia/Tokyo"], { input }).stdout).toBe(expected);
  expect(policygen(["classify", "--now", NOW], { input, env: { TZ: "Asia/Tokyo" } }).stdout).toBe(expected);
  expect(policygen(["classify"], { input: "" }).stdout).toBe('{"class":"other","rule":null,"reset_at":null}\n');
  for (const flag of ["--now", "--tz"]) {
    expect(policygen(["classify", flag, "soon"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("such as"),
    });
  }
});
