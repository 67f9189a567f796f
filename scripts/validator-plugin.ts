import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import standalone from "ajv/dist/standalone/index.js";
import type { Plugin } from "rolldown";

const PREFIX = "validator:";

/** `import validate from "validator:NAME"` is schema/NAME.schema.json, compiled by ajv ahead of time. */
export function validators(): Plugin {
  return {
    name: "validators",
    resolveId: (id: string): string | undefined => (id.startsWith(PREFIX) ? `\0${id}` : undefined),
    load(id: string): string | undefined {
      if (!id.startsWith(`\0${PREFIX}`)) return undefined;
      const file = new URL(`../schema/${id.slice(PREFIX.length + 1)}.schema.json`, import.meta.url);
      const ajv = new Ajv2020({
        allErrors: true,
        verbose: true,
        allowUnionTypes: true,
        ownProperties: true,
        code: { source: true, esm: true },
      });
      return standalone.default(ajv, ajv.compile(JSON.parse(readFileSync(file, "utf8"))));
    },
  };
}
