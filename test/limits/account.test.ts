import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { claudeStatusLine } from "../../runtime/agents/claude/status-line.ts";
import { accountEnvironment, readRegistry } from "../../runtime/caps/accounts/registry.ts";
import { launcher, shellQuote } from "../../runtime/system/shell.ts";
import { available, CLI } from "../support/cli.ts";
import { CLAUDE, CODEX, HEALTH, home, NOW, REGISTRY, reading } from "./home.ts";

const SETTINGS = ".claude/settings.json";

describe("account add", () => {
  test("needs only a name and a provider, and gives a second login a folder of its own", () => {
    const { run, path } = home();
    for (const name of ["work", "__proto__"]) expect(run("account", "add", name, "--provider", "claude").code).toBe(0);
    run("account", "add", "cx", "--provider", "codex");
    expect(JSON.parse(run("account", "list", "--json").stdout).map(Object.values)).toEqual([
      ["work", "claude", "default", { kind: "probe" }, path(".claude")],
      ["__proto__", "claude", null, { kind: "probe" }, path(".claude-__proto__")],
      ["cx", "codex", "default", { kind: "app-server" }, path(".codex")],
    ]);
    expect(existsSync(path(SETTINGS))).toBe(false);
    const registry = readRegistry(path("caps"));
    const inherited = { CLAUDE_CONFIG_DIR: "/elsewhere" };
    expect(accountEnvironment(registry.get("work"), inherited)).toEqual({});
    expect(accountEnvironment(registry.get("__proto__"), inherited)).toEqual({
      CLAUDE_CONFIG_DIR: path(".claude-__proto__"),
    });
  });

  test("sets the routing order, and changes only what is named of an account that exists", () => {
    const { run, json } = home();
    const order = () => [json(CODEX).default, json(CODEX).fallback_chain];
    run("account", "add", "a", "--provider", "codex", "--refresh-command", "my-usage");
    run("account", "add", "b", "--provider", "codex", "--default");
    expect(order()).toEqual(["b", ["a"]]);
    run("account", "order", "a");
    run("account", "add", "b", "--fallback");
    run("account", "add", "a", "--config-dir", "/logins/a");
    expect(order()).toEqual(["a", ["b"]]);
    expect(json(REGISTRY).accounts.a).toEqual({
      provider: "codex",
      config_dir: "/logins/a",
      refresh: { kind: "command", command: "my-usage" },
    });
  });

  test.each([
    [["add", "b"], "--provider codex or claude"],
    [["add", "a", "--provider", "claude"], "is a codex account"],
    [["add", "b", "--provider", "codex", "--config-dir", "/logins/a"], "a folder holds one login"],
    [["add", "b\n", "--provider", "codex"], "no control characters"],
    [["order", "a", "nobody"], "not in accounts.json"],
    [["remove", "nobody"], "not in accounts.json"],
  ])("refuses %j", (args, message) => {
    const stored = '{"version": 1, "accounts": {"a": {"provider": "codex", "config_dir": "/logins/a"}}}';
    const { run, text } = home({ [REGISTRY]: stored });
    const { code, stderr } = run("account", ...args);
    expect([code, text(REGISTRY)]).toEqual([2, stored]);
    expect(stderr).toContain(message);
  });

  test("leaves a later release's registry alone", () => {
    const { run, json } = home({ [REGISTRY]: { version: 2 } });
    expect(run("account", "add", "a", "--provider", "codex").stderr).toContain("upgrade policygen");
    expect(json(REGISTRY)).toEqual({ version: 2 });
  });
});

describe("the status line", () => {
  test("wraps the user's own once, really records, and is put back on removal", () => {
    const settings = { model: "x", statusLine: { type: "command", command: `echo "it's $((1 + 1))"`, padding: 2 } };
    const { run, json, env } = home({ [SETTINGS]: settings });
    for (const _ of [1, 2]) run("account", "add", "o'brien $(id)", "--provider", "claude", "--status-line");
    const { command } = json(SETTINGS).statusLine;
    expect(json(SETTINGS)).toEqual({ ...settings, statusLine: { ...settings.statusLine, command } });
    expect(command.match(/usage record/g)).toHaveLength(1);
    const input = JSON.stringify({ rate_limits: { seven_day: { used_percentage: 41, resets_at: NOW + 99 } } });
    const shown = execFileSync("sh", ["-c", command], { input, env: { ...env, SPEND_CAP_DIR: "" }, encoding: "utf8" });
    expect(shown).toContain("it's 2");
    expect(json(HEALTH)["o'brien $(id)"].secondary_used_pct).toBe(41);
    run("account", "remove", "o'brien $(id)");
    expect(json(SETTINGS)).toEqual(settings);
  });

  test("stops recording an old login once the account has another folder", () => {
    const { run, json, path } = home({ [HEALTH]: { a: reading(1, 1) } });
    run("account", "add", "a", "--provider", "claude", "--status-line");
    run("account", "add", "a", "--config-dir", path("other"));
    expect([json(SETTINGS), json(HEALTH)]).toEqual([{}, {}]);
  });

  test("is recognised inside the user's own command", () => {
    const command = '$HOME/bin/policygen usage record --wrap "$HOME/line.sh" --account a | head -1';
    const { path } = home({ [SETTINGS]: { statusLine: { command } } });
    expect(claudeStatusLine.read({ configDir: path(".claude") })).toMatchObject({ records: "a", own: command });
  });

  test("gives back any name and any wrapped command exactly", async () => {
    const { path } = home({ [SETTINGS]: {} });
    const piece = fc.constantFrom(..."a '\"\\$`;\n", " --wrap ", "usage record --account ");
    const text = fc.string({ unit: piece }).map((rest) => `x${rest}`);
    const property = fc.asyncProperty(text, text, async (slug, rest) => {
      const own = `(${rest}`;
      const account = { slug, configDir: path(".claude") };
      writeFileSync(path(SETTINGS), JSON.stringify({ statusLine: { command: own } }));
      await claudeStatusLine.install(account, launcher(CLI));
      expect(claudeStatusLine.read(account)).toMatchObject({ records: slug, own });
    });
    await fc.assert(property, { seed: 7, numRuns: 100 });
  });

  test.runIf(available("script")).each([
    ["\n", true],
    ["n\n", false],
  ])("is offered on a terminal: the answer %j", async (answer, installed) => {
    const { env, path } = home();
    const line = [process.execPath, CLI, "account", "add", "a", "--provider", "claude"].map(shellQuote).join(" ");
    const terminal = spawn("script", ["-qec", line, "/dev/null"], { env });
    terminal.stdout.on("data", (chunk) => chunk.includes("[Y/n]") && terminal.stdin.write(answer));
    expect(await once(terminal, "exit")).toEqual([0, null]);
    expect(existsSync(path(SETTINGS))).toBe(installed);
  });
});

test("account remove leaves no reference behind, and promotes the first fallback", () => {
  const { run, json } = home({
    [REGISTRY]: { accounts: { a: { provider: "codex" }, b: { provider: "codex" } } },
    [CODEX]: { default: "a", fallback_chain: ["b", "a"], account_caps: { a: { "7d": 10 }, b: { "7d": 5 } } },
    [CLAUDE]: { account_caps: { a: { "5h": 1 } } },
    [HEALTH]: { a: reading(1, 1), b: reading(2, 2) },
  });
  expect(run("account", "remove", "a").code).toBe(0);
  expect([REGISTRY, CODEX, CLAUDE, HEALTH].map(json)).toEqual([
    { accounts: { b: { provider: "codex" } } },
    { version: "routing/v2", default: "b", fallback_chain: [], account_caps: { b: { "7d": 5 } } },
    { version: "routing/v2", account_caps: {} },
    { b: reading(2, 2) },
  ]);
});
