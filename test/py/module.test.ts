import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseResetAt } from "../../runtime/agents/classify/instant.ts";
import { EVERY_KIND } from "../support/agreement.ts";
import { available, ROOT, scratch } from "../support/cli.ts";
import {
  built,
  expectLargePolicyToWork,
  expectSuccess,
  RIGHT_FIXTURES,
  tool,
  WRONG_FIXTURES,
  withFixtures,
} from "../support/native.ts";

const GENERATED = join(ROOT, "generated/py");
const importing = (...folders: string[]) => ({
  env: { ...process.env, TZ: "JST-9", PYTHONPATH: folders.join(delimiter) },
});
const TESTS = join(ROOT, "test/py");
const CLAIMS = join(TESTS, "claims");
/** Nothing in its module is annotated as a Decimal. */
const wholeNumbers = () => {
  const schema = { type: "object", properties: { n: { type: "integer", minimum: 0, maximum: 9 } } };
  return join(scratch({ "whole/schema.json": schema, "whole/decisions.yaml": "decisions: {same: n}" }), "whole");
};
/** Debian's pandas is for the system's Python, which need not be the first on the path. */
const PANDAS_PYTHON = ["python3", "/usr/bin/python3"].find(
  (python) => tool(python, ["-c", "import importlib.util; assert importlib.util.find_spec('pandas')"]).code === 0,
);

const unittest = (python, modules, ...folders) =>
  expectSuccess(python, ["-B", "-Werror", "-m", "unittest", "-v", ...modules], importing(TESTS, ...folders));

describe.runIf(available("python3"))("Python", () => {
  test.each(readdirSync(GENERATED).filter((name) => name.startsWith("test_")))("%s passes", (name) => {
    expectSuccess("python3", ["-B", join(GENERATED, name)]);
  });

  test("the fixture runner fails on each wrong case, and on none at all", () => {
    const run = (cases: object[]) => tool("python3", [join(withFixtures("py", cases), "test_spend_cap.py")]);
    const mixed = run([...RIGHT_FIXTURES, ...WRONG_FIXTURES]);
    expect(mixed.code).toBe(1);
    expect(mixed.output.match(/(?<=^(FAIL|ERROR): .*\[).*(?=\])/gm)).toEqual(WRONG_FIXTURES.map(({ id }) => id));
    expect(run([])).toEqual({ code: 1, output: expect.stringContaining("holds no cases") });
  });

  test("the modules work as Python programs use them, the inversion case included", () => {
    const folder = join(built("py", [EVERY_KIND, CLAIMS]), "py");
    const printed = unittest("python3", ["test_api", "test_values"], GENERATED, folder);
    expect(printed).toMatch(/test_inversion.* ok/);
    expect(printed).toMatch(/test_a_decimal_is_read_exactly.* ok/);
    expectSuccess("python3", ["-B", join(folder, "test_claims.py")]);
  });

  test.runIf(available("pandas", PANDAS_PYTHON !== undefined))("a pandas row is an input", () => {
    const folder = join(built("py", [CLAIMS]), "py");
    expect(unittest(PANDAS_PYTHON, ["test_pandas"], folder)).toMatch(/test_each_kind_of_row.* ok/);
  });

  test("the runtime's reset parser reads what cap_reset_at prints", () => {
    const epochs = [0, 951782399.999, 1786365653.9, 253402300799.5];
    const code = `import spend_cap\nfor at in ${JSON.stringify(epochs)}: print(spend_cap.cap_reset_at({"primary_reset_at": at}, ["5h"]))`;
    const printed = expectSuccess("python3", ["-B", "-c", code], importing(GENERATED)).trim().split("\n");
    expect(printed.map((text) => parseResetAt(text))).toEqual(epochs.map((epoch) => Math.floor(epoch) * 1000));
  });

  test("a large policy compiles and agrees", () => expectLargePolicyToWork("py"));

  test.runIf(available("flake8") && available("mypy"))("hostile names pass the linters, and wrong calls do not", () => {
    const folder = join(built("py", [EVERY_KIND, CLAIMS, wholeNumbers()]), "py");
    expectSuccess("flake8", [folder], { cwd: ROOT });
    const files = [join(folder, "every_kind.py"), join(folder, "claims.py"), join(TESTS, "typed_calls.py")];
    expectSuccess("mypy", ["--strict", "--python-version=3.9", ...files], { cwd: scratch() });
  });
});
