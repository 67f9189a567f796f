import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "sucrase";
import renderAdapter from "../../../templates/ts/adapter.hbs";
import type { Policy } from "../../ir/policy.ts";
import type { Driver, Prepared, ProcessSpec } from "../driver.ts";
import { exchange } from "../process.ts";
import { exportedNames } from "./api.ts";

async function prepare(folder: string, policies: readonly Policy[]): Promise<Prepared> {
  const at = (name: string): string => join(folder, "ts", name);
  writeFileSync(at("package.json"), '{"type":"module"}');
  writeFileSync(at("adapter.mjs"), renderAdapter({}));
  // Node 20 cannot run TypeScript, so the types are taken out.
  for (const module of policies
    .flatMap(({ name }) => [name, `${name}.node`])
    .filter((name) => existsSync(at(`${name}.ts`)))) {
    const { code } = transform(readFileSync(at(`${module}.ts`), "utf8"), {
      transforms: ["typescript"],
      disableESTransforms: true,
    });
    writeFileSync(at(`${module}.js`), code);
  }
  const adapter = (...args: string[]): ProcessSpec => ({
    command: process.execPath,
    args: [at("adapter.mjs"), ...args],
  });
  return {
    decide: (policy, decision) => adapter(`./${policy.name}.js`, "decide", JSON.stringify(decision.name)),
    enter: (policy, entry, calls) =>
      exchange(
        adapter(`./${policy.name}.node.js`, "enter", JSON.stringify(exportedNames(policy).of.get(entry))),
        calls,
      ),
  };
}

export const driver: Driver = { missing: () => undefined, prepare };
