import { join } from "node:path";
import adapter from "../../../templates/py/adapter.py?raw";
import type { Policy } from "../../ir/policy.ts";
import { writeFiles } from "../../output.ts";
import type { Driver, Prepared, ProcessSpec } from "../driver.ts";
import { exchange, firstMissing } from "../process.ts";
import { moduleName } from "./index.ts";
import { vocabularyOf } from "./module.ts";

async function prepare(folder: string, _policies: readonly Policy[]): Promise<Prepared> {
  writeFiles(folder, [{ path: "adapter.py", text: adapter }]);
  const spec = (policy: Policy, mode: string, name: string): ProcessSpec => ({
    command: "python3",
    // -I and -S leave out the user's settings and packages, which generated code must not need. Warnings are errors.
    args: [
      "-I",
      "-S",
      "-Werror",
      join(folder, "adapter.py"),
      join(folder, "py", `${moduleName(policy)}.py`),
      mode,
      name,
    ],
  });
  return {
    decide: (policy, decision) => spec(policy, "decide", vocabularyOf(policy).publicName(decision)),
    enter: (policy, entry, calls) =>
      exchange(spec(policy, entry.external ? "enter" : "call", vocabularyOf(policy).publicName(entry)), calls),
  };
}

export const pythonDriver: Driver = { missing: () => firstMissing("python3"), prepare };
