import { stringify } from "yaml";
import type { SourceFile, Span } from "../diagnostic.ts";
import { feelName } from "../feel/print.ts";
import type { Feel, Origin } from "../foreign/feel.ts";
import { label, noteText } from "../foreign/row-names.ts";
import { separators } from "../format/align.ts";
import type { Json } from "../ir/type.ts";
import { META_SCHEMA_LINE } from "../starter/save.ts";
import { fitFeel } from "./declared.ts";
import type { Body, Declared, Definition, Draft, DraftTable, Shape } from "./draft.ts";
import { schemaOf } from "./schema.ts";

/** A result or parameter with a declared type: the FEEL that reads it, and the body that is null if it does not fit. */
export interface Obligation {
  readonly declared: Declared;
  readonly feel: string;
  readonly body: Body;
}

export interface Written extends SourceFile {
  readonly origins: readonly Origin[];
  /** Each table, by the offset of its header. */
  readonly tables: ReadonlyMap<number, DraftTable>;
  /** By the offset of the line that names the result or parameter. */
  readonly obligations: ReadonlyMap<number, Obligation>;
}

class Lines {
  text = "";
  readonly origins: Origin[] = [];
  readonly tables = new Map<number, DraftTable>();
  readonly obligations = new Map<number, Obligation>();

  mark(span: Span): void {
    this.origins.push({ start: this.text.length, span });
  }

  oblige(declared: Declared | undefined, feel: string, body: Body): void {
    if (declared) this.obligations.set(this.text.length, { declared, feel, body });
  }

  add(depth: number, line: string): void {
    this.text += `${"  ".repeat(depth)}${line}\n`;
  }
}

/** The name of a value on its way to its declared type. */
const GIVEN = "unchecked";
const WIDTH = 120;

/** Text as YAML, in quotes unless it needs none. */
function scalar(text: string): string {
  const plain = stringify(text, { lineWidth: 0, blockQuote: false }).trimEnd();
  return plain === text && !/[\p{C}\u2028\u2029]/u.test(text) ? text : JSON.stringify(text);
}

/** JSON with each value on one line where it fits. It is YAML too. */
function json(value: Json, indent: string, width: number): string {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const parts = Object.entries(value).map(
    ([key, item]) => (isList ? "" : `${JSON.stringify(key)}: `) + json(item, inner, width),
  );
  const line = isList ? `[${parts.join(", ")}]` : parts.length > 0 ? `{ ${parts.join(", ")} }` : "{}";
  if (indent.length + line.length <= width && !line.includes("\n")) return line;
  return `${isList ? "[" : "{"}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${isList ? "]" : "}"}`;
}

const inline = (value: Json): string => json(value, "", Infinity);

function writeGrid(table: DraftTable, depth: number, out: Lines): void {
  const header = {
    name: "row",
    tests: table.columns.map(({ feel }) => feel),
    results: table.outputs.map(({ name }) => ({ text: label(name), span: table.span })),
    note: undefined,
    span: table.span,
  };
  const lines = [header, ...table.rows].map((row) => ({
    row,
    cells: [{ text: label(row.name), span: row.span }, ...row.tests, ...row.results],
  }));
  const between = separators(
    lines.map(({ cells }) => cells.map(({ text }) => text)),
    table.columns.length,
  );
  for (const [at, { row, cells }] of lines.entries()) {
    out.mark(row.span);
    out.text += "  ".repeat(depth);
    for (const [index, cell] of cells.entries()) {
      out.mark(cell.span);
      out.text += cell.text + between[at]?.[index];
    }
    out.text += `${noteText(row.note)}\n`;
  }
}

function writeTable(table: DraftTable, depth: number, out: Lines): void {
  out.mark(table.span);
  out.add(depth, `hit: ${table.hit}`);
  const described = table.outputs.filter(({ type, priority }) => type || priority);
  if (described.length > 0) out.add(depth, "outputs:");
  for (const { name, type, priority } of described) {
    const parts = [type && `type: ${inline(schemaOf(type))}`, priority && `priority: ${inline(priority)}`];
    out.add(depth + 1, `${scalar(name)}: { ${parts.filter(Boolean).join(", ")} }`);
  }
  if (table.unreachable.size > 0) out.add(depth, `unreachable: ${inline([...table.unreachable])}`);
  out.add(depth, "table: |");
  out.tables.set(out.text.length + 2 * (depth + 1), table);
  writeGrid(table, depth + 1, out);
}

/** Plain where YAML reads it as it stands, and else a block, so that FEEL never needs escapes. */
function writeFeel(key: string, feel: Feel, depth: number, out: Lines): void {
  const isPlain =
    (scalar(feel.text) === feel.text || /^(-?\d+(\.\d+)?|true|false)$/.test(feel.text)) &&
    feel.text.length < WIDTH - key.length;
  out.mark(feel.span);
  out.text += `${"  ".repeat(depth)}${key}: ${isPlain ? "" : `|-\n${"  ".repeat(depth + 1)}`}`;
  out.mark(feel.span);
  out.text += `${feel.text}\n`;
}

function writeEntry(name: string, body: Body, depth: number, out: Lines): void {
  out.oblige(body.declared, GIVEN, body);
  if (body.kind === "expression" && !body.type && !body.fit && !body.guards) {
    writeFeel(scalar(name), body.feel, depth, out);
  } else {
    out.add(depth, `${scalar(name)}:`);
    writeBody(body, depth + 1, out);
  }
}

/** A body with the last step that makes its value one of the declared type, if it needs one. */
function withLastStep(body: Body): Body {
  const { guards, fit, declared, type } = body;
  if (!guards && !fit) return body;
  const { span } = guards ?? (declared as Declared);
  const text = guards
    ? `if ${[...guards.conditions].join(" and ")} then ${GIVEN} else null`
    : fitFeel(fit ?? "item", GIVEN);
  const inner = { ...body, type: undefined, declared: undefined, guards: undefined, fit: guards && fit };
  return {
    kind: "context",
    type,
    entries: new Map([[GIVEN, inner]]),
    result: { kind: "expression", feel: { text, span } },
  };
}

function writeBody(given: Body, depth: number, out: Lines): void {
  const body = withLastStep(given);
  const writeEntries = (key: string, entries: ReadonlyMap<string, Body>): void => {
    out.add(depth, entries.size > 0 ? `${key}:` : `${key}: {}`);
    for (const [name, entry] of entries) writeEntry(name, entry, depth + 1, out);
  };
  if (body.type) out.add(depth, `type: ${inline(schemaOf(body.type))}`);
  switch (body.kind) {
    case "expression":
      writeFeel("expression", body.feel, depth, out);
      break;
    case "table":
      writeTable(body, depth, out);
      break;
    case "context":
      writeEntries("context", body.entries);
      if (body.result) writeEntry("result", body.result, depth, out);
      break;
    case "invoke":
      out.mark(body.callee.span);
      out.add(depth, `invoke: ${scalar(body.callee.text)}`);
      writeEntries("with", body.args);
  }
}

function writeDefinition(definition: Definition, out: Lines): void {
  const { name, description, parameters, declaredParameters, body, span } = definition;
  const typeOf = (shape: Shape): string => (shape.kind || shape.exact ? inline(schemaOf(shape)) : "null");
  out.mark(span);
  out.oblige(body.declared, GIVEN, body);
  out.add(1, `${scalar(name)}:`);
  if (description) out.add(2, `description: ${scalar(description)}`);
  if (parameters) out.add(2, parameters.size > 0 ? "parameters:" : "parameters: {}");
  for (const [parameter, shape] of parameters ?? []) {
    out.oblige(declaredParameters?.get(parameter), feelName(parameter), body);
    out.add(3, `${scalar(parameter)}: ${typeOf(shape)}`);
  }
  writeBody(body, 2, out);
}

export function writeDecisions(draft: Draft, path: string): Written {
  const out = new Lines();
  out.add(0, META_SCHEMA_LINE);
  if (draft.description) out.add(0, `description: ${scalar(draft.description)}`);
  if (draft.acceptedNulls.length > 0) out.add(0, "accept_null:");
  for (const step of draft.acceptedNulls) out.add(1, `- ${scalar(step)}`);
  for (const section of ["functions", "decisions"]) {
    const own = draft.definitions.filter(({ parameters }) => !parameters === (section === "decisions"));
    if (own.length === 0 && section === "decisions") out.add(0, "\ndecisions: {}");
    for (const [index, definition] of own.entries()) {
      out.add(0, index === 0 ? `\n${section}:` : "");
      writeDefinition(definition, out);
    }
  }
  return { path, ...out };
}

export function writeSchema(draft: Draft, path: string): Written {
  const out = new Lines();
  const inputs = [...draft.inputs];
  const required = inputs.filter(([, input]) => input.required).map(([name]) => name);
  out.add(0, '{\n  "$schema": "https://json-schema.org/draft/2020-12/schema",\n  "type": "object",');
  if (required.length > 0) out.add(1, `"required": ${json(required, "  ", WIDTH - 14)},`);
  out.add(1, '"properties": {');
  for (const [index, [name, { shape, span, description }]] of inputs.entries()) {
    const schema = json({ ...(description && { description }), ...schemaOf(shape) }, "    ", WIDTH - name.length - 5);
    out.mark(span);
    out.add(2, `${JSON.stringify(name)}: ${schema}${index < inputs.length - 1 ? "," : ""}`);
  }
  out.add(0, "  }\n}");
  return { path, ...out };
}
