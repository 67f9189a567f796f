import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { available, policygen, ROOT, scratch } from "../support/cli.ts";
import {
  built,
  expectLargePolicyToWork,
  expectSuccess,
  RIGHT_FIXTURES,
  tool,
  WRONG_FIXTURES,
  withFixtures,
} from "../support/native.ts";

const GENERATED = join(ROOT, "generated/go");
const USERS_MODULE = "module example.com/app\n\ngo 1.19\n";
const TEST = ["test", "-count=1"];

const tinyPolicy = (name: string) =>
  join(
    scratch({
      [`${name}/schema.json`]: { type: "object", properties: {} },
      [`${name}/decisions.yaml`]: "decisions: {one: 1}",
    }),
    name,
  );

test("go.mod is written once for all policies, and not within the user's own module", () => {
  const root = scratch();
  const [out, policy] = [join(root, "generated"), tinyPolicy("first")];
  built("go", [policy, tinyPolicy("second")], out);
  expect(existsSync(join(out, "go/go.mod"))).toBe(true);
  expect(policygen(["build", policy, "--out", out, "--target", "go", "--check"]).code).toBe(0);
  writeFileSync(join(root, "go.mod"), USERS_MODULE);
  built("go", [policy], out);
  expect(existsSync(join(out, "go/go.mod"))).toBe(false);
});

test("two policies that differ only in hyphens are refused, as Go would give them one folder", () => {
  const root = scratch();
  for (const name of ["run-on", "runon"]) cpSync(tinyPolicy(name), join(root, name), { recursive: true });
  expect(policygen(["build", root, "--out", scratch()])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("would both write"),
  });
});

describe.runIf(available("go"))("Go", { timeout: 180_000 }, () => {
  test("the generated fixture runners pass", () => {
    expect(expectSuccess("go", [...TEST, "-v", "./..."], { cwd: GENERATED })).not.toContain("SKIP");
  });

  test("the fixture runner fails on each wrong case, and on none at all", () => {
    const run = (cases: object[]) => tool("go", [...TEST, "./spendcap"], { cwd: withFixtures("go", cases) });
    const mixed = run([...RIGHT_FIXTURES, ...WRONG_FIXTURES]);
    expect(mixed.code).toBe(1);
    expect(mixed.output.match(/(?<=_test.go:\d+: )[^:]*/g)).toEqual(WRONG_FIXTURES.map(({ id }) => id));
    expect(run([])).toEqual({ code: 1, output: expect.stringContaining("holds no cases") });
  });

  test("copied packages are clean, and work as Go programs use them, the inversion case included", () => {
    const cwd = scratch({ "go.mod": USERS_MODULE });
    const examples = ["cart", "freeze", "loan", "shipping"];
    const out = built(
      "go",
      [tinyPolicy("default"), join(ROOT, "test/go/surface"), ...examples.map((name) => join(ROOT, "examples", name))],
      built("go"),
    );
    for (const name of ["everykind", "default", "surface", ...examples])
      cpSync(join(out, "go", name), join(cwd, name), { recursive: true });
    cpSync(join(GENERATED, "spendcap"), join(cwd, "spendcap"), { recursive: true });
    for (const name of ["api_test.go", "values_test.go"]) cpSync(join(ROOT, "test/go", name), join(cwd, name));
    expect(expectSuccess("gofmt", ["-d", "."], { cwd })).toBe("");
    expectSuccess("go", ["vet", "./..."], { cwd });
    expect(expectSuccess("go", [...TEST, "-v", "./..."], { cwd })).toContain("--- PASS: TestInversion");
  });

  test("a large policy compiles and agrees", () => expectLargePolicyToWork("go"));
});
