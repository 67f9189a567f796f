import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "sucrase";
import adapterSource from "../../../templates/ts/adapter.ts?raw";
import type { Policy } from "../../ir/policy.ts";
import type { Driver, Prepared, ProcessSpec } from "../driver.ts";
import { exchange } from "../process.ts";
import { exportedNames } from "./api.ts";

/** Node 20 cannot run TypeScript. */
const withoutTypes = (source: string): string =>
  transform(source, { transforms: ["typescript"], disableESTransforms: true }).code;

async function prepare(folder: string, policies: readonly Policy[]): Promise<Prepared> {
  const at = (name: string): string => join(folder, "ts", name);
  writeFileSync(at("package.json"), '{"type":"module"}');
  writeFileSync(at("adapter.mjs"), withoutTypes(adapterSource));
  for (const module of policies
    .flatMap(({ name }) => [name, `${name}.node`])
    .filter((name) => existsSync(at(`${name}.ts`)))) {
    writeFileSync(at(`${module}.js`), withoutTypes(readFileSync(at(`${module}.ts`), "utf8")));
  }
  const adapter = (...args: string[]): ProcessSpec => ({
    command: process.execPath,
    args: [at("adapter.mjs"), ...args],
  });
  return {
    decide: (policy, decision) => adapter(`./${policy.name}.js`, "decide", JSON.stringify(decision.name)),
    enter: (policy, entry, calls) =>
      exchange(
        adapter(
          `./${policy.name}${entry.external ? ".node" : ""}.js`,
          "enter",
          JSON.stringify(exportedNames(policy).of.get(entry)),
        ),
        calls,
      ),
  };
}

export const driver: Driver = { missing: () => undefined, prepare };
