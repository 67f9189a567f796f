import { constants, copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { MergedSources } from "../ir/policy.ts";
import { child, items, members, type Node, textOf, toJson } from "../ir/tree.ts";
import type { Json } from "../ir/type.ts";
import { DECISIONS_FILE, parseSources, readSources, SCHEMA_FILE } from "../load/policy.ts";

export interface PolicyTexts {
  readonly schema: string;
  readonly decisions: string;
}

export interface Replaced {
  /** Where the old files now are. */
  readonly copies: readonly string[];
  /** What the old policy had that the new one lacks or has otherwise. Undefined if the old one does not parse. */
  readonly lost: readonly string[] | undefined;
}

const NOUNS = new Map([
  ["examples", "example"],
  ["invariants", "invariant"],
  ["functions", "function"],
  ["decisions", "decision"],
]);

/** Each thing in a policy, by what a message calls it. */
function contents({ schema, decisions }: MergedSources): Map<string, Json> {
  const required = new Set(items(child(schema, "required")).map(textOf));
  const named = (noun: string, section: Node | undefined): [string, Json][] =>
    members(section).map(({ name, node }) => [`${noun} ${JSON.stringify(name)}`, toJson(node)]);
  const properties = members(child(schema, "properties")).map(({ name, node }): [string, Json] => [
    `${child(node, "const") ? "constant" : "type of the input"} ${JSON.stringify(name)}`,
    [toJson(node), required.has(name)],
  ]);
  const sections = members(decisions).flatMap(({ name, node }): [string, Json][] => {
    const noun = NOUNS.get(name);
    return noun ? named(noun, node) : [[name, toJson(node)]];
  });
  return new Map([...properties, ...named("type", child(schema, "$defs")), ...sections]);
}

function lostFrom(folder: string, { schema, decisions }: PolicyTexts): string[] | undefined {
  const schemaFile = { path: SCHEMA_FILE, text: schema };
  const now = contents(
    parseSources({ name: "", schemaFile, decisionsFile: { path: DECISIONS_FILE, text: decisions } }),
  );
  try {
    return [...contents(parseSources(readSources(folder)))].flatMap(([what, value]) =>
      isDeepStrictEqual(now.get(what), value) ? [] : `${what} (${now.has(what) ? "changed" : "removed"})`,
    );
  } catch {
    return undefined;
  }
}

/** Copies a policy that `texts` are about to replace. No earlier copy is overwritten. */
export function keepReplaced(folder: string, texts: PolicyTexts): Replaced | undefined {
  const files = new Map([
    [join(folder, SCHEMA_FILE), texts.schema],
    [join(folder, DECISIONS_FILE), texts.decisions],
  ]);
  const old = [...files.keys()].filter((path) => existsSync(path));
  if (old.every((path) => readFileSync(path, "utf8") === files.get(path))) return undefined;
  let number = 1;
  const copyOf = (path: string): string => `${path}.${number}.bak`;
  while ([...files.keys()].some((path) => existsSync(copyOf(path)))) number++;
  for (const path of old) copyFileSync(path, copyOf(path), constants.COPYFILE_EXCL);
  return { copies: old.map(copyOf), lost: lostFrom(folder, texts) };
}

export function describeReplaced({ copies, lost }: Replaced): string {
  const kept = `The policy that was there is kept as ${copies.join(" and ")}.`;
  if (!lost) return `${kept} It does not parse, so compare it with the new one yourself.`;
  return lost.length === 0 ? kept : [`${kept} Copy back whichever of these you still want:`, ...lost].join("\n  ");
}
