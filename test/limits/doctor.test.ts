import { expect, test } from "vitest";
import { CLAUDE, CODEX, HEALTH, home, NOW, REGISTRY, reading } from "./home.ts";

const recording = { statusLine: { type: "command", command: "policygen usage record --account work" } };
const healthy = {
  [REGISTRY]: { accounts: { work: { provider: "claude" }, cx: { provider: "codex" } } },
  [CLAUDE]: { account_caps: { work: { "5h": 25 } } },
  [CODEX]: { account_caps: { cx: { "7d": 10 } } },
  [HEALTH]: { work: reading(90, 1), cx: reading(null, 5) },
  ".claude/settings.json": recording,
  ".codex/config.toml": "",
  "bin/codex": "",
};

test("a sound set-up passes, though a cap has fired, and so does an empty one", () => {
  const stdout = "Spend caps: 2 accounts, 2 caps; nothing to fix\n";
  expect(home(healthy).run("doctor")).toEqual({ code: 0, stdout, stderr: "" });
  expect(home().run("doctor", "--json")).toMatchObject({ code: 0, stdout: '{"ok":true,"findings":[],"notes":[]}\n' });
});

const old = { checked_at: NOW - 901 };
const accounts = (cx) => ({ accounts: { work: { provider: "claude" }, cx } });
const refreshedBy = (command) => accounts({ provider: "codex", refresh: { kind: "command", command } });
const idle = { [HEALTH]: { work: reading(1, 1, old), cx: reading(1, 1, old) } };
const silentProbe = { "caps/attempts.json": { accounts: { work: { probed_at: NOW - 10, backoff_s: 1800 } } } };
const sharelessProbe = {
  "caps/attempts.json": { accounts: { work: { probed_at: NOW - 10, backoff_s: 1800, probe_failure: "no-share" } } },
};

test("an idle account is no finding while its refresh works, or a probe can be had", () => {
  const usage = JSON.stringify({ rate_limits: { seven_day: { used_percentage: 41, resets_at: NOW + 99 } } });
  const { run, json } = home({ ...healthy, ...idle, [REGISTRY]: refreshedBy(`echo '${usage}'`) });
  expect([run("doctor").code, json(HEALTH).cx.secondary_used_pct]).toEqual([0, 41]);
});

test.each([
  ["disarmed", "routing_rules.json", "fix the file", { [CODEX]: { account_caps: { cx: { "7d": 0 } } } }],
  ["disarmed", "cx 5h", "limits clear cx 5h, and cap 7d", { [CODEX]: { account_caps: { cx: { "5h": 10 } } } }],
  ["unknown-account", "xc", "account add xc --provider codex", { [CODEX]: { default: "xc" } }],
  ["unreadable", "accounts.json", "fix or remove", { [REGISTRY]: accounts({ provider: "other" }) }],
  ["stale", "cx 7d", "account add cx", { ...idle, [REGISTRY]: undefined, [CLAUDE]: {} }],
  ["unmeasurable", "cx 7d", "usage refresh cx", { ...idle, [REGISTRY]: refreshedBy("exit 3") }],
  ["unmeasurable", "work 5h", "prints its usage", { [HEALTH]: { ...idle[HEALTH], cx: reading(1, 1) }, ...silentProbe }],
  ["unmeasurable", "cx 7d", "usage refresh cx", { [REGISTRY]: refreshedBy("exit 3") }],
  ["unmeasurable", "work 5h", "log in with a subscription", { [HEALTH]: { cx: reading(1, 1) }, ...sharelessProbe }],
  ["unreadable", "attempts.json", "delete the file", { "caps/attempts.json": "{" }],
  ["disarmed", "work 5h", "raise or remove", { [CLAUDE]: { ...healthy[CLAUDE], stale_after_s: 0 }, [CODEX]: {} }],
  [
    "disarmed",
    "work 5h",
    "--config-dir",
    { [REGISTRY]: accounts({ provider: "claude", config_dir: "~/.claude/" }), [CODEX]: {} },
  ],
  ["stale", "work 5h", "policygen exec", { [HEALTH]: { cx: reading(1, 1) } }],
  ["unmeasurable", "work 5h", "account add work --status-line", { ".claude/settings.json": {} }],
  ["unmeasurable", "work 5h", "remove it from", { ".claude/settings.json": { ...recording, disableAllHooks: true } }],
  ["unmeasurable", "cx 7d", "log in", { [REGISTRY]: accounts({ provider: "codex", config_dir: "nowhere" }) }],
])("finds %s: %s (%s)", (kind, subject, remedy, change) => {
  const { code, stdout } = home(JSON.parse(JSON.stringify({ ...healthy, ...change }))).run("doctor", "--json");
  expect(code).toBe(1);
  expect(JSON.parse(stdout).findings).toMatchObject([
    { kind, subject: expect.stringContaining(subject), remedy: expect.stringContaining(remedy) },
  ]);
});
