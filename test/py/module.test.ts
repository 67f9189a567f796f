import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseResetAt } from "../../runtime/agents/classify/instant.ts";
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
const importing = (...folders: string[]) => ({ env: { ...process.env, PYTHONPATH: folders.join(delimiter) } });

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
    const args = ["-B", "-Werror", "-m", "unittest", "discover", "-v", "-s", join(ROOT, "test/py")];
    expect(expectSuccess("python3", args, importing(GENERATED, join(built("py"), "py")))).toMatch(
      /test_inversion.* ok/,
    );
  });

  test("the runtime's reset parser reads what cap_reset_at prints", () => {
    const epochs = [0, 951782399.999, 1786365653.9, 253402300799.5];
    const code = `import spend_cap\nfor at in ${JSON.stringify(epochs)}: print(spend_cap.cap_reset_at({"primary_reset_at": at}, ["5h"]))`;
    const printed = expectSuccess("python3", ["-B", "-c", code], importing(GENERATED)).trim().split("\n");
    expect(printed.map((text) => parseResetAt(text))).toEqual(epochs.map((epoch) => Math.floor(epoch) * 1000));
  });

  test("a large policy compiles and agrees", () => expectLargePolicyToWork("py"));

  test.runIf(available("flake8") && available("mypy"))("hostile names and text pass the linters", () => {
    const folder = join(built("py"), "py");
    expectSuccess("flake8", [folder], { cwd: ROOT });
    expectSuccess("mypy", ["--strict", "--python-version=3.9", join(folder, "every_kind.py")], { cwd: scratch() });
  });
});
