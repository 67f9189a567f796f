import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { jobEnvironment } from "../../runtime/caps/accounts/billing.ts";
import { readRegistry } from "../../runtime/caps/accounts/registry.ts";
import { CLI, ROOT } from "../support/cli.ts";
import { CLAUDE, HEALTH, home, NOW, REGISTRY, reading } from "./home.ts";

const ODD = "it's $(touch pwned) & =~/ \\1";
const accounts = {
  work: { provider: "claude" },
  spare: { provider: "claude", config_dir: `~/${ODD}`, login_env: ["CLAUDE_CODE_OAUTH_TOKEN"] },
  near: { provider: "codex", config_dir: "logins/near" },
  grok: {
    provider: "grok",
    config_dir: "/logins/grok",
    folder_variable: "GROK_HOME",
    refresh: { kind: "command", command: "true" },
  },
};
const INHERITED = {
  CLAUDE_CONFIG_DIR: "/other",
  CODEX_HOME: "/other",
  ANTHROPIC_API_KEY: "secret-1",
  CLAUDE_CODE_OAUTH_TOKEN: "secret-2",
  CODEX_API_KEY: "secret-3",
};
const NAMES = [...Object.keys(INHERITED), "GROK_HOME"];

/** A home with no node on its PATH, unless `files` put a policygen there. */
function shell(files = {}) {
  const place = home({ [REGISTRY]: { version: 1, accounts }, "bin/codex": "#!/bin/sh\nenv", ...files });
  for (const name of Object.keys({ "bin/codex": 1, ...files }))
    if (name.startsWith("bin/")) chmodSync(place.path(name), 0o755);
  const env = { ...place.env, ...INHERITED, PATH: `${place.path("bin")}:/usr/bin:/bin` };
  const bash = (...args) => spawnSync("bash", ["--norc", ...args], { env, cwd: place.path(""), encoding: "utf8" });
  return { ...place, env, bash, wrapper: (...args) => bash(`${ROOT}/examples/wrapper.sh`, ...args) };
}

const loginsIn = (env) => NAMES.map((name) => env[name]);
const parsed = (text) => Object.fromEntries(text.split("\n").map((line) => line.split(/=(.*)/s, 2)));

describe("the wrapper", () => {
  test.each(Object.keys(accounts))("gives %s the login that run gives it, and names what it leaves out", (slug) => {
    const { wrapper, path, env } = shell();
    const account = readRegistry(path("caps")).get(slug);
    const expected = jobEnvironment(slug === "spare" ? { ...account, configDir: path(ODD) } : account, env);
    const { stdout, stderr } = wrapper(slug, "env");
    expect(loginsIn(parsed(stdout))).toEqual(loginsIn(expected.env));
    expect([...stderr.matchAll(/--login-env (\w+)/g)].map(([, name]) => name)).toEqual(expected.removed);
    expect(stderr).not.toContain("secret");
  });

  test.each([
    ["an unknown name", ["wrok", "env"], {}, "wrok is not in"],
    ["another provider's agent", ["work", "./bin/codex"], {}, "work is not a codex account"],
    ["a broken registry", ["work", "env"], { [REGISTRY]: "{" }, "accounts.json: is not valid JSON"],
    [
      "a variable that is no folder's",
      ["a", "env"],
      { [REGISTRY]: { accounts: { a: { ...accounts.grok, folder_variable: "A_B[$(touch pwned)]" } } } },
      "not of the form",
    ],
  ])("exits 2 on %s, and starts nothing", (_, args, files, message) => {
    expect(shell(files).wrapper(...args)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  test("exits 75 at once on a capped account whose reading has aged", () => {
    const { wrapper } = shell({
      [CLAUDE]: { account_caps: { work: { "7d": 10 } } },
      [HEALTH]: { work: reading(null, 95, { checked_at: NOW - 9999 }) },
      "bin/policygen": `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"`,
    });
    const { status, stdout } = wrapper("work", "env");
    expect([status, JSON.parse(stdout)]).toMatchObject([75, { reason: "spend-cap", resume_at: expect.any(String) }]);
  });
});

test.each(["README.md", "docs/shell.md"])("the snippet in %s bills the account that it checks", (page) => {
  const [snippet] = readFileSync(`${ROOT}/${page}`, "utf8").match(/^\. "\$\(policygen path spend-cap\.sh\)"\n[^`]+/m);
  const script = `policygen() { echo '${ROOT}/generated/sh/spend-cap.sh'; }\n${snippet}\nenv`;
  const { bash, path } = shell({ [REGISTRY]: { accounts: { work: accounts.near } } });
  const env = parsed(bash("-c", script).stdout);
  expect([env.CODEX_HOME, env.CODEX_API_KEY]).toEqual([path("caps/logins/near"), undefined]);
  expect(shell({ [REGISTRY]: { accounts: {} } }).bash("-c", script)).toMatchObject({ status: 2, stdout: "" });
});
