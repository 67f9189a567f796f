import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AccountHolds } from "../../runtime/budgets/admission/accounts.ts";
import { harnessProblems } from "../../runtime/budgets/admission/problems.ts";
import { webhookSecret, workOf } from "../../runtime/budgets/config/command.ts";
import { ConfigError, loadConfig, parseConfig } from "../../runtime/budgets/config/load.ts";
import { parseDurationMs } from "../../runtime/system/duration.ts";
import { ROOT, scratch } from "../support/cli.ts";

const FLEET = readFileSync(new URL("fleet.toml", import.meta.url), "utf8");
const parse = (text) => parseConfig(text, "/etc/h.toml", {});
const harness = (body) => parse(`[harness.a]\n${body}`).harnesses.get("a");

function faults(text) {
  try {
    parse(text);
  } catch (error) {
    expect(error).toBeInstanceOf(ConfigError);
    return error.message.split("\n").filter((line) => line.startsWith("/etc/h.toml:"));
  }
  return [];
}

test("a fleet's file loads with its values and the defaults", () => {
  const { budget, harnesses, warnings, listen, databaseUrl } = parse(FLEET);
  expect(budget).toMatchObject({
    dayStarts: { timeZone: "America/Los_Angeles", minute: 0 },
    maxConcurrent: 4,
    dailyCostUsd: 50,
    weeklyCostUsd: null,
  });
  expect(budget.prices.get("claude-sonnet-4-6")).toMatchObject({ cacheWritePerMtok: 3.75, cacheReadPerMtok: 0.3 });
  expect(harnesses.get("pr-review")).toMatchObject({
    kind: "one-shot",
    cmd: "claude",
    promptFile: join(homedir(), "agents/pr-review.md"),
    webhooks: ["gitea-pr"],
    maxRunsPerDay: 40,
    maxTokens: 400_000,
    maxCostUsd: 2,
    quotaGroup: "claude-max",
    enabled: true,
    catchUp: true,
    onOverlap: "queue",
    timeoutMs: null,
    unknownCost: "hold",
  });
  expect(harnesses.get("crush-switchboard")).toMatchObject({
    kind: "resident",
    agent: { name: "crush" },
    stopGraceMs: 10_000,
    restartBackoffMs: 1000,
    restartBackoffMaxMs: 300_000,
    giveUpAfter: 10,
    hoursShutdown: "graceful",
    hoursShutdownTimeoutMs: 900_000,
    quotaBackoffMs: 900_000,
    quotaBackoffMaxMs: 21_600_000,
  });
  expect([warnings, listen, databaseUrl]).toEqual([[], null, null]);
});

test("every example in the manual loads", () => {
  const examples = [...readFileSync(join(ROOT, "docs/harness-toml.md"), "utf8").matchAll(/```toml\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, text] of examples) expect(parse(text).warnings).toEqual([]);
});

test("every fault is reported at once, in order, with its line", () => {
  expect(
    faults(`[budget]
day_starts = "TZ=Mars/Olympus 00:00"
daily_cost = 5
[harness.a]
cmd = "x"
max_tokens = 5
timeout = "15"
max_run_per_day = 3
[harness.b]
schedule = "61 * * * *"`),
  ).toEqual([
    expect.stringMatching(/:2:1: day_starts: "Mars\/Olympus" is not a time zone/),
    expect.stringMatching(/:3:1: unknown key "daily_cost" in \[budget\]; did you mean daily_cost_usd\?/),
    expect.stringMatching(/:6:1: max_tokens caps one run, but \[harness.a\] is a resident; use daily_cost_usd/),
    expect.stringMatching(/:7:1: timeout: "15" is not a duration; give a unit/),
    expect.stringMatching(/:8:1: .*did you mean max_runs_per_day\?/),
    expect.stringMatching(/:9:10: \[harness.b\] runs nothing/),
    expect.stringMatching(/:10:1: schedule: "61 \* \* \* \*" is not a cron schedule/),
  ]);
});

test.each([
  ["daily_cost_usd = -1", "expected dollars"],
  ["daily_cost_usd = nan", "expected dollars"],
  ['daily_cost_usd = "$5"', "expected dollars"],
  ["daily_cost_usd = 0.0000001", "6 decimal places"],
  ["max_runs_per_day = 1.5", "whole number"],
  ["max_cost_usd = 1", "is a resident"],
  ['enabled = "no"', "true or false"],
  ['args = "-v"', "expected a list"],
  ['timeout = "0s"', "at least"],
  ['timeout = "30d"', "at most 24 days"],
  ['schedule = "0 0 30 2 *"', "never fires"],
  ['schedule = "2030-01-01T00:00:00"', "not a cron schedule"],
  ['triggers = ["cron"]', "neither"],
  ['operating_hours = "Mon-Fry 09:00-17:00"', '"Fry" is not a day'],
  ['operating_hours = "9am-5pm"', "24-hour clock"],
  ['operating_hours = "09:00-09:00"', "starts when it ends"],
  ['operating_hours = "09:00-17:00 Mon-Fri"', "days come first"],
  ['quota_backoff_max = "1m"\nquota_backoff = "1h"', "shorter than"],
  ['prompt_file = "p"\nprompt = "p"', "not both"],
  ['cmd = "y"', "not valid TOML"],
  ['[harness."../b"]\ncmd = "x"', "not a usable name"],
  ["model = “m”", "U+201C"],
  ["model =\u00a0'm'", "U+00A0"],
  ["[[webhook]]", "single brackets"],
  ["[webhook.w]", "secret_env or secret_file"],
])("%s is refused", (line, cause) => {
  const found = faults(`[harness.a]\ncmd = "x"\n${line}`);
  expect(found).toEqual([expect.stringContaining(cause)]);
  expect(found[0]).toContain("h.toml:3:");
});

test("a shared ledger never falls back to a private one, and its password is not shown", () => {
  expect(faults('[daemon]\ndatabase_url_env = "DB"')).toEqual([expect.stringContaining("DB is not set")]);
  expect(() => parse('[daemon]\ndatabase_url = "mysql://me:hunter2@db/x"')).toThrow(/^(?!.*hunter2).*postgres/s);
});

test("a BOM, CRLF, dotted keys, inline tables and names of object members change nothing", () => {
  const folder = scratch({ "h.toml": `\uFEFF${FLEET.replaceAll("\n", "\r\n")}` });
  expect(loadConfig(join(folder, "h.toml"))).toEqual(parseConfig(FLEET, join(folder, "h.toml")));
  const { harnesses } = parse('harness.__proto__ = { cmd = "x", env.__proto__ = "1" }\nharness.constructor.cmd = "y"');
  expect([...harnesses.keys()]).toEqual(["__proto__", "constructor"]);
  expect(Object.entries(harnesses.get("__proto__").env)).toEqual([["__proto__", "1"]]);
});

test("a key with no effect loads, with a warning", () => {
  expect(parse('[budget.group.g]\n[harness.a]\nharness = "crush"\nprompt = "p"\nmax_turns = 3').warnings).toEqual([
    expect.stringContaining(":5:1: max_turns has no effect"),
    expect.stringContaining(":1:15: the group g has no effect"),
  ]);
});

test("a missing prompt, folder, webhook or secret affects one harness, until it is fixed", () => {
  const folder = scratch();
  const config = parseConfig(
    `daemon.listen = ":0"
webhook.w.secret_file = "secret"
harness.a = { harness = "codex", cmd = "./codex", prompt_file = "p.md", workdir = "repo", triggers = ["webhook.w", "webhook.x"] }
harness.b.cmd = "true"`,
    join(folder, "h.toml"),
  );
  const problems = (name) => harnessProblems(config, config.harnesses.get(name), new AccountHolds());
  expect(problems("a").join("\n")).toMatch(
    /p.md does not exist\n.*not a folder\n.*codex does not exist.*\n.*Git.*\n.*no secret.*\n.*x is not defined/,
  );
  expect(problems("b")).toEqual([]);
  writeFileSync(join(folder, "p.md"), "go");
  writeFileSync(join(folder, "secret"), "s3\r\n");
  mkdirSync(join(folder, "repo/.git"), { recursive: true });
  writeFileSync(join(folder, "repo/codex"), "");
  expect(problems("a")).toHaveLength(1);
  expect(webhookSecret(config.webhooks.get("w"))).toBe("s3");
  expect(config.listen).toEqual({ host: "127.0.0.1", port: 0 });
});

describe("the command line", () => {
  test.each([
    [
      "claude-code",
      "claude -p --output-format stream-json --verbose --include-partial-messages --model m --max-turns 3 -x",
    ],
    ["codex", "codex exec --json --model m -x"],
    ["crush", "crush run --quiet --model m -x"],
  ])("of %s has its prompt on standard input, where it stays text and out of ps", (agent, expected) => {
    const body = `harness = "${agent}"\nmodel = "m"\nmax_turns = 3\nargs = ["-x"]\nprompt = '--help $(id)'`;
    const { program, args, input } = workOf(harness(body)).command;
    expect([program, ...args].join(" ").replace(/( --)?( -)?$/, "")).toBe(expected);
    expect(input).toBe("--help $(id)");
  });
});

test.each([
  ["1h30m", 5_400_000],
  ["1.1h", 3_960_000],
  ["500ms", 500],
  ["2 Days, 1 hour and 5 secs", 176_405_000],
  ["15", undefined],
  ["-1s", undefined],
  ["1 month", undefined],
])("the duration %s", (text, ms) => expect(parseDurationMs(text)).toBe(ms));

test("a damaged file loads or is refused with a line, and never crashes the reader", () => {
  const junk = fc.constantFrom(...'[]{}=.,;:-"#\n 09*/', "[[", "TZ=", "\nschedule='", "\nenv", "1e99", "");
  const edits = fc.array(fc.tuple(fc.nat(FLEET.length), fc.nat(8), junk), { maxLength: 3 });
  fc.assert(
    fc.property(edits, (changes) => {
      const text = changes.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), FLEET);
      for (const fault of faults(text)) expect(fault).toMatch(/^\/etc\/h.toml:\d+:\d+: \S/);
    }),
    { seed: 1, numRuns: 400 },
  );
  expect(faults(`a = ${"[".repeat(100_000)}`)).toHaveLength(1);
  expect(faults(`a = ${"{a=".repeat(20_000)}1${"}".repeat(20_000)}`)).not.toEqual([]);
});

test("random schedules and hours load or are refused", () => {
  const word = fc.constantFrom(..."*,/-;#L? 0157", " ", " * ", "Mon", "@daily", "@every ", "09:00", "24:00", "TZ=UTC ");
  fc.assert(
    fc.property(
      fc.constantFrom("schedule", "operating_hours"),
      fc.string({ unit: word, maxLength: 12 }),
      (key, text) => {
        expect(faults(`[harness.a]\ncmd = "x"\n${key} = "${text}"`).length).toBeLessThan(2);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
