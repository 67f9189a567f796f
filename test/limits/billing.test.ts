import { mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agentOfProgram } from "../../runtime/agents/index.ts";
import { billedAccount, hasOwnLogin, jobEnvironment } from "../../runtime/caps/accounts/billing.ts";
import { readRegistry } from "../../runtime/caps/accounts/registry.ts";
import { routingOrder } from "../../runtime/caps/router/route.ts";
import { policygen } from "../support/cli.ts";
import { CODEX, HEALTH, home, REGISTRY, reading } from "./home.ts";

const SHOW = [
  "sh",
  "-c",
  `echo "\${CLAUDE_CONFIG_DIR-unset} \${ANTHROPIC_API_KEY-unset} \${CLAUDE_CODE_OAUTH_TOKEN-unset}"`,
];
const INHERITED = { CLAUDE_CONFIG_DIR: "/other", ANTHROPIC_API_KEY: "secret-1", CLAUDE_CODE_OAUTH_TOKEN: "secret-2" };

describe("inherited logins", () => {
  test("are left out of a session and named once, until --login-env keeps one", () => {
    const { run, env } = home();
    run("account", "add", "work", "--provider", "claude");
    const exec = () => policygen(["exec", "--account", "work", "--", ...SHOW], { env: { ...env, ...INHERITED } });
    const { stdout, stderr } = exec();
    expect(stdout).toBe("unset unset unset\n");
    expect(stderr).toMatch(/^policygen: ANTHROPIC_API_KEY, CLAUDE_CODE_OAUTH_TOKEN left out.*--login-env.*\n$/);
    expect(stderr).not.toContain("secret");
    run("account", "add", "work", "--login-env", "CLAUDE_CODE_OAUTH_TOKEN");
    run("account", "add", "work", "--no-status-line");
    expect(exec().stdout).toBe("unset unset secret-2\n");
    run("account", "add", "work", "--no-login-env");
    expect(exec().stdout).toBe("unset unset unset\n");
  });

  test("are left out of a refresh", () => {
    const { run, env, json } = home();
    const command = `echo "{\\"secondary_used_pct\\": \${CODEX_API_KEY:-85}}"`;
    run("account", "add", "cx", "--provider", "codex", "--refresh-command", command);
    policygen(["usage", "refresh"], { env: { ...env, CODEX_API_KEY: "2" } });
    expect(json(HEALTH).cx.secondary_used_pct).toBe(85);
  });

  test("a value typed in place of a name is refused, and not repeated", () => {
    const { code, stderr } = home().run("account", "add", "a", "--provider", "codex", "--login-env", "MY_KEY=secret");
    expect([code, stderr.includes("secret")]).toEqual([2, false]);
  });
});

test("the billed account is the one whose folder the agent will use, through any link", () => {
  const accounts = { one: { provider: "codex", config_dir: "one" }, two: { provider: "codex", config_dir: "two" } };
  const { path } = home({ [REGISTRY]: { accounts } });
  for (const name of ["one", "two"]) mkdirSync(path(`caps/${name}`));
  symlinkSync(path("caps/one"), path(".codex"));
  const [registry, codex] = [readRegistry(path("caps")), agentOfProgram("codex")];
  const billed = (CODEX_HOME?) =>
    billedAccount(registry, codex, { cwd: path("caps"), env: { HOME: path(""), CODEX_HOME } });
  expect([undefined, "two/", "three"].map((folder) => billed(folder)?.slug)).toEqual(["one", "two", undefined]);
  const own = { CODEX_API_KEY: "own", CODEX_HOME: "/other" };
  expect([hasOwnLogin(codex, own), hasOwnLogin(codex, { CODEX_HOME: "/other" })]).toEqual([true, false]);
  expect(jobEnvironment(billed(), { CODEX_API_KEY: "a", CODEX_ACCESS_TOKEN: "b" }, own)).toEqual({
    env: { CODEX_API_KEY: "own", CODEX_HOME: path("caps/one") },
    removed: ["CODEX_ACCESS_TOKEN"],
  });
});

describe("any other provider", () => {
  const add = (run, name, ...more) =>
    run(
      "account",
      "add",
      name,
      "--provider",
      "Grok",
      "--folder-variable",
      "GROK_HOME",
      "--config-dir",
      `~/${name}`,
      ...more,
    );
  const REFRESH = ["--refresh-command", 'cat "$GROK_HOME/usage.json"'];

  test("is refreshed, capped, ordered, routed and billed", () => {
    const { run, path, json } = home({ "a/usage.json": reading(null, 95), "b/usage.json": reading(null, 5) });
    expect([add(run, "a", ...REFRESH).code, add(run, "b", ...REFRESH).code]).toEqual([0, 0]);
    expect(run("limits", "set", "a", "7d", "10").code).toBe(0);
    expect(routingOrder(path("caps"), "grok")).toEqual({ accounts: ["a"], ordered: true });
    expect(run("route")).toMatchObject({ code: 75, stdout: expect.stringContaining("all-accounts-capped") });
    run("account", "order", "a", "b");
    expect(run("exec", "--provider", "grok", "--", "sh", "-c", "echo $GROK_HOME").stdout).toBe(`${path("b")}\n`);
    expect(run("exec", "--account", "b", "--", "codex").stderr).toContain("b is a grok account");
    expect(run("doctor").code).toBe(0);
    // Codex's own order is untouched.
    expect(json(CODEX)).toEqual({ version: "routing/v2", account_caps: { a: { "7d": 10 } } });
    run("account", "remove", "a");
    expect(JSON.parse(run("account", "list", "--json").stdout)).toMatchObject([{ account: "b", routing: "default" }]);
  });

  test("needs a refresh command and a folder variable, so a misspelt provider is refused", () => {
    const { run } = home();
    for (const { code, stderr } of [add(run, "a"), run("account", "add", "a", "--provider", "cluade")]) {
      expect([code, stderr]).toEqual([2, expect.stringContaining("--folder-variable NAME and --refresh-command")]);
    }
  });
});

test("no command prints a terminal escape from a name or a folder", () => {
  const name = "a\u001b[2J\u009b";
  const { run } = home({
    [REGISTRY]: {
      accounts: { [name]: { provider: "codex", config_dir: name, refresh: { kind: "command", command: "exit 1" } } },
    },
    [CODEX]: { account_caps: { [name]: { "7d": 10 } } },
  });
  for (const args of [
    ["account", "list"],
    ["account", "add", "b", "--provider", "claude", "--config-dir", `~/b${name}`, "--status-line", "--hooks"],
    ["account", "add", "c", "--provider", name],
    ["account", "order", name],
    ["account", "order", "nobody"],
    ["limits", "set", name, "7d", "5"],
    ["limits", "set", name, name, "5"],
    ["status"],
    ["status", name, "--json"],
    ["usage", "refresh"],
    ["route"],
    ["exec", "--account", name, "--", "claude"],
    ["exec", "--account", "b", "--", name],
    ["doctor"],
    ["account", "remove", name],
  ]) {
    const { stdout, stderr } = run(...args);
    expect((stdout + stderr).replaceAll("\n", ""), args.join(" ")).toMatch(/^\P{Cc}+$/u);
  }
});
