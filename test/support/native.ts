import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { loadPolicy } from "../../generator/compile.ts";
import type { TargetId } from "../../generator/emit/target.ts";
import { Random } from "../../generator/fuzz/values.ts";
import { compareWithTarget, randomFixtures } from "../../generator/run/agreement.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { EVERY_KIND } from "./agreement.ts";
import { policygen, ROOT, scratch } from "./cli.ts";

/** The options of tsc that generated TypeScript has to pass under. */
export const BARE_ES2020 = {
  strict: true,
  noEmit: true,
  noUnusedLocals: true,
  target: "es2020",
  lib: ["es2020"],
  types: [],
};

/** Runs a toolchain's command, and gives its exit code and all that it printed. */
export function tool(command: string, args: string[], options: SpawnSyncOptions = {}) {
  const { status, stdout, stderr } = spawnSync(command, args, { ...options, encoding: "utf8" });
  return { code: status, output: stdout + stderr };
}

export function expectSuccess(command: string, args: string[], options: SpawnSyncOptions = {}) {
  const { code, output } = tool(command, args, options);
  expect(code, output).toBe(0);
  return output;
}

/** A new output folder with one target's code for these policies. */
export function built(target: string, policies = [EVERY_KIND], out = scratch()) {
  for (const policy of policies) {
    expect(policygen(["build", policy, "--out", out, "--target", target])).toMatchObject({ code: 0 });
  }
  return out;
}

/** A copy of the committed output of one target, with these lines as the spend-cap fixtures. */
export function withFixtures(target: string, cases: object[]) {
  const lines = [{ comment: "" }, ...cases].map((line) => `${JSON.stringify(line)}\n`);
  const out = scratch({ "fixtures/spend-cap.jsonl": lines.join("") });
  cpSync(join(ROOT, "generated", target), join(out, target), { recursive: true });
  return join(out, target);
}

const decision = { id: "the case", decision: "breached", input: { used_pct: 90, cap_pct: 10 } };
const entry = { id: "the case", entry: "spend_cap_gate", arguments: ["a"], now: 1, files: {} };

export const RIGHT_FIXTURES = [
  { ...decision, expect: true },
  { ...decision, input: { used_pct: "90" }, refused: true },
  { ...entry, expect: null },
];

/** Each of these, alone, has to fail a fixture runner. */
export const WRONG_FIXTURES = [
  { ...decision, expect: false },
  { ...decision, expect: 1 },
  { ...decision, refused: true },
  { ...entry, expect: {} },
].map((wrong, at) => ({ ...wrong, id: `wrong-${at}` }));

/** Policies that strain a compiler: many rows, many columns, and long chains of branches and operators. */
function largePolicy(rows: number) {
  const columns = Array.from({ length: 99 }, (_, at) => `c${at}`);
  const properties = Object.fromEntries(columns.map((name) => [name, { type: "integer", minimum: 0, maximum: rows }]));
  const table = (head: string[], cells: string[][]) =>
    [`row | ${head.join(" | ")} || out`, ...cells.map((row, at) => `r${at} | ${row.join(" | ")} || ${at}`)].join("\n");
  const nested = columns.slice(0, 50).reduce((inner, name) => `if ${name} >= 1 then ${inner} else ${name}`, "0");
  const decisions = {
    tall: {
      table: table(
        ["c0"],
        Array.from({ length: rows + 1 }, (_, at) => [`${at}`]),
      ),
    },
    wide: {
      hit: "FIRST",
      table: table(
        columns,
        [...columns, "none"].map((name) => columns.map((column) => (column === name ? "> 1" : "-"))),
      ),
    },
    nested,
    "nested in a sum": `1 + (${nested})`,
    long: [...columns, ...columns].join(" + "),
  };
  const schema = { type: "object", properties, required: columns };
  return join(scratch({ "large/schema.json": schema, "large/decisions.yaml": { decisions } }), "large");
}

/** Checks a target's answers on `largePolicy`. POLICYGEN_ROWS makes its table longer. */
export async function expectLargePolicyToWork(target: TargetId) {
  const policy = loadPolicy(largePolicy(Number(process.env.POLICYGEN_ROWS ?? 500)));
  const fixtures = randomFixtures(policy, 40, new Random(1));
  const found = await withTarget(target, [policy], (prepared, folder) =>
    compareWithTarget({ target, prepared, folder }, policy, fixtures),
  );
  expect(found).toEqual({ cases: 200, disagreements: [] });
}
