import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { route } from "../../runtime/caps/router/route.ts";
import { available, CLI, scratch } from "../support/cli.ts";
import { alive, until } from "../support/processes.ts";
import { APP_SERVER, appServerLimits, CAP, iso, nowS, RESET, weekly, world } from "./world.ts";

const CHAIN = { default: "a", fallback_chain: ["b"] };
const OLD = { checked_at: nowS() - 5000 };
afterEach(() => void vi.unstubAllEnvs());

function routeIn(documents, options = {}) {
  const w = world(documents);
  for (const [name, value] of Object.entries(w.env)) vi.stubEnv(name, value);
  return route({ directory: w.caps, ...options });
}

describe("route", () => {
  test.each([
    ["88% used is clear of a cap of 10", CAP, weekly(88), "a", "available"],
    ["a capped account is skipped and the chain falls through", CAP, weekly(92), "b", "capped(7d=8% left <= 10%)"],
    ["a cap never reads as exhaustion", CAP, weekly(100), "b", "capped(7d=0% left <= 10%)"],
    ["missing_health_is_available does not admit an account with a cap", CAP, undefined, "b", "stale-health"],
    ["nor one with an old reading", CAP, weekly(5, OLD), "b", "stale-health"],
    ["it admits an account without one", {}, undefined, "a", "available"],
    ["unless it is false", { missing_health_is_available: false }, weekly(5, OLD), "b", "missing-health"],
    [
      "the threshold is used-based",
      { quota_exhausted_threshold_pct: 90 },
      weekly(90),
      "b",
      "quota-exhausted(7d=90% used >= 90%)",
    ],
    ["so 89 is below it", { quota_exhausted_threshold_pct: 90 }, weekly(89), "a", "available"],
    [
      "it applies beside a cap",
      { ...CAP, quota_exhausted_threshold_pct: 50 },
      weekly(60),
      "b",
      "quota-exhausted(7d=60% used >= 50%)",
    ],
    ["it defaults to 100", {}, weekly(100), "b", "quota-exhausted(7d=100% used >= 100%)"],
    [
      "a window that has reset is not exhausted",
      {},
      weekly(100, { checked_at: nowS() - 9, secondary_reset_at: nowS() - 1 }),
      "a",
      "available",
    ],
  ])("%s", async (_, rules, a, account, description) => {
    const { answer, tried } = await routeIn({ rules: { ...CHAIN, ...rules }, health: { a, b: weekly(1) } });
    expect([answer, tried[0].description]).toEqual([{ ok: true, account }, description]);
  });

  test.each([
    ["all-accounts-capped", CAP, weekly(95, { secondary_reset_at: null }), {}],
    ["stale-health", CAP, weekly(5, OLD), {}],
    ["all-accounts-exhausted", {}, weekly(100), { resume_at: iso(RESET) }],
    ["no-healthy-account", { missing_health_is_available: false }, undefined, {}],
  ])("refuses with %s", async (reason, rules, a, more) => {
    const { answer } = await routeIn({ rules: { default: "a", ...rules }, health: { a } });
    expect(answer).toEqual({ ok: false, detail: "rate-limited", reason, ...more });
  });

  test("all capped exits 75 with the earliest reset, and describes each account", () => {
    const rules = { ...CHAIN, account_caps: { a: { "7d": 10 }, b: { "7d": 40 } } };
    const at = { checked_at: 1786000000 };
    const health = {
      a: weekly(90, { ...at, secondary_reset_at: 1786999999 }),
      b: weekly(61, { ...at, secondary_reset_at: 1786365653.9 }),
    };
    expect(world({ claudeRules: rules, health }).cli(["route", "--provider", "claude", "--now", "1786000100"])).toEqual(
      {
        code: 75,
        stdout:
          '{"ok":false,"detail":"rate-limited","reason":"all-accounts-capped","resume_at":"2026-08-10T12:40:53Z"}\n',
        stderr: "policygen: a: capped(7d=10% left <= 10%)\npolicygen: b: capped(7d=39% left <= 40%)\n",
      },
    );
  });

  test("an invalid rules file exits 2 and names the field", () => {
    const { code, stdout, stderr } = world({ rules: { default: "a", account_caps: { a: { "7d": 101 } } } }).cli([
      "route",
    ]);
    expect([code, stdout, stderr]).toEqual([
      2,
      "",
      expect.stringContaining("routing_rules.json: account_caps.a.7d must be"),
    ]);
  });

  test.each([
    [{ default: "typo" }, 'default: account "typo" is not in accounts.json'],
    [{ fallback_chain: ["typo"] }, 'fallback_chain: account "typo"'],
    [{ account_caps: { typo: { "7d": 1 } } }, 'account_caps: account "typo"'],
    [{ default: "a" }, "a is a claude account"],
  ])("%j is an error", async (rules, message) => {
    await expect(routeIn({ rules, accounts: { a: { provider: "claude" } } })).rejects.toThrow(message);
  });

  test("with no rules it takes the registered accounts, and with none it says what to do", async () => {
    expect((await routeIn({ accounts: { a: { provider: "claude" } } })).answer).toEqual({ ok: true, account: "a" });
    await expect(routeIn({})).rejects.toThrow("policygen account add");
  });

  test("it refreshes a stale account first", () => {
    const config_dir = scratch({ "limits.json": appServerLimits(20) });
    const w = world({ rules: CAP, health: { a: weekly(95, OLD) }, accounts: { a: { provider: "codex", config_dir } } });
    w.program("codex", APP_SERVER);
    expect(w.cli(["route"])).toEqual({ code: 0, stdout: '{"ok":true,"account":"a"}\n', stderr: "" });
  });

  test("it offers the probe and does not use it up; a session needs no ration, but waits out a breach", () => {
    const w = world({ claudeRules: CAP, accounts: { a: { provider: "claude" } } });
    expect([w.cli(["route"]).code, w.cli(["route"]).code]).toEqual([0, 0]);
    expect(w.cli(["run", "--account", "a", "--", "true"]).code).toBe(0);
    expect([w.cli(["route"]).code, w.cli(["exec", "--", "true"]).code]).toEqual([75, 0]);
    w.put({ health: { a: weekly(95, OLD) } });
    expect(w.cli(["exec", "--", "true"]).code).toBe(75);
  });
});

describe("exec", () => {
  const accounts = {
    a: { provider: "claude", config_dir: "/logins/a" },
    b: { provider: "claude", config_dir: "/logins/b" },
    c: { provider: "codex", config_dir: "/logins/c" },
  };
  const documents = (used) => ({
    accounts,
    claudeRules: { ...CHAIN, ...CAP },
    health: { a: weekly(used), c: weekly(1) },
  });

  test("bills the account that it checked, and keeps stdin and the exit code", () => {
    const w = world(documents(95));
    w.program("claude", 'echo "$CLAUDE_CONFIG_DIR $* $(cat)"; exit 7');
    expect(w.cli(["exec", "claude", "--account", "x"], "typed")).toMatchObject({
      code: 7,
      stdout: "/logins/b --account x typed\n",
    });
    expect(w.cli(["exec", "--provider", "codex", "--", "printenv", "CODEX_HOME"]).stdout).toBe("/logins/c\n");
    expect(w.cli(["exec", "--account", "c", "--", "claude"])).toMatchObject({ code: 2, stdout: "" });
    expect(w.cli(["exec", "--", "no-such-agent"]).code).toBe(127);
  });

  test("refuses a capped account and spawns nothing", () => {
    const w = world(documents(90));
    const { code, stdout } = w.cli(["exec", "--account", "a", "--", "touch", "spawned"]);
    expect([code, JSON.parse(stdout)]).toMatchObject([
      75,
      { detail: "rate-limited", reason: "spend-cap", resume_at: expect.any(String) },
    ]);
    expect(existsSync(join(w.cwd, "spawned"))).toBe(false);
  });

  test("never stops an open session, and passes a signal on", async () => {
    const w = world(documents(10));
    const session = w.start(["exec", "--account", "a", "--", "sh", "-c", "echo $$ > pid; exec sleep 300"]);
    const job = w.run("echo $$ > job; exec sleep 300");
    const pid = await w.pid("pid");
    await w.pid("job");
    w.put({ health: { a: weekly(99) } });
    await w.parked("spend-cap");
    expect(alive(pid)).toBe(true);
    for (const { child } of [session, job]) child.kill("SIGTERM");
    expect((await session.ended).signal).toBe("SIGTERM");
    expect(alive(pid)).toBe(false);
  });

  test.runIf(available("python3"))("keeps the terminal, and one Ctrl-C reaches the session once", async () => {
    const w = world(documents(10));
    const session = `const fs = require("fs"); let count = 0;
      process.on("SIGINT", () => count++ || setTimeout(() => process.exit(40 + count), 300));
      fs.closeSync(fs.openSync("/dev/tty")); console.log(process.stdin.isTTY ? "ready" : "no terminal"); setInterval(() => {}, 1000);`;
    const terminal = `import os, pty, sys
pid, fd = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
assert b"ready" in os.read(fd, 999)
os.write(fd, b"\\x03")
print(os.WEXITSTATUS(os.waitpid(pid, 0)[1]), file=open("code", "w"))`;
    writeFileSync(join(w.cwd, "terminal.py"), terminal);
    w.run(
      `python3 terminal.py "${process.execPath}" "${CLI}" exec --account a -- "${process.execPath}" -e '${session}'`,
    );
    expect(await until(() => w.text("code"))).toBe("41\n");
  });
});
