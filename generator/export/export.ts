import { type Diagnostic, suggest } from "../diagnostic.ts";
import { Names } from "../emit/names.ts";
import type { OutputFile } from "../emit/target.ts";
import type { Policy } from "../ir/policy.ts";
import { child, members } from "../ir/tree.ts";
import { words } from "../words.ts";
import { writeCsv } from "./csv.ts";
import { writeDmn } from "./dmn.ts";
import { ExportSource } from "./source.ts";

export interface Exported {
  /** One for DMN, and one a table for CSV. */
  readonly files: readonly OutputFile[];
  readonly notes: readonly Diagnostic[];
}

function sheets(source: ExportSource, only: string | undefined): OutputFile[] {
  const all = [...source.section("decisions"), ...source.section("functions")];
  const tables = all.filter(({ node }) => child(node, "table"));
  const chosen = tables.filter(({ name }) => only === undefined || name === only);
  if (chosen.length === 0) {
    const help =
      suggest(
        only ?? "",
        tables.map(({ name }) => name),
      ) ?? "export the policy as DMN";
    throw new Error(`${source.policy.name} has no table${only ? ` named ${JSON.stringify(only)}` : ""}; ${help}`);
  }
  const others = only === undefined ? all.filter((member) => !tables.includes(member)) : [];
  for (const { name, span } of others) source.note(span, `${JSON.stringify(name)} is no table, so it has no sheet`);
  const names = new Names();
  return chosen.flatMap(
    (member) =>
      source.faults.attempt(() => ({
        path: `${names.fresh(words(member.name).join("-"), "-")}.csv`,
        text: writeCsv(member, source),
      })) ?? [],
  );
}

/** Throws PolicyError for whatever the format cannot hold. `only` names the one table to write as CSV. */
export function exportPolicy(policy: Policy, format: "dmn" | "csv", only?: string): Exported {
  const source = new ExportSource(policy);
  const files = format === "dmn" ? [{ path: `${policy.name}.dmn`, text: writeDmn(source) }] : sheets(source, only);
  source.faults.throwIfAny();
  const left = members(policy.source).filter(({ name }) => ["bindings", "examples", "invariants"].includes(name));
  if (left[0])
    source.note(left[0].span, `${format.toUpperCase()} has no place for ${left.map(({ name }) => name).join(" or ")}`);
  return { files, notes: source.notes };
}
