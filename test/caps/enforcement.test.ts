/** A cap under `run` holds whatever happens to the job's output, or to `run` itself. */
import { execFileSync, spawn } from "node:child_process";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { available, CLI } from "../support/cli.ts";
import { until } from "../support/processes.ts";
import { smallClaude } from "../support/small-claude.ts";
import { CAP, event, RESET, weekly, world } from "./world.ts";

const isPaused = (pid: number) => String(execFileSync("ps", ["-o", "stat=", "-p", String(pid)])).includes("T");

/** Runs a shell line, in which "$@" is `policygen run` with an agent that reaches its cap at the fifth response. */
function guarded(script: string, settings = {}) {
  const w = world({ claudeRules: CAP, health: { a: weekly(80) }, accounts: { a: { provider: "claude" } } });
  const agent = smallClaude({ USED: 80, RESET, STEP_MS: 250, ...settings });
  const run = [process.execPath, CLI, "run", "--account", "a", "--", ...agent.command];
  const env = { ...process.env, ...w.env, ...agent.env, RUN: run.map((word) => `'${word}'`).join(" ") };
  const shell = spawn("sh", ["-c", script, "sh", ...run], { cwd: w.cwd, env, detached: true, stdio: "pipe" });
  onTestFinished(() => {
    for (const task of w.waiting()) process.kill(task.pid, "SIGKILL");
    process.kill(-(shell.pid as number), "SIGKILL");
  });
  return { w, agent, shell };
}

describe("a job is stopped at 90%", () => {
  test.each([
    ["with unfinished lines on stderr, in the same file", '"$@" > log 2>&1', { CHATTER: 1 }],
    ["while its reader reads nothing", '"$@" | sleep 300', { PADDING: 70_000 }],
    ["after its reader has left", '"$@" | head -n 1', {}],
  ])("%s", async (_, script, settings) => {
    const { w, agent } = guarded(script, settings);
    await w.parked("spend-cap");
    expect(agent.paid().length).toBeOneOf([5, 6]);
  });

  test.runIf(available("script"))("on a terminal that Ctrl-S has stopped", async () => {
    const { w, agent, shell } = guarded('exec script -qec "$RUN" /dev/null', { PADDING: 70_000 });
    shell.stdout.resume();
    await until(() => agent.paid().length > 0);
    shell.stdin.write("\x13");
    await w.parked("spend-cap");
    expect(agent.paid().length).toBeOneOf([5, 6]);
  });
});

test("a reading on stderr counts for nothing", async () => {
  const w = world({ rules: CAP, health: { a: weekly(50) } });
  const shell = `'${process.execPath}' '${CLI}' run --account a -- sh -c "echo '$LINE' >&2; sleep 0.2" > log 2>&1`;
  execFileSync("sh", ["-c", shell], { cwd: w.cwd, env: { ...process.env, ...w.env, LINE: event(0.95) } });
  expect([w.text("log"), w.health().a.secondary_used_pct]).toEqual([`${event(0.95)}\n`, 50]);
});

test("a job whose reader is far behind is paused, and loses no output", async () => {
  const w = world();
  const run = w.run("echo $$ > pid; exec head -c 30000000 /dev/zero");
  run.child.stdout.pause();
  const pid = await w.pid("pid");
  await until(() => isPaused(pid));
  run.child.stdout.resume();
  expect((await run.ended).stdout).toHaveLength(30_000_000);
});

test("a job is paused while run itself is stopped, and goes on with it", async () => {
  const w = world();
  const run = w.run("echo $$ > pid; exec sleep 300");
  const pid = await w.pid("pid");
  await until(() => w.journal("task.started").length > 0);
  run.child.kill("SIGSTOP");
  await until(() => isPaused(pid));
  run.child.kill("SIGCONT");
  await until(() => !isPaused(pid));
});

test("a slow producer reaches the job through a real pipe", async () => {
  const w = world();
  const run = w.run("[ -p /dev/stdin ] && touch started && cat /dev/stdin", [], null);
  await until(() => w.lines("started") && w.journal("task.started").length > 0);
  run.child.stdin.end("late\n");
  expect(await run.ended).toMatchObject({ code: 0, stdout: "late\n" });
});

test("terminal escapes in a command's name do not reach the terminal", () => {
  const w = world();
  const { code, stderr } = w.cli(["run", "--account", "a", "--", join(w.cwd, "\x1b]0;owned\x07")]);
  expect([code, stderr.includes("\x1b"), stderr]).toEqual([127, false, expect.stringContaining("cannot start")]);
});
