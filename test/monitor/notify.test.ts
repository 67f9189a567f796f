import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { asProcess, echo, eventually, FAR_DAY_START, IDLE, ledgers, oneShot, sh } from "../budget/support.ts";
import { CAP, event, iso, nowS, RESET, weekly, world } from "../caps/world.ts";
import { CLI, policygen, ROOT } from "../support/cli.ts";
import { alive, startNode, until } from "../support/processes.ts";

/** Sets a command that keeps what it is sent. */
function inbox(folder, env) {
  const path = join(folder, "inbox");
  expect(policygen(["notify", "set", `cat >> ${path}`], { env }).code).toBe(0);
  const text = () => (existsSync(path) ? readFileSync(path, "utf8") : "");
  const all = () => text().split("\n").filter(Boolean).map(JSON.parse);
  const words = () => all().map(({ event, cause, harness, account }) => `${event} ${cause} ${harness ?? account}`);
  return {
    text,
    all,
    has: (...expected) => eventually(() => expect(words().sort()).toEqual(expected.sort())),
    /** A test event follows all that has been sent, so a second copy of any would be there before it. */
    async hasOnly(...expected) {
      policygen(["notify", "test"], { env });
      await this.has(...expected, "test test null");
    },
  };
}

function home(documents = { rules: CAP, health: { a: weekly(50) } }) {
  const w = world(documents);
  w.env.XDG_CONFIG_HOME = join(w.root, "config");
  return { ...w, job: (script, ...flags) => w.cli(["run", "--account", "a", ...flags, "--", "sh", "-c", script]) };
}

describe("under run", () => {
  test("near a cap, capped and resumed are each sent once for four jobs, and again in the next episode", async () => {
    const w = home();
    const got = inbox(w.root, w.env);
    const runs = [1, 2, 3, 4].map(() => w.run(`[ $POLICYGEN_ATTEMPT = 2 ] || { echo $$ >> pids; ${IDLE}; }`));
    await until(() => w.lines("pids").length === 4);
    w.put({ health: { a: weekly(72) } });
    await got.has("near-cap spend-cap:7d a");
    w.put({ health: { a: weekly(90) } });
    await w.parked("spend-cap", 4);
    w.put({ rules: {} });
    await Promise.all(runs.map(({ ended }) => ended));
    const first = ["near-cap spend-cap:7d a", "capped spend-cap:7d a", "resumed spend-cap a"];
    await got.has(...first);
    expect(got.all().find(({ event }) => event === "capped")).toMatchObject({ v: 1, until: iso(RESET), job: null });
    w.put({ rules: CAP });
    for (const _ of [1, 2]) expect(w.job("true", "--no-wait").code).toBe(75);
    await got.hasOnly(...first, "capped spend-cap:7d a");
  });

  test("a job that waits for another's probe is no degraded guard", async () => {
    const w = home({ claudeRules: CAP });
    w.put({ accounts: { a: { provider: "claude" } } });
    const got = inbox(w.root, w.env);
    w.run(`touch probing; ${IDLE}`);
    await until(() => existsSync(join(w.cwd, "probing")));
    expect(w.job("true", "--no-wait")).toMatchObject({ code: 75, stdout: expect.stringContaining("stale-health") });
    await got.hasOnly();
  });

  test("a job's own last reading is told, and one point short of near is not", async () => {
    const w = home({ rules: CAP, health: { a: weekly(71) } });
    const got = inbox(w.root, w.env);
    w.job("true");
    await got.hasOnly();
    w.job(`echo '${event(0.8)}'`);
    await got.has("test test null", "near-cap spend-cap:7d a");
  });

  test("a park, a failure and an expired login hold a class and a rule, and none of the job's text", async () => {
    const w = home();
    const got = inbox(w.root, w.env);
    const limit = `[ $POLICYGEN_ATTEMPT = 2 ] || { echo "PRIVATE usage limit reached|${nowS() + 2}"; exit 1; }`;
    await Promise.all([w.run(limit).ended, w.run(limit).ended]);
    w.job("echo PRIVATE; exit 3");
    const expired = "echo 'API Error: 401 Invalid API key PRIVATE'; exit 1";
    for (const script of [expired, expired, "true", expired]) w.job(script);
    await eventually(() =>
      expect(
        got
          .all()
          .map(({ event, cause }) => `${event} ${cause.replace(/:\D+/, ":rule")}`)
          .sort(),
      ).toEqual([
        "failed exit:3",
        "login-expired auth:rule",
        "login-expired auth:rule",
        "parked quota:rule",
        "resumed quota",
      ]),
    );
    expect(got.text()).not.toContain("PRIVATE");
  });

  test("a broken rules file is a degraded guard, told once", async () => {
    const w = home({ rules: "{" });
    const got = inbox(w.root, w.env);
    for (const _ of [1, 2]) expect(w.job("true").code).toBe(0);
    await eventually(() => expect(got.all().filter(({ cause }) => cause === "reading:unreadable")).toHaveLength(1));
    expect(new Set(got.all().map(({ event }) => event))).toEqual(new Set(["degraded"]));
  });

  test("run ends, and its output closes, while the command is still at work without our secrets", async () => {
    const w = home();
    w.cli(["notify", "set", `cd ${w.cwd}; env > env; echo $$ > pid; until [ -e go ]; do sleep 0.05; done`]);
    const secrets = { ANTHROPIC_API_KEY: "SECRET", CODEX_HOME: "/SECRET", DATABASE_URL: "SECRET", HOOK: "SECRET" };
    const env = { ...w.env, ...secrets, DISPLAY: ":7" };
    expect(await startNode([CLI, "run", "--account", "a", "--", "false"], { env }).ended).toMatchObject({ code: 1 });
    const pid = await w.pid("pid");
    expect(alive(pid)).toBe(true);
    writeFileSync(join(w.cwd, "go"), "");
    expect(w.text("env")).not.toContain("SECRET");
    expect(w.lines("env")).toEqual(
      expect.arrayContaining(["DISPLAY=:7", "POLICYGEN_MESSAGE=A run of false on a has failed (exit:1)"]),
    );
    await until(() => !alive(pid));
  });
});

describe.each(ledgers().each)("under the daemon on $kind", ({ url }) => {
  test("budgets, parks and failures are told once, across harnesses, a restart and run", async () => {
    const refused = `[ $POLICYGEN_ATTEMPT = 2 ] || { echo 'Credit balance is too low'; exit 1; }`;
    const fleet = asProcess(
      oneShot("spender", echo({ type: "usage", cost_usd: 0.8 })) +
        oneShot("bad", "echo PRIVATE; exit 4") +
        sh("looping", "exit 5", 'enabled = false\nrestart_backoff = "10ms"\nrestart_backoff_max = "10ms"') +
        oneShot("one", refused, 'quota_group = "g"') +
        oneShot("two", "true", 'quota_group = "g"') +
        oneShot("billed", "true", 'account = "a"'),
      { url: await url(), budget: `${FAR_DAY_START}\ndaily_cost_usd = 1`, files: { "caps/routing_rules.json": CAP } },
    );
    fleet.write("caps/health_cache.json", JSON.stringify({ a: weekly(95) }));
    const daemon = await fleet.boot();
    const got = inbox(fleet.folder, fleet.env);
    policygen(["run", "--account", "a", "--no-wait", "--", "true"], { env: fleet.env });
    for (const name of ["bad", "one", "spender"]) await fleet.trigger(name);
    await fleet.start("looping");
    const first = [
      "capped spend-cap:7d a",
      "failed exit:4 bad",
      "failed exit:5 looping",
      "parked quota:credits one",
      "near-cap budget:daily_cost_usd null",
    ];
    await got.has(...first);
    await fleet.trigger("one");
    await got.has(...first, "resumed quota one");
    await fleet.trigger("spender");
    const all = [
      ...first,
      "resumed quota one",
      "failed budget:daily_cost_usd spender",
      "capped budget:daily_cost_usd null",
    ];
    await fleet.recorded("spender", "success", "budget_exceeded");
    daemon.child.kill("SIGTERM");
    await daemon.ended;
    await fleet.boot();
    await fleet.trigger("two");
    const continues = (await fleet.view("spender")).pending.length > 0;
    await got.hasOnly(...all.filter((line) => !(continues && line.endsWith("spender"))));
    expect(got.text()).not.toContain("PRIVATE");
  });
});

test("notify test and doctor name a command that cannot work", () => {
  const w = home({});
  const findings = () =>
    JSON.parse(w.cli(["doctor", "--json"]).stdout).findings.filter(({ kind }) => kind === "notify");
  expect(w.cli(["notify", "test"])).toMatchObject({ code: 2, stderr: expect.stringContaining("notify set") });
  w.cli(["notify", "set", "no-such-program", "--flag", "two words"]);
  expect(w.cli(["notify"]).stdout).toBe("no-such-program --flag 'two words'\n");
  expect(findings()).toMatchObject([{ problem: expect.stringContaining("no-such-program is not found") }]);
  w.cli(["notify", "set", "echo 'unclosed"]);
  expect(findings()).toMatchObject([{ problem: expect.stringContaining("cannot read") }]);
  w.cli(["notify", "set", "cat; exit 6"]);
  expect(findings()).toEqual([]);
  const said = {
    code: 1,
    stdout: expect.stringContaining('"event":"test"'),
    stderr: expect.stringContaining("with 6"),
  };
  expect(w.cli(["notify", "test"])).toMatchObject(said);
  expect(findings()).toMatchObject([{ problem: expect.stringContaining("exited with 6") }]);
  writeFileSync(join(w.root, "config/policygen/notify.json"), "{");
  expect(findings()).toMatchObject([{ problem: expect.stringContaining("not valid JSON") }]);
  w.cli(["notify", "clear"]);
  expect(findings()).toEqual([]);
});

test("the manual's commands pass the message on as text", () => {
  const w = home({});
  for (const name of ["curl", "notify-send", "osascript"]) w.program(name, `printf '%s\\n' "$@" >> ${w.cwd}/sent`);
  w.program("policygen", `exec ${process.execPath} ${CLI} "$@"`);
  const examples = readFileSync(join(ROOT, "docs/notifications.md"), "utf8").match(/^policygen notify set '.*'$/gm);
  w.program("examples", examples.map((line) => `${line} && policygen notify test`).join("\n"));
  execFileSync(join(w.root, "bin/examples"), { env: { ...process.env, ...w.env } });
  expect(w.lines("sent").filter((line) => line === "policygen can reach you (test)")).toHaveLength(3);
});

test.runIf(process.env.POLICYGEN_LONG)("a command that hangs is ended", async () => {
  const w = home({});
  w.cli(["notify", "set", `echo $$ > ${w.cwd}/pid; ${IDLE}`]);
  expect(await w.start(["notify", "test"]).ended).toMatchObject({ code: 1, stderr: expect.stringContaining("30 s") });
  expect(alive(await w.pid("pid"))).toBe(false);
});
