// POLICYGEN_POLICIES=500 checks more random policies.

import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../../generator/output.ts";
import { emitTarget } from "../../generator/targets/emit.ts";
import { randomPolicy } from "../agreement/random-policy.ts";
import { everyKind } from "../support/agreement.ts";
import { ROOT, scratch } from "../support/cli.ts";
import { BARE_ES2020, expectSuccess } from "../support/native.ts";
import { compile, inputs } from "../support/policy.ts";

const RANDOM = Number(process.env.POLICYGEN_POLICIES ?? 0);

const slips = compile(
  inputs({ n: { type: "integer" }, m: { type: "integer" }, s: { type: "string" }, on: { type: "boolean" } }),
  {
    decisions: {
      among: "(n = 1 or n = 2) and (n = 3 or (n != 1 and n = 1))",
      both: "n = 1 and m = 2 and n = m",
      branch: 'if s != "" then 1 else if s = "a" then 2 else 3',
      named: "{first: n = 1, second: first and n = 2}",
      flags: "on and on = (n > 0) and on = false",
      itself: "n = n",
      length: "string length(s)",
    },
  },
  "slips",
);

async function written(policies) {
  const folder = scratch({
    "tsconfig.json": { compilerOptions: BARE_ES2020, include: ["ts"], exclude: ["ts/*.node.ts"] },
  });
  for (const policy of policies) writeFiles(folder, await emitTarget(policy, "ts"));
  return folder;
}

test("modules pass tsc for ES2020, even where a policy contradicts itself", { timeout: 600_000 }, async () => {
  const random = Array.from({ length: RANDOM }, (_, at) => randomPolicy(at + 1).policy);
  const folder = await written([everyKind(), slips, ...random]);
  expectSuccess(join(ROOT, "node_modules/.bin/tsc"), ["-p", folder]);
});

test("and Biome, even where it compares a value with itself", async () => {
  const folder = await written([everyKind(), slips]);
  const args = ["lint", "--error-on-warnings", "ts/every-kind.ts", "ts/slips.ts"];
  expectSuccess(join(ROOT, "node_modules/.bin/biome"), args, { cwd: folder });
});

test("text is checked without isWellFormed, which ES2020 lacks", async () => {
  const { evaluate } = await import(join(await written([slips]), "ts/slips.ts"));
  const ask = (s: string) => {
    const { isWellFormed } = String.prototype;
    String.prototype.isWellFormed = undefined;
    try {
      return evaluate("length", { s });
    } finally {
      String.prototype.isWellFormed = isWellFormed;
    }
  };
  expect(["é", "😀", "\ue000"].map(ask)).toEqual([1, 1, 1]);
  for (const text of ["\ud83d", "\ude00\ud83d", "a\udfffb"]) expect(() => ask(text)).toThrow("not well-formed");
});
