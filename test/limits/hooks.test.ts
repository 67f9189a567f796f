import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { takeRefusal } from "../../runtime/caps/hook/marks.ts";
import { policygen } from "../support/cli.ts";
import { CLAUDE, CODEX, HEALTH, home, NOW, reading } from "./home.ts";

const SETTINGS = ".claude/settings.json";
const CAP = { account_caps: { work: { "7d": 10 } } };
const OWN = { hooks: [{ type: "command", command: "my-hook" }] };

afterEach(() => void vi.unstubAllEnvs());

/** An account with hooks, and its prompt hook run as an agent runs it. */
function hooked(files = {}, provider = "claude") {
  const place = home({ [provider === "claude" ? CLAUDE : CODEX]: CAP, ...files });
  expect(place.run("account", "add", "work", "--provider", provider, "--hooks").code).toBe(0);
  const file = provider === "claude" ? SETTINGS : ".codex/hooks.json";
  const command = (event = "UserPromptSubmit") => place.json(file).hooks[event].at(-1).hooks[0].command;
  const fire = (env = {}, input = {}, event = "UserPromptSubmit") => {
    const { status, stdout, stderr } = spawnSync("sh", ["-c", command(event)], {
      env: { ...place.env, ...env },
      input: JSON.stringify({ hook_event_name: event, ...input }),
      encoding: "utf8",
    });
    expect([status, stderr]).toEqual([0, ""]);
    return stdout && JSON.parse(stdout);
  };
  const findings = () =>
    JSON.parse(place.run("doctor", "--json").stdout).findings.filter((one) => one.subject === "work hooks");
  return { ...place, command, fire, findings };
}

test("hooks go beside the user's own, once, and leave nothing behind", () => {
  const settings = { model: "opus", hooks: { UserPromptSubmit: [OWN], Stop: [OWN] } };
  for (const removal of [
    ["add", "work", "--no-hooks"],
    ["remove", "work"],
  ]) {
    const { run, json } = hooked({ [SETTINGS]: settings });
    run("account", "add", "work", "--hooks");
    expect(json(SETTINGS).hooks).toEqual({ UserPromptSubmit: [OWN, expect.anything()], Stop: [OWN] });
    run("account", ...removal);
    expect(json(SETTINGS)).toEqual(settings);
  }
});

test("hooks follow their account to another folder", () => {
  const { run, json } = hooked();
  run("account", "add", "work", "--config-dir", "~/new");
  expect([json(SETTINGS), Object.keys(json("new/settings.json").hooks)]).toEqual([{}, ["UserPromptSubmit"]]);
});

test("settings whose hooks have another shape are left alone", () => {
  const { run, text } = home({ [SETTINGS]: '{"hooks": {"UserPromptSubmit": "mine"}}' });
  const { code, stderr } = run("account", "add", "work", "--provider", "claude", "--hooks");
  expect([code, text(SETTINGS)]).toEqual([2, '{"hooks": {"UserPromptSubmit": "mine"}}']);
  expect(stderr).toContain("hooks.UserPromptSubmit must be a list");
});

describe("a prompt", () => {
  test.each([
    ["no reading", undefined],
    ["a stale reading", reading(null, 89, { checked_at: NOW - 9999 })],
    ["a breach whose reset has passed", reading(null, 95, { secondary_reset_at: NOW })],
    ["a breach with no known reset", reading(null, 95, { secondary_reset_at: null })],
    ["a broken reading", { secondary_used_pct: "95" }],
  ])("passes in silence with %s", (_, work) => expect(hooked({ [HEALTH]: { work } }).fire()).toBe(""));

  test("is refused at a cap, however old the reading, with the reset and both ways out", () => {
    const { fire, run } = hooked({ [HEALTH]: { work: reading(null, 90, { checked_at: NOW - 9999 }) } });
    expect(fire()).toEqual({
      decision: "block",
      reason: [
        "policygen: work is capped(7d=10% left <= 10%), and resets in 2d (Sat Aug 08 07:06).",
        "To spend the reserve in one session: policygen exec --over-cap --account work -- claude",
        "To lift the cap: policygen limits clear work 7d",
      ].join("\n"),
    });
    run("limits", "clear", "work", "7d");
    expect(fire()).toBe("");
  });

  test("passes under exec --over-cap, which a supervised job may neither use nor inherit", () => {
    const { fire, run, command, env } = hooked({ [HEALTH]: { work: reading(null, 95) } });
    const session = ["--account", "work", "--", "sh", "-c", `${command()}; echo opened`];
    expect(run("exec", ...session).code).toBe(75);
    expect(run("exec", "--over-cap", ...session)).toMatchObject({ code: 0, stdout: "opened\n" });
    const inJob = policygen(["exec", "--over-cap", ...session], { env: { ...env, POLICYGEN_JOB: "j1" } });
    expect(inJob).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("supervised job") });
    expect(fire({ POLICYGEN_OVER_CAP: "other" }).decision).toBe("block");
    expect(fire({ POLICYGEN_JOB: "j2", ANTHROPIC_API_KEY: "its own" })).toBe("");
    expect(fire({ POLICYGEN_JOB: "j1", POLICYGEN_OVER_CAP: "work" }).decision).toBe("block");
    vi.stubEnv("XDG_STATE_HOME", env.XDG_STATE_HOME);
    expect(["j2", "j1", "j1"].map(takeRefusal)).toEqual([false, true, false]);
  });
});

test("Codex's hooks take the reading from its rollout when a turn ends, and refuse only prompts", () => {
  const rate_limits = { primary: { used_percent: 91, window_minutes: 10080, resets_at: NOW + 600 } };
  const line = { timestamp: new Date(NOW * 1000).toISOString(), type: "event_msg", payload: { rate_limits } };
  const { fire, path } = hooked({ rollout: `${"x".repeat(400_000)}\n${JSON.stringify(line)}\n` }, "codex");
  expect(fire({}, { transcript_path: path("not yet") })).toBe("");
  // A job that has moved here begins with the shares of the account that it left.
  expect(fire({ POLICYGEN_JOB: "moved" }, { transcript_path: path("rollout") })).toBe("");
  expect(fire({}, { transcript_path: path("rollout") }, "Stop")).toBe("");
  expect(fire({}, { transcript_path: null }).decision).toBe("block");
});

describe("doctor", () => {
  test("reports hooks that have no source of readings, are switched off, or cannot start", () => {
    const { run, findings, json, path } = hooked();
    expect(findings()).toMatchObject([
      { kind: "unmeasurable", problem: expect.stringContaining("no source of readings") },
    ]);
    run("account", "add", "work", "--status-line");
    expect(findings()).toEqual([]);
    const settings = json(SETTINGS);
    writeFileSync(path(SETTINGS), JSON.stringify({ ...settings, disableAllHooks: true }));
    expect(findings()).toMatchObject([{ kind: "disarmed", problem: "disableAllHooks turns its hooks off" }]);
    settings.hooks.UserPromptSubmit[0].hooks[0].command = "'/gone away/policygen' hook --account work";
    writeFileSync(path(SETTINGS), JSON.stringify(settings));
    expect(findings()).toMatchObject([{ problem: "its hooks run /gone away/policygen, which is not there" }]);
  });

  test("reports Codex hooks until each is approved", () => {
    const { findings, path } = hooked({}, "codex");
    const approve = (...events) => {
      const entries = events.map(
        (event) => `[hooks.state."${path(".codex/hooks.json")}:${event}:0:0"]\ntrusted_hash = "h"\n`,
      );
      writeFileSync(path(".codex/config.toml"), entries.join(""));
    };
    approve("stop");
    expect(findings()).toMatchObject([{ kind: "disarmed", remedy: "approve them under /hooks in Codex" }]);
    approve("stop", "user_prompt_submit");
    expect(findings()).toEqual([]);
  });
});
