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
    "ACCOUNT        STATUS   WINDOW  USED                         CAP               RESET",
    "zync2 (codex)  capped   5h      ███████████████│█░░░░   80%  stop at 25% left  in 1h (Thu Aug 06 08:06)",
    "                        7d      ██████████████████│░░   92%  stop at 10% left  in 2d (Sat Aug 08 07:06)",
    "  capped(5h=20% left <= 25%, 7d=8% left <= 10%), clears in 2d (Sat Aug 08 07:06); read 1m ago",
    "free [2J       no-caps  7d      ████████████████████   104%  -                 in 2d (Sat Aug 08 07:06)",
    "  read 1m ago",
    "",
  ]);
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

test("a thousand accounts each get their own verdict", () => {
  const slugs = Array.from({ length: 1000 }, (_, n) => `a${n}`);
  const { run } = home({
    [CODEX]: { account_caps: Object.fromEntries(slugs.map((slug) => [slug, { "7d": 10 }])) },
    [HEALTH]: Object.fromEntries(slugs.map((slug, n) => [slug, reading(null, n / 10)])),
  });
  const capped = JSON.parse(run("status", "--json").stdout).filter((view) => view.status === "capped");
  expect(capped.map((view) => view.account)).toEqual(slugs.slice(900));
});
