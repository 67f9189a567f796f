import { once } from "node:events";
import { expect, test } from "vitest";
import { CLAUDE, CODEX, HEALTH, home, NOW, park, REGISTRY, reading } from "./home.ts";

const rules = { [CODEX]: { account_caps: { zync2: { "5h": 25, "7d": 10 } } } };

test("one account's JSON has exactly the fixed keys", () => {
  const { run } = home({ ...rules, [HEALTH]: { zync2: reading(80, 92) }, [REGISTRY]: "broken" });
  const { code, stdout, stderr } = run("status", "zync2", "--json");
  expect([code, stderr]).toEqual([0, ""]);
  expect(JSON.parse(stdout)).toEqual({
    status: "capped",
    windows: ["5h", "7d"],
    reset_at: "2026-08-06T08:06:40Z",
    description: "capped(5h=20% left <= 25%, 7d=8% left <= 10%)",
    kill: true,
    refuse: true,
    release: false,
  });
});

test("the table has bars, caps, resets and when the last window clears, for uncapped accounts too", () => {
  const { run } = home({ ...rules, [HEALTH]: { zync2: reading(80, 92), "free\u001b[2J": reading(null, 104) } });
  expect(run("status").stdout.split("\n")).toEqual([
    "ACCOUNT        STATUS     WINDOW  USED                         CAP               RESET",
    "zync2 (codex)  capped     5h      ███████████████│█░░░░   80%  stop at 25% left  in 1h (Thu Aug 06 08:06)",
    "                          7d      ██████████████████│░░   92%  stop at 10% left  in 2d (Sat Aug 08 07:06)",
    "  capped(5h=20% left <= 25%, 7d=8% left <= 10%), clears in 2d (Sat Aug 08 07:06); read 1m ago",
    "  5h: using 20% an hour",
    "  7d: using 0.77% an hour",
    "free [2J       exhausted  7d      ████████████████████   104%  -                 in 2d (Sat Aug 08 07:06)",
    "  used up(7d), clears in 2d (Sat Aug 08 07:06); read 1m ago",
    "  7d: using 0.87% an hour",
    "",
  ]);
});

test("a capped Claude account stays capped as its reading ages, and is not told to refresh", () => {
  const { run } = home({
    [CLAUDE]: { account_caps: { work: { "7d": 10 }, idle: { "7d": 10 } } },
    [REGISTRY]: { accounts: { work: { provider: "claude" }, idle: { provider: "claude", config_dir: "idle" } } },
    [HEALTH]: { work: reading(null, 92), idle: reading(null, 2) },
  });
  const later = ["--now", `${NOW + 3600}`];
  const { stdout, stderr } = run("status", ...later);
  expect(stdout).toMatch(
    /^work \(claude\) +capped .*\n +capped\(7d=8% left <= 10%\), clears in 1d 23h \(Sat Aug 08 07:06\)/m,
  );
  expect(stderr).toBe("spend-cap: stale: idle has no fresh reading; its next job or session takes one\n");
  // An old reading still stops no running job.
  const one = run("status", "work", "--json", ...later);
  expect(JSON.parse(one.stdout)).toMatchObject({ status: "stale", kill: false, refuse: true });
  expect(one.stderr).toContain("until 2026-08-08T07:06:40Z");
});

test.each([
  [false, 80, "using 0.67% an hour; at that rate it reaches its cap in 14h 58m (Thu Aug 06 22:05)"],
  [false, 60, "using 0.5% an hour; at that rate it stays short of its cap"],
  [
    true,
    72,
    "77.1% released so far; using 0.6% an hour; at that rate it reaches that share in 8h 33m (Thu Aug 06 15:39)",
  ],
  [true, 60, "77.1% released so far; using 0.5% an hour; at that rate it stays short of that share"],
])("five days into a week (paced: %s) with %i% used, the rate says when the cap is reached", (paced, used, text) => {
  const { run } = home({
    [CODEX]: { account_caps: { a: { "7d": 10 } }, paced_caps: { a: paced ? ["7d"] : [] } },
    [HEALTH]: { a: reading(null, used) },
  });
  expect(run("status").stdout).toContain(`  7d: ${text}\n`);
});

test("a rules file's syntax error is given with its line", () => {
  const { run } = home({ [CODEX]: '{\n  "account_caps": {\n    "a": { "7d": ten }\n  }\n}\n' });
  const commands = [["status"], ["status", "a", "--json"], ["route"], ["limits", "set", "a", "7d", "5"], ["doctor"]];
  for (const command of [...commands, ["run", "--account", "a", "true"], ["exec", "--account", "a", "true"]]) {
    const { stdout, stderr } = run(...command);
    expect(stdout + stderr, command[0]).toContain("is not valid JSON at line 3");
  }
});

test("stale and unreadable each print one line on stderr", () => {
  const { run } = home({ ...rules, [CLAUDE]: "", [HEALTH]: { zync2: reading(1, 1) } });
  for (const format of [[], ["--json"]]) {
    expect(run("status", "zync2", ...format).stderr).toMatch(/^spend-cap: unreadable: .*claude_routing_rules.*\n$/);
    expect(run("status", "zync2", "--now", `${NOW + 841}`, ...format).stderr).toMatch(/^spend-cap: stale: .*\n$/);
  }
  expect(run("status", "--now", `${NOW}000`).code).toBe(2);
});

test("a held task shows as waiting for as long as it lives", async () => {
  const place = home({ ...rules, [HEALTH]: { zync2: reading(1, 92) } });
  const task = await park(place, "zync2");
  expect(place.run("status").stdout).toMatch(/true in .* \(pid \d+\), waiting for \w+: at its cap \(7d\)/);
  expect(place.run("account", "remove", "zync2").stderr).toContain("would go on with no cap");
  task.kill("SIGKILL");
  await once(task, "exit");
  expect(JSON.parse(place.run("status", "--json").stdout)).toMatchObject([{ account: "zync2", tasks: [] }]);
});

test("harnesses that an account holds are listed under it", () => {
  const harness = (name, account) => `[harness.${name}]\ncmd = "true"\ntriggers = ["manual"]\naccount = "${account}"\n`;
  const { run } = home({
    ...rules,
    [HEALTH]: { zync2: reading(1, 92), free: reading(1, 1) },
    "config/policygen/harness.toml": harness("nightly", "zync2") + harness("other", "free"),
  });
  expect(run("status").stdout.match(/harness .*/g)).toEqual([
    "harness nightly is held, and is released in 2d (Sat Aug 08 07:06)",
  ]);
  expect(JSON.parse(run("status", "--json").stdout).map((view) => view.harnesses)).toEqual([["nightly"], []]);
});

test("a thousand accounts each get their own verdict", () => {
  const slugs = Array.from({ length: 1000 }, (_, n) => `a${n}`);
  const { run } = home({
    [CODEX]: { account_caps: Object.fromEntries(slugs.map((slug) => [slug, { "7d": 10 }])) },
    [HEALTH]: Object.fromEntries(slugs.map((slug, n) => [slug, reading(null, n / 10)])),
  });
  const capped = JSON.parse(run("status", "--json").stdout).filter((view) => view.status === "capped");
  expect(capped.map((view) => view.account)).toEqual(slugs.slice(900));
});
