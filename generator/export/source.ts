import { BUILTINS } from "../check/builtins/index.ts";
import { type Sort, sortOf } from "../check/expect.ts";
import { declaredNames } from "../check/policy.ts";
import { type Diagnostic, Fault, Faults, type Span, startsWithin } from "../diagnostic.ts";
import type { Ast, TypeAst } from "../feel/ast.ts";
import { parseExpression, parseUnaryTests } from "../feel/parser.ts";
import { escapeControls, feelName, feelText } from "../feel/print.ts";
import { KnownNames } from "../feel/scanner.ts";
import { freeNames, namesInType, partsOf, testOperands } from "../feel/walk.ts";
import { oneLine } from "../foreign/feel.ts";
import { encode } from "../interpret/codec.ts";
import { decimalText } from "../ir/describe.ts";
import type { Policy, Table } from "../ir/policy.ts";
import { child, type Member, members, type Node, type Snippet, snippetOf } from "../ir/tree.ts";
import type { Type, Value } from "../ir/type.ts";
import { wideText } from "../ir/wide.ts";
import { dateTextAt } from "../ir/written.ts";
import { isPlainRecord, unitOf } from "../ir/zoned.ts";
import { SchemaReader } from "../load/schema.ts";
import { splitTable, type TableText } from "../load/table-text.ts";
import { type Alias, aliasEdits, type Edit } from "./aliases.ts";

const CONSTRUCTORS = { date: "date", time: "time", instant: "date and time", duration: "duration", months: "duration" };
const OWN_FUNCTIONS = [
  "from epoch",
  "to epoch",
  "to json",
  "get or else",
  "trim",
  "cidr contains",
  "compare versions",
  "bucket",
];

export function feelValue(type: Type, value: Value): string {
  if (value === null || typeof value === "boolean") return String(value);
  if (typeof value === "string") return feelText(value);
  if (typeof value === "bigint") return wideText(value);
  const unit = unitOf(type);
  if (unit) return `${CONSTRUCTORS[unit]}("${encode(type, value)}")`;
  if (type.kind === "number") return decimalText(value as number, type.scale);
  const items = value as readonly Value[];
  if (type.kind === "list") return `[${items.map((item) => feelValue(type.item, item)).join(", ")}]`;
  const entries =
    type.kind === "record"
      ? type.fields.map((field, index) => `${feelText(field.name)}: ${feelValue(field.type, items[index] ?? null)}`)
      : [...(value as ReadonlyMap<string, Value>)].map(
          ([key, item]) => `${feelText(key)}: ${feelValue((type as Type & { kind: "map" }).item, item)}`,
        );
  return `{${entries.join(", ")}}`;
}

const TYPE_NAMES: Readonly<Partial<Record<Sort, string>>> = {
  text: "string",
  map: "context",
  instant: "date and time",
  duration: "days and time duration",
  months: "years and months duration",
};

/** A type as FEEL writes it after `instance of`. */
function spelledOut(type: Type): string {
  if (type.kind === "list") return `list<${spelledOut(type.item)}>`;
  if (!isPlainRecord(type)) return TYPE_NAMES[sortOf(type)] ?? sortOf(type);
  return `context<${type.fields.map((field) => `${feelName(field.name)}: ${spelledOut(field.type)}`).join(", ")}>`;
}

const typesIn = (ast: Ast): TypeAst[] => [
  ...(ast.kind === "instance" ? namesInType(ast.type) : []),
  ...partsOf(ast).flatMap(typesIn),
];

/** Other engines take no text for a date, so each text that stands for one is put in a call of `date`. */
function dateCalls(ast: Ast, source: Snippet): Edit[] {
  const { start, end } = ast.span;
  const inner = partsOf(ast).flatMap((part) => dateCalls(part, source));
  const what = dateTextAt(source.span(start, end));
  if (!what) return inner;
  const [before, after] = what === "date" ? ["date(", ")"] : ["(for day in ", " return date(day))"];
  return [{ span: { start, end: start }, text: before }, ...inner, { span: { start: end, end }, text: after }];
}

/** What one definition's expressions have mentioned so far, and the names that are local to them. */
export interface Reach {
  readonly locals: ReadonlySet<string>;
  readonly mentions: Map<string, Span>;
  readonly aliases?: ReadonlyMap<string, Alias>;
}

/** A policy as it is written, for the exporters. */
export class ExportSource {
  readonly policy: Policy;
  readonly faults = new Faults();
  readonly notes: Diagnostic[] = [];
  private readonly schema: SchemaReader;
  private readonly names: readonly string[];
  private readonly known: KnownNames;
  private readonly noted = new Set<string>();

  constructor(policy: Policy) {
    const { schema, decisions } = policy.data;
    this.policy = policy;
    this.schema = new SchemaReader(schema, this.faults);
    this.names = [...declaredNames(schema), ...declaredNames(decisions)];
    this.known = new KnownNames([...BUILTINS.keys(), ...this.names]);
  }

  section(key: string): Member[] {
    return members(child(this.policy.source, key));
  }

  note(span: Span, message: string): void {
    if (!this.noted.has(message)) this.notes.push({ severity: "note", span, message });
    this.noted.add(message);
  }

  /** The type that a `type` key or a parameter gives, if any. */
  type(node: Node | undefined): Type | undefined {
    return node && !(node.kind === "scalar" && node.value === null) ? this.schema.reference(node) : undefined;
  }

  /** The table of a body, as written and as checked. */
  table(body: Node): { readonly text: TableText; readonly checked: Table } {
    const text = splitTable(snippetOf(child(body, "table") as Node), this.faults);
    const checked = this.policy.tables.find((one) => startsWithin(one.body.span, text.header.span))?.body as Table;
    return { text, checked };
  }

  /** `outer`, and the aliases of a table. */
  inTable(body: Node, outer: Reach): Reach {
    const aliases = members(child(body, "columns")).map(({ name, span, node }): [string, Alias] => {
      const ast = parseExpression(snippetOf(node), this.known);
      const feel = oneLine(this.feel(snippetOf(node), "expression", outer), span).text;
      const mentions = new Set(freeNames(ast).map((use) => use.ast.name));
      const isAtom = ["name", "path", "call"].includes(ast.kind);
      return [name, { feel, isAtom, mentions, span }];
    });
    const locals = new Set([...outer.locals, ...aliases.map(([name]) => name)]);
    return { ...outer, locals, aliases: new Map(aliases) };
  }

  /** An expression or a cell, with each alias, constant and named type written in place. */
  feel(source: Snippet, kind: "expression" | "cell", { locals, mentions, aliases }: Reach): string {
    const file = { path: "", text: source.text };
    const bare: Snippet = { text: source.text, span: (start, end) => ({ file, start, end }) };
    const roots: Ast[] =
      kind === "cell"
        ? parseUnaryTests(bare, this.known).tests.flatMap(testOperands)
        : [parseExpression(bare, this.known)];
    const uses = roots.flatMap((root) => freeNames(root));
    const edits: Edit[] = roots.flatMap(typesIn).flatMap(({ name, span }) => {
      const type = this.policy.types.get(name);
      return type ? { span, text: spelledOut(type) } : [];
    });
    for (const { ast, inFilter } of uses.filter(({ ast }) => ast.kind === "call" || !locals.has(ast.name))) {
      const span = source.span(ast.span.start, ast.span.end);
      const constant = ast.kind === "name" && this.policy.constants.find(({ name }) => name === ast.name);
      if (ast.kind === "call" && OWN_FUNCTIONS.includes(ast.name))
        this.note(span, `FEEL has no function ${ast.name}, so other engines may lack it`);
      if (!constant) {
        mentions.set(ast.name, span);
        continue;
      }
      if (inFilter && this.names.indexOf(ast.name) !== this.names.lastIndexOf(ast.name)) {
        throw new Fault(
          span,
          `${JSON.stringify(ast.name)} may be the constant or a field of the item`,
          "rename the constant",
        );
      }
      this.note(span, `the constant ${JSON.stringify(ast.name)} is written as its value`);
      edits.push({ span: ast.span, text: feelValue(constant.type, constant.value) });
    }
    const spelled = aliases?.size ? roots.flatMap((root) => aliasEdits(root, aliases, kind === "expression")) : [];
    const text = [...edits, ...spelled, ...roots.flatMap((root) => dateCalls(root, source))]
      .sort((a, b) => a.span.start - b.span.start || a.span.end - b.span.end || Number(!!a.isLast) - Number(!!b.isLast))
      .reduceRight((all, edit) => all.slice(0, edit.span.start) + edit.text + all.slice(edit.span.end), source.text);
    return text.trim().replace(/"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`/gs, escapeControls);
  }
}
