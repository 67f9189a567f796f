import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { policygen, ROOT, scratch } from "../support/cli.ts";
import { withNewWindow } from "../support/new-window.ts";
import { CAP, iso, nowS, RESET, weekly, world } from "./world.ts";

test("a new window, added to the schema alone, is read, capped, shown and routed on", async () => {
  const cwd = scratch();
  cpSync(join(ROOT, "schema/spend-cap"), join(cwd, "schema/spend-cap"), { recursive: true });
  const schema = join(cwd, "schema/spend-cap/schema.json");
  writeFileSync(schema, withNewWindow(readFileSync(schema, "utf8")));
  expect(policygen(["build", "--target", "ts"], { cwd })).toMatchObject({ code: 0 });
  vi.doMock("../../generated/ts/spend-cap.ts", () => import(join(cwd, "generated/ts/spend-cap.ts")));
  vi.doMock("../../generated/ts/spend-cap.node.ts", () => import(join(cwd, "generated/ts/spend-cap.node.ts")));
  const { setCap } = await import("../../runtime/caps/limits/limits.ts");
  const { sightingOf } = await import("../../runtime/agents/sightings.ts");
  const { recordSightings } = await import("../../runtime/caps/readings/record.ts");
  const { route } = await import("../../runtime/caps/router/route.ts");
  const { overview } = await import("../../runtime/caps/overview.ts");
  const { statusTable } = await import("../../runtime/ui/status/table.ts");

  const w = world({ rules: { ...CAP, default: "a" }, health: { a: weekly(50) } });
  for (const [name, value] of Object.entries(w.env)) vi.stubEnv(name, value);
  await setCap(w.caps, { account: "a", window: "14d" }, 5);
  const primary = { usedPercent: 96, windowDurationMins: 20_160, resetsAt: RESET + 60 };
  await recordSightings(w.caps, "a", [sightingOf({ rateLimits: { primary } }, "refresh") ?? []].flat());
  expect(w.health().a).toMatchObject({ secondary_used_pct: 50, fortnight_used_pct: 96 });
  expect(statusTable(overview(w.caps, nowS()).views, nowS(), false)).toMatch(/14d .* 96% +stop at 5% left/);
  expect(await route({ directory: w.caps })).toMatchObject({
    answer: { reason: "all-accounts-capped", resume_at: iso(RESET + 60) },
    tried: [{ description: "capped(14d=4% left <= 5%)" }],
  });
});
