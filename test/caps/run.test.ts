import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { available, CLI, ROOT, scratch } from "../support/cli.ts";
import { alive, until } from "../support/processes.ts";
import { APP_SERVER, appServerLimits, CAP, event, iso, nowS, RESET, weekly, world } from "./world.ts";

const OLD = { checked_at: nowS() - 5000 };
/** So long that only watching the files can explain what follows. */
const NO_POLL = ["--poll", "1h"];
const QUICK = ["--poll", "50ms"];
const SLEEP = "echo $$ >> pid; exec sleep 300";
const clear = () => world({ rules: CAP, health: { a: weekly(88) } });
const shell = (w, script) =>
  spawnSync("sh", ["-c", script, "sh", process.execPath, CLI, "run", "--account", "a", "--"], {
    cwd: w.cwd,
    env: w.env,
    encoding: "utf8",
  });

describe("stop and resume", () => {
  test.runIf(available("git"))(
    "twenty tasks parked on one account all resume on a single clear, with their uncommitted files",
    async () => {
      const w = clear();
      execFileSync("git", ["init", "-q"], { cwd: w.cwd });
      const names = Array.from({ length: 20 }, (_, n) => `wip${n}`);
      const job = (name) => `if [ -f ${name} ]; then cat ${name} -; else cat > ${name}; ${SLEEP}; fi`;
      const runs = names.map((name) => w.run(job(name), NO_POLL, `${name}\n`));
      await until(() => w.lines("pid").length === 20);
      w.put({ health: { a: weekly(90) } });
      await w.parked("spend-cap", 20);
      expect(w.lines("pid").map(Number).filter(alive)).toEqual([]);
      expect(w.waiting()[0]).toMatchObject({ account: "a", windows: ["7d"], reset_at: iso(RESET) });
      expect(String(execFileSync("git", ["status", "--porcelain"], { cwd: w.cwd })).match(/\?\? wip/g)).toHaveLength(
        20,
      );
      w.put({ rules: {} });
      expect(await Promise.all(runs.map((run) => run.ended))).toMatchObject(
        names.map((name) => ({ code: 0, stdout: `${name}\n${name}\n` })),
      );
      expect(w.journal("cap.stopped")).toMatchObject(Array(20).fill({ windows: ["7d"], teardown: { survivors: [] } }));
      expect(w.waiting()).toEqual([]);
    },
  );

  test("a job is stopped by its own reading, and a retry gets the same binary input", async () => {
    const w = clear();
    const input = randomBytes(3 << 20);
    const run = w.run(
      `if [ -f once ]; then cat > got; exit 9; fi; head -c 1500000 > once; echo '${event(0.9)}'; ${SLEEP}`,
      NO_POLL,
      input,
    );
    await w.parked("spend-cap");
    w.put({ rules: { account_caps: { a: { "7d": 5 } } } });
    expect(await run.ended).toMatchObject({ code: 9, stdout: `${event(0.9)}\n` });
    expect(readFileSync(join(w.cwd, "got")).equals(input)).toBe(true);
  });

  test("a rules file behind a symlink is watched too", async () => {
    const w = world({ health: { a: weekly(95) } });
    const dotfiles = scratch({ "rules.json": CAP, next: {} });
    symlinkSync(join(dotfiles, "rules.json"), join(w.caps, "routing_rules.json"));
    const run = w.run("true", NO_POLL);
    await w.parked("spend-cap");
    renameSync(join(dotfiles, "next"), join(dotfiles, "rules.json"));
    expect((await run.ended).code).toBe(0);
  });

  test("a breach that cannot be stored still stops the job and holds it", async () => {
    const w = clear();
    writeFileSync(join(w.caps, "health_cache.json.policygen-lock"), "not a folder, so no write can take the lock");
    w.run(`echo $$ >> pid; echo '${event(0.95)}'; exec sleep 300`, QUICK);
    await until(() => w.journal("rate-limit.cap-parked").length > 3);
    expect(w.lines("pid").map(Number).map(alive)).toEqual([false]);
  });

  test("a child that fails while a window is exhausted parks until the reset, on the ordinary counter", async () => {
    const w = world();
    w.run(`echo '${event(1)}'; exit 1`);
    await w.parked("rate-limit");
    expect(w.journal("rate-limit.parked")).toMatchObject([
      { cap: false, parks: 1, cap_parks: 0, reset_at: iso(RESET) },
    ]);
  });

  test("a job that the router refuses is parked, though no reset is known", async () => {
    const capped = { default: "b", account_caps: { b: { "7d": 10 } } };
    const w = world({ rules: capped, health: { b: weekly(95, { secondary_reset_at: null }) } });
    const run = w.run(`'${process.execPath}' '${CLI}' exec -- echo routed`, QUICK);
    await until(() => w.journal("rate-limit.cap-parked").length > 0);
    w.put({ rules: { default: "b" } });
    expect(await run.ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/capped"}\nrouted\n$/) });
  });

  test("the demo tells the whole story", () => {
    const { status, stdout, stderr } = spawnSync("npm", ["run", "demo"], {
      cwd: ROOT,
      env: world().env,
      encoding: "utf8",
    });
    expect([status, stderr.match(/resuming conversation/g)?.length]).toEqual([0, 3]);
    expect(stdout.match(/The provider saw (9|10) calls/g)).toHaveLength(4);
    expect(stdout).toMatch(/waiting.*interrupted job pending.*policygen report/s);
    expect(stdout).toMatch(/4 jobs: 4 finished; 3[6-9],000 tokens/);
  });
});

describe("the fail-safe table", () => {
  test.each([
    ["a fresh breach", { health: { a: weekly(90) } }, { kills: true, refuses: true, releases: false }],
    ["a fresh, clear reading", { health: { a: weekly(89) } }, { kills: false, refuses: false, releases: true }],
    ["a stale breach", { health: { a: weekly(99, OLD) } }, { kills: false, refuses: true, releases: false }],
    ["a missing reading", { health: {} }, { kills: false, refuses: true, releases: false }],
    ["an unparseable reading", { health: "{" }, { kills: false, refuses: true, releases: false }],
    ["unreadable rules", { rules: "{", health: { a: weekly(99) } }, { kills: false, refuses: false, releases: false }],
  ])("%s", async (_, documents, { kills, refuses, releases }) => {
    const [busy, held, fresh] = [clear(), world({ rules: CAP, health: { a: weekly(95) } }), clear()];
    busy.run(SLEEP, QUICK);
    held.run("echo $$ > pid", QUICK);
    const pid = await busy.pid("pid");
    await held.parked("spend-cap");
    for (const w of [busy, held, fresh]) w.put(documents);
    fresh.run("echo $$ > pid", QUICK);
    // Several polls after the change, each task has started or has been parked again.
    const before = held.journal("rate-limit.cap-parked").length;
    await until(() => held.text("pid") || held.journal("rate-limit.cap-parked").length > before + 4);
    await until(() => fresh.text("pid") || fresh.journal("rate-limit.cap-parked").length > 2);
    if (kills) await busy.parked("spend-cap");
    else if (!releases) await until(() => busy.journal("cap.degraded").length > 2);
    expect({ kills: !alive(pid), refuses: !fresh.text("pid"), releases: Boolean(held.text("pid")) }).toEqual({
      kills,
      refuses,
      releases,
    });
  });
});

describe.runIf(available("setsid"))("no agent is left behind", () => {
  const STUBBORN = `trap '' TERM INT; setsid sh -c '${SLEEP}' & ${SLEEP}`;

  test.each(["cap", "SIGINT", "SIGKILL"])(
    "after %s, a child that ignores SIGTERM and a grandchild in its own session are gone",
    async (how) => {
      const w = clear();
      const run = w.run(STUBBORN, ["--grace", "100ms"]);
      await until(() => w.lines("pid").length === 2);
      if (how === "cap") w.put({ health: { a: weekly(90) } });
      else process.kill(-run.pid, how);
      if (how === "cap") await w.parked("spend-cap");
      else expect((await run.ended).signal).toBe(how);
      if (how === "SIGKILL") await until(() => !w.lines("pid").map(Number).some(alive));
      expect(w.lines("pid").map(Number).filter(alive)).toEqual([]);
    },
  );

  test("Ctrl-Z pauses the job with its guard, and Ctrl-C ends a parked task", async () => {
    const w = clear();
    const run = w.run(SLEEP);
    const pid = await w.pid("pid");
    const paused = (id) => String(execFileSync("ps", ["-o", "stat=", "-p", String(id)])).includes("T");
    run.child.kill("SIGTSTP");
    await until(() => paused(pid) && paused(run.pid));
    run.child.kill("SIGCONT");
    await until(() => !paused(pid));
    w.put({ health: { a: weekly(90) } });
    await w.parked("spend-cap");
    run.child.kill("SIGINT");
    await run.ended;
    expect([w.journal("task.cancelled").length, w.lines("pid").length]).toEqual([1, 1]);
  });
});

describe("as a wrapper", () => {
  test("it adds nothing, gives real pipes, and ends with the job's code", () => {
    const job = `sh -c 'cat /dev/stdin; echo two > /dev/stderr; echo three > /dev/stdout; exit 5'`;
    const merged = shell(clear(), `echo one > in; "$@" ${job} < in 2>&1`);
    expect([merged.status, merged.stdout.split("\n").sort()]).toEqual([5, ["", "one", "three", "two"]]);
    expect(shell(clear(), `echo one | "$@" ${job}`)).toMatchObject({ stdout: "one\nthree\n", stderr: "two\n" });
  });

  test("it does not wait for an open stdin, and ends when its reader does", async () => {
    expect((await clear().run("kill -9 $$", [], null).ended).code).toBe(137);
    expect(shell(clear(), '"$@" yes | head -n 1')).toMatchObject({ status: 0, stdout: "y\n" });
  });

  test("under nohup it outlasts its terminal", () => {
    const job = `sh -c 'kill -HUP $PPID; sleep 0.3; echo finished'`;
    const w = clear();
    expect([shell(w, `nohup "$@" ${job} > log 2>&1`).status, w.text("log")]).toEqual([0, "finished\n"]);
  });

  test("a bare time is in seconds", async () => {
    const w = world({ rules: CAP, health: { a: weekly(95) } });
    w.run("true", ["--poll", "3600", "--grace", "0.5"]);
    const { at, resume_at } = await until(() => w.journal("rate-limit.cap-parked")[0]);
    expect(Math.round((Date.parse(String(resume_at)) - Date.parse(at)) / 60_000)).toBe(60);
  });

  test.each([
    ["run", "a mistyped", "b", { a: { provider: "codex" } }, 'account "b" is not in accounts.json'],
    ["exec", "a mistyped", "b", { a: { provider: "codex" } }, 'account "b" is not in accounts.json'],
    ["run", "an empty", "", undefined, "The name is empty"],
    ["exec", "an empty", "", undefined, "The name is empty"],
  ])("%s starts nothing on %s account, which no cap would guard", (command, _, name, accounts, message) => {
    const w = world({ rules: CAP, health: { a: weekly(95) }, ...(accounts && { accounts }) });
    expect(w.cli([command, "--account", name, "--", "echo", "spent"])).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  test("mistakes get a message", () => {
    const w = world({ claudeRules: CAP, accounts: { a: { provider: "claude", config_dir: "/logins/a" } } });
    const run = (...args) => w.cli(["run", "--account", "a", ...args]);
    expect(run("--", "claude", "-p", "hi")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--output-format stream-json --verbose"),
    });
    expect(run("--", "codex", "exec")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("a is a claude account"),
    });
    expect(run("--poll", "soon", "--", "true")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("such as 60, 500ms or 5m"),
    });
    w.put({ health: { a: weekly(1) } });
    expect(run("--", "no-such-agent")).toMatchObject({
      code: 127,
      stderr: "policygen: cannot start no-such-agent: command not found\n",
    });
    w.program("claude", "printenv CLAUDE_CONFIG_DIR");
    expect(run("--", "claude", "-p", "--output-format=stream-json")).toEqual({
      code: 0,
      stdout: "/logins/a\n",
      stderr: "",
    });
  });
});

describe("an idle account never stays held for want of a reading", () => {
  const accounts = { a: { provider: "claude" } };

  test("one task wins the probe, and its reading releases the others", async () => {
    const w = world({
      accounts,
      claudeRules: CAP,
      health: { a: weekly(95, { ...OLD, secondary_reset_at: nowS() - 10 }) },
    });
    const runs = [1, 2, 3].map(() =>
      w.run(`echo $$ >> pid; until [ -f go ]; do sleep 0.05; done; echo '${event(0.01)}'`, NO_POLL),
    );
    await w.parked("stale-health", 2);
    await w.pid("pid");
    expect(w.lines("pid")).toHaveLength(1);
    writeFileSync(join(w.cwd, "go"), "");
    expect(await Promise.all(runs.map((run) => run.ended))).toMatchObject(Array(3).fill({ code: 0 }));
  });

  test("no probe starts before a breached window resets; then one does, and stops at its first breach", async () => {
    const reset = nowS() + 2;
    const w = world({ accounts, claudeRules: CAP, health: { a: weekly(95, { ...OLD, secondary_reset_at: reset }) } });
    w.run(`date +%s >> started; echo '${event(0.97)}'; exec sleep 300`, NO_POLL);
    await until(() => w.journal("cap.stopped").length === 1);
    expect(w.lines("started").map((at) => Number(at) >= reset)).toEqual([true]);
  });

  test("a silent probe is stopped and parked as unmeasurable, with a doubling backoff", async () => {
    const w = world({ accounts, claudeRules: { ...CAP, stale_after_s: 0.3 } });
    const run = w.run(SLEEP, NO_POLL);
    const backoff = () => JSON.parse(readFileSync(join(w.caps, "attempts.json"), "utf8")).accounts.a.backoff_s;
    await w.parked("unmeasurable");
    const first = backoff();
    await until(() => w.journal("cap.stopped").length === 2);
    expect(backoff()).toBe(2 * first);
    expect(w.lines("pid").map(Number).filter(alive)).toEqual([]);
    expect(run.output.stderr).toMatch(/unmeasurable.*stream-json/);
  });

  test("a Codex account is refreshed before, during and after a job, once a poll for all tasks", async () => {
    const w = world({ rules: CAP });
    const config_dir = join(w.cwd, "codex");
    mkdirSync(config_dir);
    w.put({ accounts: { a: { provider: "codex", config_dir } } });
    w.program("codex", APP_SERVER);
    const report = (used) => {
      writeFileSync(join(config_dir, "next"), appServerLimits(used));
      renameSync(join(config_dir, "next"), join(config_dir, "limits.json"));
    };
    report(85);
    const begun = Date.now();
    const runs = [1, 2, 3, 4].map((n) =>
      w.run(`[ -f once${n} ] || { touch once${n}; ${SLEEP}; }`, ["--poll", "400ms"]),
    );
    await until(() => w.lines("pid").length === 4);
    report(91);
    await w.parked("spend-cap", 4);
    report(3);
    expect(await Promise.all(runs.map((run) => run.ended))).toMatchObject(Array(4).fill({ code: 0 }));
    expect(w.lines("codex/asked").length).toBeLessThanOrEqual(1 + (Date.now() - begun) / 360);
  });
});
