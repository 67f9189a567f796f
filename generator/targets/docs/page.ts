import template from "../../../templates/docs/page.hbs";
import { startsWithin } from "../../diagnostic.ts";
import { banner } from "../../emit/banner.ts";
import { policyHash } from "../../emit/hash.ts";
import type { OutputFile } from "../../emit/target.ts";
import { encode } from "../../interpret/codec.ts";
import { describeFields } from "../../ir/describe.ts";
import type { HitPolicy, Policy, Row, Table } from "../../ir/policy.ts";
import { child, type Member, members, type Node, textOf, toJson } from "../../ir/tree.ts";
import { code, codeBlock, grid, prose } from "./markdown.ts";

const MEANINGS: Readonly<Record<HitPolicy, string>> = {
  UNIQUE: "exactly one row matches",
  FIRST: "the first matching row decides",
  ANY: "all matching rows give the same answer",
  PRIORITY: "the matching row that ranks highest decides",
  "RULE ORDER": "a list of all matching rows, in order",
  "OUTPUT ORDER": "a list of all matching rows, by rank",
  COLLECT: "a list of all matching rows",
  "COLLECT SUM": "the sum over all matching rows",
  "COLLECT MIN": "the least of all matching rows",
  "COLLECT MAX": "the greatest of all matching rows",
  "COLLECT COUNT": "the number of matching rows",
};

const json = (value: unknown): string => code(JSON.stringify(value));

function tableBlocks({ hit, columns, outputs, rows, otherwise }: Table): string[] {
  const all = otherwise ? [...rows, otherwise] : rows;
  const noteOf = (row: Row): string =>
    [row === otherwise && "If no other row matches.", row.unreachable && "Never fires.", row.note]
      .filter(Boolean)
      .join(" ");
  const hasNotes = all.some(noteOf);
  const header = ["Row", ...columns.map(({ label }) => code(label)), ...outputs.map(({ name }) => `→ ${prose(name)}`)];
  const lines = all.map((row) => [
    prose(row.name),
    ...row.cells.map((cell) => (cell.any ? "any" : code(cell.text))),
    ...outputs.map((_, index) => code(row.results[index]?.text ?? "null")),
    ...(hasNotes ? [prose(noteOf(row))] : []),
  ]);
  const ranks = outputs.flatMap(({ name, type, priority }) =>
    priority && (hit === "PRIORITY" || hit === "OUTPUT ORDER")
      ? ` Highest ${prose(name)} first: ${priority.map((value) => json(encode(type, value))).join(", ")}.`
      : [],
  );
  return [`${hit}: ${MEANINGS[hit]}.${ranks.join("")}`, grid(hasNotes ? [...header, "Note"] : header, lines)];
}

/** A body as Markdown blocks. */
function bodyBlocks(body: Node, policy: Policy): string[] {
  const text = child(body, "table");
  if (text) {
    const table = policy.tables.find(({ body: { span } }) => startsWithin(span, text.span));
    const aliases = members(child(body, "columns")).map(
      ({ name, node }) => `${code(name)} is ${code(textOf(node)?.trim() ?? "")}.`,
    );
    return table ? [...tableBlocks(table.body), ...(aliases.length > 0 ? [aliases.join(" ")] : [])] : [];
  }
  const parts = (key: string, lead: string): string[] =>
    members(child(body, key)).flatMap(({ name, node }) => [`${lead} **${prose(name)}**:`, ...bodyBlocks(node, policy)]);
  const callee = textOf(child(body, "invoke"));
  if (callee !== undefined) return [`Calls **${prose(callee)}**.`, ...parts("with", "With")];
  if (!child(body, "context")) return [codeBlock(textOf(child(body, "expression") ?? body) ?? "")];
  const result = child(body, "result");
  return result
    ? [...parts("context", "Let"), "The result:", ...bodyBlocks(result, policy)]
    : parts("context", "Field");
}

function definition({ name, node }: Member, policy: Policy): { title: string; blocks: string[] } {
  const parameters = child(node, "parameters") && members(child(node, "parameters")).map((one) => one.name);
  const description = textOf(child(node, "description"));
  return {
    title: prose(parameters ? `${name}(${parameters.join(", ")})` : name),
    blocks: [...(description ? [prose(description)] : []), ...bodyBlocks(node, policy)],
  };
}

function inputRows(policy: Policy): string[][] {
  return describeFields(policy.inputs).map(({ path, holds, field: { type, fallback, description } }) => [
    code(path),
    prose(holds),
    fallback === undefined ? "an error" : json(encode(type, fallback)),
    prose(description ?? ""),
  ]);
}

/** The policy for people to read: its inputs, tables, examples and invariants. */
export function tablesPage(policy: Policy): OutputFile {
  const section = (key: string): Member[] => members(child(policy.source, key));
  const gridOf = (header: readonly string[], rows: readonly (readonly string[])[]): string =>
    rows.length > 0 ? grid(header, rows) : "";
  const at = (node: Node, key: string): string =>
    json(toJson(child(node, key) ?? { kind: "map", span: node.span, members: new Map() }));
  const text = template({
    banner: banner(policy),
    name: policy.name,
    hash: policyHash(policy),
    description: prose(policy.description ?? ""),
    inputs: gridOf(["Input", "Holds", "If absent", "Description"], inputRows(policy)),
    constants: gridOf(
      ["Constant", "Value"],
      policy.constants.map(({ name, type, value }) => [code(name), json(encode(type, value))]),
    ),
    sections: ["Decisions", "Functions"]
      .map((heading) => ({
        heading,
        definitions: section(heading.toLowerCase()).map((one) => definition(one, policy)),
      }))
      .filter(({ definitions }) => definitions.length > 0),
    examples: gridOf(
      ["Example", "Decision", "Given", "Answer"],
      section("examples").map(({ name, node }) => [
        prose(name),
        prose(textOf(child(node, "decision")) ?? ""),
        at(node, "given"),
        at(node, "expect"),
      ]),
    ),
    invariants: gridOf(
      ["Invariant", "Claim"],
      section("invariants").map(({ name, node }) => [
        prose(name),
        code(textOf(child(node, "claim") ?? node)?.trim() ?? ""),
      ]),
    ),
  });
  return { path: `docs/${policy.name}.md`, text };
}
