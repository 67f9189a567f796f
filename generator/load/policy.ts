import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { Faults, type SourceFile, type Span } from "../diagnostic.ts";
import type { MergedSources } from "../ir/policy.ts";
import type { Node } from "../ir/tree.ts";
import type { Type } from "../ir/type.ts";
import { words } from "../words.ts";
import { decodeSource, PolicyFiles, type ReadFile, type RealPath, readFromDisk } from "./files.ts";
import { mergeParts, readIncludes } from "./include.ts";
import { Schemas } from "./schemas.ts";
import { type OpenSheets, type Sheets, sheetFiles } from "./sheets.ts";

export const SCHEMA_FILE = "schema.json";
export const DECISIONS_FILE = "decisions.yaml";

export interface PolicySources {
  readonly name: string;
  readonly schemaFile: SourceFile;
  readonly decisionsFile: SourceFile;
  /** Reads the files that these two name. The default is the disk. */
  readonly read?: ReadFile;
  /** Follows the links among those files. The default is the disk. */
  readonly realPath?: RealPath | undefined;
}

/** Is told the type of each body and each argument, with the span of its name. It may throw a Fault. */
export type TypeObserver = (name: Span, type: Type) => void;

export interface PolicyData extends MergedSources {
  /** The sheets that still stand in `decisions` as the names of their files. */
  readonly sheets?: Sheets;
  readonly onType?: TypeObserver | undefined;
  /** To check a part: the definitions, examples and invariants whose names stand here, with whatever they use. */
  readonly only?: ReadonlySet<Span> | undefined;
}

/** Whether something stands outside the policy's own folder, where other policies may have a use for it. */
export function isInLibrary({ file }: Span, { decisionsFile }: MergedSources): boolean {
  return relative(dirname(decisionsFile.path), file.path).startsWith(`..${sep}`);
}

export function readSources(folder: string, read: ReadFile = readFromDisk): PolicySources {
  const faults = new Faults();
  const [schemaFile, decisionsFile] = [SCHEMA_FILE, DECISIONS_FILE].map((file) => {
    const path = join(folder, file);
    const bytes = read(path);
    if (!bytes) throw new Error(`${path}: no such file; a policy has ${SCHEMA_FILE} and ${DECISIONS_FILE}`);
    return faults.attempt(() => decodeSource(path, bytes));
  }) as [SourceFile, SourceFile];
  faults.throwIfAny();
  const name = basename(resolve(folder));
  return {
    name: /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/.test(name) ? name : words(name).join("-"),
    schemaFile,
    decisionsFile,
    read,
  };
}

/** Reads every file that the two name, and merges them all. */
export function parseSources(sources: PolicySources, openSheets?: OpenSheets): PolicyData {
  const { name, schemaFile, decisionsFile, read = readFromDisk, realPath } = sources;
  const faults = new Faults();
  const files = new PolicyFiles(read, [schemaFile.path, decisionsFile.path], realPath);
  const schemas = faults.attempt(() => new Schemas(schemaFile, files, faults));
  const includes = faults.attempt(() => readIncludes(decisionsFile, files, faults));
  for (const { path, at } of includes?.schemas ?? []) faults.attempt(() => schemas?.include(path, at));
  const decisions = includes && schemas?.linkDecisions(mergeParts(includes.parts, faults));
  const schema = schemas?.joined();
  const sheets = decisions && openSheets?.(sheetFiles(decisions, files, faults), faults);
  faults.throwIfAny();
  return {
    name,
    schemaFile,
    decisionsFile,
    schema: schema as Node,
    decisions: decisions as Node,
    files: files.paths,
    ...(sheets && { sheets }),
  };
}
