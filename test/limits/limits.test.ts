import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CLAUDE, CODEX, HEALTH, home, REGISTRY, reading } from "./home.ts";

const registry = { [REGISTRY]: { accounts: { work: { provider: "claude" }, zync2: { provider: "codex" } } } };

describe("limits set", () => {
  test("keeps every other field of an older file, adds the version, and says what the cap does now", () => {
    const rules = '{"note": 12345678901234567890, "default": "zync2", "account_caps": {"other": {"5h": 25}}}';
    const { run, json, text } = home({ [CODEX]: rules, [HEALTH]: { zync2: reading(null, 88) } });
    expect(run("limits", "set", "zync2", "7d", "10")).toEqual({
      code: 0,
      stdout: "zync2: 7d stop at 10% left (now: 12% remaining); clear\n",
      stderr: "",
    });
    expect(json(CODEX)).toMatchObject({
      version: "routing/v2",
      default: "zync2",
      account_caps: { other: { "5h": 25 }, zync2: { "7d": 10 } },
    });
    expect(text(CODEX)).toContain("12345678901234567890");
    expect(run("limits", "set", "zync2", "7D", "12%").stdout).toContain("; capped");
  });

  test("writes to the registered provider's file, and refuses another provider or an unknown account", () => {
    const { run, json, path } = home(registry);
    expect(run("limits", "set", "work", "5h", "25").code).toBe(0);
    expect(json(CLAUDE).account_caps).toEqual({ work: { "5h": 25 } });
    expect(run("limits", "set", "work", "5h", "25", "--provider", "codex").stderr).toContain("is a claude account");
    expect(run("limits", "set", "wrok", "5h", "25").stderr).toContain(`"wrok" is not in accounts.json`);
    expect(existsSync(path(CODEX))).toBe(false);
  });

  test("takes effect though the other file had a larger cap, unless one file was named", () => {
    const both = { [CODEX]: { account_caps: { a: { "7d": 10 } } }, [CLAUDE]: { account_caps: { a: { "7d": 40 } } } };
    const { run, json } = home(both);
    expect(run("limits", "set", "a", "7d", "5", "--provider", "codex").stderr).toContain("larger 7d cap, which wins");
    expect(run("limits", "set", "a", "7d", "5").stdout).toContain("stop at 5% left");
    expect(json(CLAUDE).account_caps).toEqual({});
  });

  test.each([
    ["7d", "0", "from 1 to 100"],
    ["7d", "101", "from 1 to 100"],
    ["7d", "10.5", "whole number"],
    ["7d", "0x10", "whole number"],
    ["7d", "1,000", "a whole number from 1 to 100"],
    ["1d", "10", "use 5h, 7d, 30d"],
  ])("refuses %s %s", (window, pct, message) => {
    const { run, path } = home();
    const { code, stderr } = run("limits", "set", "a", window, pct);
    expect([code, existsSync(path(CODEX))]).toEqual([2, false]);
    expect(stderr).toContain(message);
  });

  test.each([
    ['{"account_caps": {"a"', "is not valid JSON"],
    ['{"account_caps": [{"7d": 10}]}', "account_caps must be"],
  ])("never overwrites %s", (rules, problem) => {
    const { run, text } = home({ [CODEX]: rules });
    for (const { code, stderr } of [run("limits", "set", "a", "7d", "10"), run("limits", "clear", "a")]) {
      expect([code, text(CODEX)]).toEqual([2, rules]);
      expect(stderr).toContain(`routing_rules.json: ${problem}`);
    }
  });

  test.each(["__proto__", "constructor"])("keeps the name %s as text", (slug) => {
    const { run, json } = home();
    expect(run("limits", "set", slug, "7d", "10").stdout).toBe(
      `${slug}: 7d stop at 10% left (now: no reading); stale\n`,
    );
    expect(Object.entries(json(CODEX).account_caps)).toEqual([[slug, { "7d": 10 }]]);
    expect(run("limits", "clear", slug).stdout).toBe(`${slug}: no caps\n`);
  });
});

describe("limits clear", () => {
  test("removes one window, then all, from both files", () => {
    const rules = { account_caps: { a: { "5h": 25, "7d": 10 }, b: { "7d": 1 } } };
    const { run, json } = home({ [CODEX]: rules, [CLAUDE]: rules });
    const caps = () => [CODEX, CLAUDE].map((file) => json(file).account_caps);
    run("limits", "clear", "a", "5h");
    expect(caps()).toEqual(Array(2).fill({ a: { "7d": 10 }, b: { "7d": 1 } }));
    run("limits", "clear", "a");
    expect(caps()).toEqual(Array(2).fill({ b: { "7d": 1 } }));
  });

  test("clears the cap that an unknown account left behind, and otherwise refuses the name", () => {
    const { run } = home({ ...registry, [CODEX]: { account_caps: { gone: { "7d": 10 } } } });
    expect([run("limits", "clear", "gone").code, run("limits", "clear", "gone").code]).toEqual([0, 2]);
  });
});
