/** What follows a stop under `run`: resuming, restarting, moving to another account, or not waiting. */
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../support/cli.ts";
import { startNode, until } from "../support/processes.ts";
import { smallClaude } from "../support/small-claude.ts";
import { CAP, event, iso, RESET, weekly, world } from "./world.ts";

const cap = (left: number) => ({ account_caps: { a: { "7d": left } } });

/** Accounts a and b, each at 80%. A 12-step job reaches a's cap at its fifth step. */
function fleet(rules = {}, settings = {}) {
  const w = world({ claudeRules: { ...cap(10), ...rules }, health: { a: weekly(80) } });
  const home = (name: string) => join(w.root, name);
  w.put({ accounts: Object.fromEntries(["a", "b"].map((n) => [n, { provider: "claude", config_dir: home(n) }])) });
  const agent = smallClaude({ USED: 80, RESET, STEPS: 8, STEP_MS: 150, ...settings });
  const run = (...flags: string[]) =>
    startNode([CLI, "run", ...flags, "--", ...agent.command], { cwd: w.cwd, env: { ...w.env, ...agent.env } });
  const steps = () => agent.paid().map(({ step }) => step);
  return { w, agent, run, home, steps };
}

test("--restart starts from the beginning, and says so", async () => {
  const { w, run, steps } = fleet();
  const job = run("--account", "a", "--restart");
  await w.parked("spend-cap");
  w.put({ claudeRules: {} });
  const { code, stderr } = await job.ended;
  expect([code, /restarting/.test(stderr), /resuming/.test(stderr)]).toEqual([0, true, false]);
  expect(steps().filter((step) => step === 1)).toHaveLength(2);
});

test("an agent that is stopped before any answer is given its prompt again", async () => {
  const { w, run, home } = fleet({}, { STEP_MS: 600_000 });
  const job = run("--account", "a");
  await until(() => job.output.stdout.includes('"init"'));
  w.put({ claudeRules: cap(50) });
  await w.parked("spend-cap");
  w.put({ claudeRules: {} });
  await until(() => job.output.stdout.split('"init"').length === 3);
  expect(job.output.stderr).toContain("policygen: restarting from the beginning");
  expect(readdirSync(home("a"), { recursive: true }).filter((name) => `${name}`.endsWith(".jsonl"))).toHaveLength(2);
});

test("an agent that cannot resume starts afresh three times, and then ends with 75", async () => {
  const { w, run, steps } = fleet({}, { FORGETS: 1, USED: 0, STEPS: 50 });
  w.put({ claudeRules: cap(98), health: { a: weekly(0) } });
  const job = run("--account", "a");
  for (let starts = 1; starts <= 3; starts++) {
    await until(() => w.journal("cap.stopped").length === starts);
    await w.parked("spend-cap");
    w.put({ claudeRules: cap(98 - 2 * steps().length) });
  }
  await until(() => w.journal("cap.stopped").length === 4);
  await w.parked("spend-cap");
  w.put({ claudeRules: {} });
  expect(await job.ended).toMatchObject({ code: 75, stderr: expect.stringMatching(/cannot continue.*giving up/s) });
  expect(steps().filter((step) => step === 1)).toHaveLength(4);
});

test("a plain command is told its attempt and its last conversation", async () => {
  const w = world({ rules: CAP, health: { a: weekly(88) } });
  const init = JSON.stringify({ type: "system", subtype: "init", session_id: "s-1" });
  const job = w.run(
    `echo "$POLICYGEN_ATTEMPT $POLICYGEN_CONVERSATION" >> told; [ -f once ] && exit; touch once; echo '${init}'; echo '${event(0.9)}'; exec sleep 300`,
  );
  await w.parked("spend-cap");
  w.put({ rules: {} });
  expect([(await job.ended).code, w.lines("told")]).toEqual([0, ["1 ", "2 s-1"]]);
});

test("a job moves along the order with its conversation and nothing else", async () => {
  const { agent, run, home, steps } = fleet({ default: "a", fallback_chain: ["b"] });
  mkdirSync(join(home("a"), "projects/other"), { recursive: true });
  for (const name of [".credentials.json", "projects/other/x.jsonl"]) writeFileSync(join(home("a"), name), "{}");
  expect((await run("--provider", "claude").ended).code).toBe(0);
  expect(steps()).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  expect(agent.paid().at(-1)?.home).toBe(home("b"));
  expect(readdirSync(home("b"), { recursive: true })).toHaveLength(3);
});

test.each([
  ["it names one account", ["--account", "a"], { default: "a", fallback_chain: ["b"] }],
  ["no order is set", ["--provider", "claude"], {}],
])("a job stays where it is when %s", async (_, flags, rules) => {
  const { w, agent, run, home } = fleet(rules);
  run(...flags);
  await w.parked("spend-cap");
  expect(new Set(agent.paid().map((call) => call.home))).toEqual(new Set([home("a")]));
});

test("a job that every account holds starts on whichever is released first", async () => {
  const { w, agent, run, home } = fleet({ account_caps: { a: { "7d": 10 }, b: { "7d": 10 } } }, { STEPS: 1 });
  w.put({ health: { a: weekly(95), b: weekly(95) } });
  const job = run("--account", "a", "--account", "b", "--poll", "1h");
  await w.parked("spend-cap");
  w.put({ claudeRules: cap(10) });
  expect([(await job.ended).code, agent.paid()[0].home]).toEqual([0, home("b")]);
});

test("--no-wait exits 75 with the gate's refusal, before a start and after a quota error", () => {
  const w = world({ rules: CAP, health: { a: weekly(95) } });
  const held = w.cli(["run", "--account", "a", "--no-wait", "--", "echo", "spent"]);
  expect([held.code, JSON.parse(held.stdout)]).toMatchObject([75, { reason: "spend-cap", reset_at: iso(RESET) }]);
  const dry = w.cli(["run", "--account", "b", "--no-wait", "--", "sh", "-c", "echo 'usage limit reached' >&2; exit 1"]);
  expect([dry.code, JSON.parse(dry.stdout)]).toMatchObject([75, { reason: "rate-limit" }]);
});

test("a run inside its account's probe is not kept waiting for that probe", () => {
  const w = world({ claudeRules: cap(10) });
  w.put({ accounts: { a: { provider: "claude" } } });
  const run = ["run", "--no-wait", "--account", "a", "--"];
  expect(w.cli([...run, process.execPath, CLI, ...run, "echo", event(0.2)]).code).toBe(0);
  expect(w.journal("probe.started")).toHaveLength(1);
});

test("a plain command that fails on a transport error is not run again", () => {
  const w = world();
  const { code } = w.cli([
    "run",
    "--account",
    "a",
    "--",
    "sh",
    "-c",
    "echo >> tries; echo 'API Error: 529 Overloaded' >&2; exit 1",
  ]);
  expect([code, w.text("tries"), w.journal("task.failed")[0].cause]).toEqual([1, "\n", "transport:overloaded"]);
});

test("a login failure after a removal names the variable and the flag, and never the value", async () => {
  const w = world({ accounts: { a: { provider: "claude" } } });
  const refusal = {
    type: "assistant",
    error: "authentication_failed",
    message: { content: [{ text: "Not logged in · Please run /login" }] },
  };
  w.program("claude", `[ -z "$ANTHROPIC_API_KEY" ] || exit 0; echo '${JSON.stringify(refusal)}'; exit 1`);
  const env = { ...w.env, ANTHROPIC_API_KEY: "made-up" };
  const { code, stderr } = await startNode([CLI, "run", "--account", "a", "--", "claude", "-p", "go"], { env }).ended;
  expect([code, stderr.includes("made-up")]).toEqual([1, false]);
  expect(stderr).toMatch(/left out, so that.*\n.*login of a failed.*--login-env ANTHROPIC_API_KEY/);
});

test("a prompt that a hook refused is no success", () => {
  const w = world();
  const result = {
    type: "result",
    subtype: "success",
    is_error: false,
    num_turns: 0,
    result: "UserPromptSubmit operation blocked by hook:\nno",
  };
  w.program("claude", `printf '%s\\n' '${JSON.stringify(result)}'`);
  expect(w.cli(["run", "--account", "a", "--", "claude", "-p", "go"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("a hook refused"),
  });
});
