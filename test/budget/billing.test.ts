/** The account that guards a harness is the account that it bills. */
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, policygen } from "../support/cli.ts";
import { startNode, until } from "../support/processes.ts";
import { asProcess, echo, ledgers, oneShot } from "./support.ts";

const LEDGERS = ledgers();
const RESET = Math.floor(Date.now() / 1000) + 86_400;
const reading = (used: number) => ({
  secondary_used_pct: used,
  secondary_reset_at: RESET,
  checked_at: Date.now() / 1000,
});
const claude = (name: string, keys = "") =>
  `[harness.${name}]\nharness = "claude-code"\ncmd = "./claude"\nprompt = "go"\n${keys}\n`;

/** `work` has the default folder and is at its cap; `spare` has no cap. The agent notes its environment. */
async function site(toml: string, inherited = {}, options = {}) {
  const fleet = asProcess(toml, options);
  const refresh = { kind: "command", command: `env > '${fleet.folder}/refresh.env'; echo '{"secondary_used_pct": 1}'` };
  const accounts = { work: { provider: "claude" }, spare: { provider: "claude", config_dir: "~/spare", refresh } };
  for (const folder of ["caps", ".claude"]) mkdirSync(join(fleet.folder, folder));
  fleet.write("caps/accounts.json", JSON.stringify({ version: 1, accounts }));
  fleet.write("caps/claude_routing_rules.json", JSON.stringify({ account_caps: { work: { "7d": 10 } } }));
  fleet.write("caps/health_cache.json", JSON.stringify({ work: reading(95) }));
  writeFileSync(join(fleet.folder, "claude"), '#!/bin/sh\nenv > "$POLICYGEN_HARNESS.env"', { mode: 0o755 });
  symlinkSync(".claude", join(fleet.folder, "link"));
  const env = { ...fleet.env, HOME: fleet.folder, CLAUDE_CONFIG_DIR: undefined, ...inherited };
  const daemon = startNode([CLI, "daemon", "--config", fleet.configPath], { env });
  await until(() => daemon.output.stdout.includes("daemon.started"));
  return { ...fleet, daemon, doctor: () => policygen(["doctor", "--config", fleet.configPath], { env }) };
}

test("a harness with no account is guarded by the one whose folder its agent will use", async () => {
  const fleet = await site(
    claude("usual") +
      claude("linked", 'env = { CLAUDE_CONFIG_DIR = "link" }') +
      claude("elsewhere", 'env = { CLAUDE_CONFIG_DIR = "other" }') +
      claude("keyed", 'env = { ANTHROPIC_API_KEY = "made-up" }'),
  );
  for (const name of ["usual", "linked"]) {
    expect(await fleet.trigger(name)).toMatchObject({ result: "refused", reason: "spend_cap", pending: true });
    expect(await fleet.view(name)).toMatchObject({ state: "capped", account: "work", pending: [{ kind: "catch-up" }] });
  }
  for (const name of ["elsewhere", "keyed"]) {
    await fleet.trigger(name);
    expect(await fleet.recorded(name, "success")).toMatchObject([{ account: null }]);
  }
  expect(fleet.read("keyed.env")).toContain("ANTHROPIC_API_KEY=made-up");
  expect(fleet.cli("list").stdout).toMatch(/usual .*capped .*catch-up run pending/);
});

test("a script or another provider's agent is guarded by the folder that it is given, or is named", async () => {
  const fleet = await site(
    oneShot("script", "true", 'env = { CLAUDE_CONFIG_DIR = ".claude" }') +
      '[harness.grok]\ncmd = "./grok"\ntriggers = ["manual"]\n' +
      oneShot("hidden", "cd . && ./claude -p go"),
    { GROK_HOME: "grok-home" },
  );
  fleet.write("grok");
  const { accounts } = JSON.parse(fleet.read("caps/accounts.json"));
  const config_dir = join(fleet.folder, "grok-home");
  const g = { ...accounts.spare, provider: "grok", folder_variable: "GROK_HOME", config_dir };
  fleet.write("caps/accounts.json", JSON.stringify({ version: 1, accounts: { ...accounts, g } }));
  expect(await fleet.view("script")).toMatchObject({ state: "capped", account: "work", problems: [] });
  expect(await fleet.view("grok")).toMatchObject({ account: "g", problems: [] });
  expect(fleet.doctor().stdout).toMatch(/hidden: .*the cap on work does not hold it.*account = "work"/);
});

test("a wrapper that selects another account is neither held by the usual one nor taken for its reading", async () => {
  const wrapped = (name: string, cmd: string, ...args: string[]) =>
    `[harness.${name}]\nagent = "claude-code"\ncmd = "${cmd}"\nargs = ${JSON.stringify([...args, "claude", "-p"])}\ntriggers = ["manual"]\n`;
  const fleet = await site(
    wrapped("other", "./wrapper.sh", "spare") +
      wrapped("routed", "policygen", "run") +
      wrapped("same", "./wrapper.sh", "work"),
  );
  const { harnesses } = await fleet.report();
  expect(harnesses.map(({ account }) => account)).toEqual([null, null, "work"]);
});

test("an account is not removed from under a job that would then start with no cap", async () => {
  const fleet = await site(claude("usual"));
  const remove = () => policygen(["account", "remove", "work"], { env: { ...fleet.env, HOME: fleet.folder } });
  await fleet.trigger("usual");
  expect(remove()).toMatchObject({ code: 2, stderr: expect.stringContaining("policygen stop usual") });
  await fleet.stop("usual");
  expect(remove().code).toBe(0);
});

test("a wait for a probe or for a job's own gate is not called a reset", async () => {
  const refusal = { ok: false, reason: "spend-cap", resume_at: new Date(RESET * 1000).toISOString() };
  const fleet = await site(oneShot("gated", `${echo(refusal)}; exit 75`) + claude("first") + claude("second"));
  fleet.write("caps/health_cache.json", "{}");
  for (const name of ["gated", "first"]) await fleet.trigger(name);
  expect((await fleet.trigger("second")).message).toMatch(/no fresh reading; tries again/);
  const { holds, next } = await fleet.becomes("gated", { state: "parked" });
  expect([holds[0].detail, next]).toEqual([
    expect.stringContaining("own gate"),
    expect.stringContaining("tries again"),
  ]);
});

test("an unknown account is refused, and said at load, by list and by doctor", async () => {
  const fleet = await site(
    claude("typo", 'account = "wrok"') + oneShot("resident", "true", 'account = ["spare", "wrok"]'),
  );
  for (const name of ["typo", "resident"])
    await expect(fleet.trigger(name)).rejects.toThrow('"wrok" is not in accounts.json');
  for (const text of [fleet.daemon.output.stdout, fleet.cli("list").stdout, fleet.doctor().stdout]) {
    expect(text).toContain('"wrok" is not in accounts.json');
  }
  expect(fleet.daemon.output.stdout).toContain("typo: account");
  expect(fleet.daemon.output.stdout).toContain("beside the file that holds its budget");
});

test("a program that is not there is named before its first run", async () => {
  const harness = (name: string, cmd: string) => `[harness.${name}]\ncmd = "${cmd}"\ntriggers = ["manual"]\n`;
  const fleet = await site(harness("a", "no-such-agent") + harness("b", "./gone.sh") + harness("c", "true"));
  expect(fleet.doctor().stdout).toMatch(/no-such-agent is not on the PATH.*gone.sh does not exist/s);
  expect((await fleet.view("c")).problems).toEqual([]);
});

test("an inherited login is left out and named once, and a list passes over a capped account", async () => {
  const fleet = await site(claude("a", 'account = ["work", "spare"]') + claude("b", 'account = "spare"'), {
    CLAUDE_CODE_OAUTH_TOKEN: "made-up",
  });
  for (const name of ["a", "b"]) {
    await fleet.trigger(name);
    expect(await fleet.recorded(name, "success")).toMatchObject([{ account: "spare" }]);
    expect(
      fleet
        .lines(`${name}.env`)
        .filter((line) => line.startsWith("CLAUDE_CO"))
        .filter((line) => /OAUTH|CONFIG_DIR/.test(line)),
    ).toEqual([`CLAUDE_CONFIG_DIR=${fleet.folder}/spare`]);
  }
  expect(fleet.daemon.output.stdout.match(/CLAUDE_CODE_OAUTH_TOKEN left out/g)).toHaveLength(1);
  expect(fleet.daemon.output.stdout).not.toContain("made-up");
});

test("a quota on one account of a list moves the job to the next", async () => {
  const refusal = `Claude AI usage limit reached|${RESET}`;
  const script = `[ "$POLICYGEN_ATTEMPT" = 2 ] || { echo '${refusal}'; exit 1; }`;
  const fleet = await site(oneShot("job", script, 'account = ["spare", "work"]'));
  await fleet.trigger("job");
  await fleet.recorded("job", "quota_parked");
  fleet.write("caps/claude_routing_rules.json", "{}");
  expect(await fleet.recorded("job", "quota_parked", "success")).toMatchObject([
    { account: "spare" },
    { account: "work" },
  ]);
});

test("a limit on one model parks only the group's harnesses that use it", async () => {
  const text = "You've hit your Opus limit · resets Jan 9, 3pm (UTC)";
  const group = 'quota_group = "max"';
  const fleet = asProcess(
    oneShot("met", `echo "${text}"; exit 1`, group) +
      oneShot("opus", "true", `${group}\nmodel = "claude-opus-4-6"`) +
      oneShot("sonnet", echo({}), `${group}\nmodel = "claude-sonnet-4-6"`),
  );
  await fleet.boot();
  await fleet.trigger("met");
  for (const name of ["met", "opus"]) await fleet.becomes(name, { state: "parked" });
  expect(await fleet.trigger("sonnet", { fromAgent: true })).toMatchObject({ result: "started" });
  expect((await fleet.trigger("opus")).message).toContain("the park of the whole group max was lifted");
});

test.runIf(LEDGERS.hasPostgres)("neither a run nor a refresh inherits the daemon's secrets", async () => {
  const secrets = { LEDGER: await LEDGERS.server().database(), PGPASSWORD: "made-up", HOOK: "made-up" };
  const toml = `[webhook.w]\nsecret_env = "HOOK"\n${claude("job", 'account = "spare"')}`;
  const fleet = await site(toml, secrets, { daemon: 'database_url_env = "LEDGER"' });
  await fleet.trigger("job");
  await fleet.recorded("job", "success");
  for (const file of ["job.env", "refresh.env"]) {
    expect(fleet.read(file)).toContain("HOME=");
    expect(fleet.read(file)).not.toMatch(/^(LEDGER|PGPASSWORD|HOOK)=/m);
  }
});
