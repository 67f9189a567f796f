import { stringify } from "csv-stringify/sync";
import { isMultiHit } from "../check/hit-policy.ts";
import { Fault } from "../diagnostic.ts";
import { encode } from "../interpret/codec.ts";
import { child, type Member, members, textOf } from "../ir/tree.ts";
import { type Field, requiredField } from "../ir/type.ts";
import type { TableLine } from "../load/table-text.ts";
import { fieldSchema, typeSchema } from "./json-schema.ts";
import type { ExportSource, Reach } from "./source.ts";

const USE_DMN = "export the policy as DMN";

/** What a sheet is asked with: the inputs that its table reads, and the values of the decisions that it reads. */
function sheetInputs({ name, span, node }: Member, reach: Reach, source: ExportSource): Field[] {
  const { inputs, decisions } = source.policy;
  const called = source.section("functions").find((one) => reach.mentions.has(one.name));
  if (called) {
    const message = `${JSON.stringify(name)} calls the function ${JSON.stringify(called.name)}, which a sheet cannot hold`;
    throw new Fault(reach.mentions.get(called.name) ?? span, message, USE_DMN);
  }
  if (child(node, "parameters")) {
    const typed = decisions.find((one) => one.name === name);
    if (!typed) throw new Fault(span, `${JSON.stringify(name)} has a parameter with no type`, `type it, or ${USE_DMN}`);
    return [...typed.inputs];
  }
  const used = decisions.filter((one) => reach.mentions.has(one.name));
  for (const one of used) {
    source.note(
      reach.mentions.get(one.name) ?? span,
      `a sheet holds one table, so the decision ${JSON.stringify(one.name)} is an input to it`,
    );
  }
  return [
    ...inputs.filter((one) => reach.mentions.has(one.name)),
    ...used.map((one) => requiredField(one.name, one.func.result)),
  ];
}

/** One table as a sheet. The rows above its header hold what `import` needs to give the same answers. */
export function writeCsv(member: Member, source: ExportSource): string {
  const { name, node } = member;
  const { text, checked } = source.table(node);
  const reach = source.inTable(node, {
    locals: new Set(members(child(node, "parameters")).map((one) => one.name)),
    mentions: new Map(),
  });
  const hasNotes = text.rows.some(({ note }) => note);
  const header = [
    "row",
    ...text.header.inputs.map((cell) => `in:${source.feel(cell, "expression", reach)}`),
    ...checked.outputs.map((output) => `out:${output.name}`),
    ...(hasNotes ? ["note"] : []),
  ];
  const rule = (row: TableLine): string[] => [
    row.name,
    ...row.inputs.map((cell) => (cell.text === "-" ? "" : source.feel(cell, "cell", reach))),
    ...checked.outputs.map((_, index) =>
      row.outputs[index] ? source.feel(row.outputs[index], "expression", reach) : "",
    ),
    ...(hasNotes ? [row.note ?? ""] : []),
  ];
  const rules = text.rows.map(rule);

  const whole = child(node, "type");
  if (whole && (checked.outputs.length > 1 || isMultiHit(checked.hit))) {
    throw new Fault(
      whole.span,
      "a sheet cannot hold the type of a whole result",
      `type its outputs instead, or ${USE_DMN}`,
    );
  }
  const outputs = checked.outputs.flatMap((output) => {
    const declared = source.type(child(child(child(node, "outputs"), output.name), "type") ?? whole);
    const facts = {
      type: declared && typeSchema(declared),
      priority: output.priority?.map((value) => encode(output.type, value)),
    };
    return declared || output.priority ? [["# output", output.name, JSON.stringify(facts)]] : [];
  });
  const inputs = sheetInputs(member, reach, source).map((field) => [
    "# input",
    field.name,
    JSON.stringify({ type: fieldSchema(field), required: field.fallback === undefined }),
  ]);
  const description = textOf(child(node, "description"));
  const settings = [
    ["# decision", name],
    ...(description ? [["# description", description]] : []),
    ["# hit policy", checked.hit],
  ];
  const width = Math.max(3, header.length);
  const rows = [...settings, ...inputs, ...outputs, header, ...rules].map((row) =>
    Array.from({ length: width }, (_, index) => row[index] ?? ""),
  );
  const sheet = stringify(rows, { escape_formulas: true });
  // Excel takes a file for UTF-8 only if it starts with a byte order mark.
  return /[^\p{ASCII}]/u.test(sheet) ? `\ufeff${sheet}` : sheet;
}
