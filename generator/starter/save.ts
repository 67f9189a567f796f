import { existsSync } from "node:fs";
import { join } from "node:path";
import metaSchema from "../../schema/decisions.schema.json" with { type: "json" };
import { DECISIONS_FILE, SCHEMA_FILE } from "../load/policy.ts";
import { writeFiles } from "../output.ts";
import { keepReplaced, type PolicyTexts, type Replaced } from "./replace.ts";

const META_SCHEMA_FILE = "decisions.schema.json";

/** Editors complete and check a file that starts with this. A copy beside the policy works on every machine. */
export const META_SCHEMA_LINE = `# yaml-language-server: $schema=./${META_SCHEMA_FILE}`;

export function refuseExisting(folder: string): void {
  const found = [DECISIONS_FILE, SCHEMA_FILE].map((name) => join(folder, name)).find((path) => existsSync(path));
  if (found) throw new Error(`${found} already exists; choose another folder, or replace the policy with --force`);
}

export function savePolicy(folder: string, texts: PolicyTexts): Replaced | undefined {
  const { schema, decisions } = texts;
  const replaced = keepReplaced(folder, texts);
  writeFiles(folder, [
    { path: META_SCHEMA_FILE, text: `${JSON.stringify(metaSchema, null, 2)}\n` },
    { path: SCHEMA_FILE, text: schema },
    { path: DECISIONS_FILE, text: decisions },
  ]);
  return replaced;
}
