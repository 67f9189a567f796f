import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import validateDecisions from "validator:decisions";
import validateTypes from "validator:types";
import { Faults, PolicyError, type SourceFile, type Span } from "../diagnostic.ts";
import type { Node } from "../ir/tree.ts";
import type { Type } from "../ir/type.ts";
import { MAX_FILE_BYTES } from "../limits.ts";
import { words } from "../words.ts";
import { parseJson, parseYaml } from "./parse-data.ts";
import { validate } from "./validate.ts";

export const SCHEMA_FILE = "schema.json";
export const DECISIONS_FILE = "decisions.yaml";

export interface PolicySources {
  readonly name: string;
  readonly schemaFile: SourceFile;
  readonly decisionsFile: SourceFile;
}

/** Is told the type of each body and each argument, with the span of its name. It may throw a Fault. */
export type TypeObserver = (name: Span, type: Type) => void;

/** Both files as data that fits the meta-schemas, before any expression is read. */
export interface PolicyData extends PolicySources {
  readonly schema: Node;
  readonly decisions: Node;
  readonly onType?: TypeObserver | undefined;
  /** To check a part: the definitions, examples and invariants whose names stand here, with whatever they use. */
  readonly only?: ReadonlySet<Span> | undefined;
}

function readSource(path: string): SourceFile {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Error(`${path}: no such file; a policy has ${SCHEMA_FILE} and ${DECISIONS_FILE}`);
  if (stats.size > MAX_FILE_BYTES) throw new Error(`${path}: larger than the limit of 16 MiB; split the policy`);
  const bytes = readFileSync(path);
  try {
    return { path, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r(?!\n)/g, "\n") };
  } catch {
    const file = { path, text: bytes.toString() };
    const start = file.text.indexOf("\ufffd");
    const span = { file, start, end: start + 1 };
    throw new PolicyError([{ severity: "error", span, message: "this is not UTF-8", help: "save the file as UTF-8" }]);
  }
}

export function readSources(folder: string): PolicySources {
  const name = basename(resolve(folder));
  return {
    name: /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/.test(name) ? name : words(name).join("-"),
    schemaFile: readSource(join(folder, SCHEMA_FILE)),
    decisionsFile: readSource(join(folder, DECISIONS_FILE)),
  };
}

export function parseSources(sources: PolicySources): PolicyData {
  const faults = new Faults();
  const schema = faults.attempt(() => validate(parseJson(sources.schemaFile, faults), validateTypes, faults));
  const decisions = faults.attempt(() => validate(parseYaml(sources.decisionsFile, faults), validateDecisions, faults));
  faults.throwIfAny();
  return { ...sources, schema: schema as Node, decisions: decisions as Node };
}

export function isPolicyFolder(folder: string): boolean {
  return existsSync(join(folder, DECISIONS_FILE)) || existsSync(join(folder, SCHEMA_FILE));
}

/** `folder` if it is a policy, else the policies directly under it. */
export function findPolicies(folder: string): string[] {
  const start = "`policygen init <dir>` starts one";
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`${folder}: no such folder; name a policy's folder, or ${start}`);
  }
  if (isPolicyFolder(folder)) return [folder];
  const found = readdirSync(folder)
    .sort()
    .map((name) => join(folder, name))
    .filter(isPolicyFolder);
  if (found.length === 0) throw new Error(`${folder}: no ${DECISIONS_FILE} here or in a folder below; ${start}`);
  return found;
}
