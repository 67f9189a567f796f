import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generate } from "../../generator/build.ts";
import { TARGET_IDS } from "../../generator/emit/target.ts";
import { synthesizeFixtures } from "../../generator/fixtures/fixtures.ts";
import { available, policygen, ROOT, scratch } from "../support/cli.ts";
import { expectSuccess } from "../support/native.ts";
import { fromFiles, MONEY, SCHEMA } from "./support.ts";

const schema = {
  ...SCHEMA,
  properties: { ...SCHEMA.properties, shown_limit: { const: 7 }, hidden_limit: { const: 8 } },
  $defs: { ShownKind: { enum: ["a"] }, HiddenKind: { enum: ["b"] }, Money: MONEY },
};
const decisions = (exported: string) => `export: ${exported}
decisions:
  band:
    table: |
      row   | net    || band
      small | < 123  || 1
      large | >= 123 || 2
  fee: band * 5
  typescript_only: string(net) + "only here"
  unused: string(net) + "nowhere"
examples:
  private: { decision: unused, given: { net: 1 }, expect: 1nowhere }
`;
const files = (exported: string) => ({ "p/schema.json": schema, "p/decisions.yaml": decisions(exported) });
const BY_TARGET = "{ all: [fee], ts: [typescript_only, shown_limit, ShownKind] }";

test("each target gets only what is public there", async () => {
  const output = await generate(fromFiles(files(BY_TARGET)));
  const code = (target: string) => output.flatMap(({ path, text }) => (path.startsWith(target) ? text : [])).join("");
  for (const target of TARGET_IDS) {
    expect(code(target)).not.toMatch(/nowhere|HiddenKind|hidden_?limit/i);
    expect(code(target).includes("only here")).toBe(target === "ts");
  }
  expect(code("ts")).toMatch(/export const shownLimit/);
  expect(code("ts")).toMatch(/export type ShownKind/);
  expect(code("ts")).not.toMatch(/export function band/);
});

test("a private table's boundaries are tested through a public decision", () => {
  const fixtures = synthesizeFixtures(fromFiles(files(BY_TARGET)));
  expect(new Set(fixtures.map((one) => "decision" in one && `${one.decision} ${one.targets}`))).toEqual(
    new Set(["fee undefined", "typescript_only ts"]),
  );
  expect(fixtures).toContainEqual(expect.objectContaining({ decision: "fee", input: { net: 123 }, expect: 10 }));
  expect(fixtures).toContainEqual(expect.objectContaining({ decision: "fee", input: { net: 122.99 }, expect: 5 }));
});

test("a target with nothing public gets no code", async () => {
  const output = await generate(fromFiles(files("{ py: [fee] }")));
  expect(new Set(output.map(({ path }) => path.split("/")[0]))).toEqual(new Set(["py", "fixtures", "docs"]));
});

const ENTRY = "bindings:\n  entries:\n    quote: { arguments: [net], returns: fee, print: string(fee) }\n";

test("a private table's boundaries are tested through an entry point that reads no file or clock", () => {
  const fixtures = synthesizeFixtures(fromFiles({ "p/decisions.yaml": decisions("[]") + ENTRY }));
  expect(fixtures).toContainEqual(expect.objectContaining({ entry: "quote", arguments: [123], expect: 10 }));
  expect(fixtures).toContainEqual(expect.objectContaining({ entry: "quote", arguments: [122.99], expect: 5 }));
});

test("and again in the targets that an earlier entry point does not have", () => {
  const entries =
    "    shown: { arguments: [net], print: string(fee) }\n    quote: { arguments: [net], returns: fee }\n";
  const policy = fromFiles({ "p/decisions.yaml": `${decisions("[]")}bindings:\n  entries:\n${entries}` });
  for (const entry of ["shown", "quote"])
    expect(synthesizeFixtures(policy)).toContainEqual(expect.objectContaining({ entry, arguments: [122.99] }));
});

test("the shell is asked for no argument with a NUL, and prints none", () => {
  const schema = { properties: { word: { type: "string" } }, required: ["word"] };
  const text = `decisions:
  echoed:
    table: |
      row       | word       || echoed
      nul       | "a\\u0000" || "never"
      otherwise | -          || "b\\u0000c"
bindings:
  entries:
    say: { arguments: [word], print: echoed, set: { SAID_WORD: echoed } }
`;
  const cwd = scratch({ "p/schema.json": schema, "p/decisions.yaml": text });
  expect(policygen(["test", "p", "--target", "sh"], { cwd })).toMatchObject({ code: 0, stderr: "" });
});

test("the meta-schema names every target", () => {
  const meta = JSON.parse(readFileSync(join(ROOT, "schema/decisions.schema.json"), "utf8"));
  expect(Object.keys(meta.properties.export.properties)).toEqual(["all", ...TARGET_IDS]);
});

test("the commands and the fixture runners follow it", () => {
  const all = { ...files(BY_TARGET), "p/decisions.yaml": decisions(BY_TARGET) + ENTRY };
  const cwd = scratch(all);
  const input = '{"net":1}\n';
  expect(policygen(["eval", "p", "unused"], { cwd, input }).stdout).toBe('"1nowhere"\n');
  expect(policygen(["eval", "p", "typescript_only", "--target", "sh"], { cwd, input })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("typescript_only is not public in sh"),
  });
  const { results } = JSON.parse(policygen(["test", "p", "--target", "ts,sh", "--json"], { cwd }).stdout);
  const fixtures = synthesizeFixtures(fromFiles(all));
  expect(results).toMatchObject([
    { target: "ts", cases: fixtures.length, failed: 0 },
    { target: "sh", cases: fixtures.filter((one) => !("targets" in one)).length, failed: 0 },
  ]);
  expect(policygen(["build", "p"], { cwd }).code).toBe(0);
  expectSuccess(join(ROOT, "node_modules/bats/bin/bats"), ["-r", "generated/sh"], { cwd });
  if (available("python3"))
    expectSuccess("python3", ["-m", "unittest", "discover"], { cwd: join(cwd, "generated/py") });
  if (available("go")) expectSuccess("go", ["test", "./..."], { cwd: join(cwd, "generated/go") });
});
