import { AlreadyReported, Fault, Faults, PolicyError, type SourceFile, type Span, spanAt } from "../../diagnostic.ts";
import type { HitPolicy } from "../../ir/policy.ts";
import { child, items, type Member, type Node, textOf } from "../../ir/tree.ts";
import { withMembers } from "../../load/merge.ts";
import type { NamedSheet, OpenSheets, SheetScope } from "../../load/sheets.ts";
import { type Origin, tracedSpan } from "../feel.ts";
import { label, noteText } from "../row-names.ts";
import { readLayout } from "./header.ts";
import { openSheet, type SheetRequest } from "./open.ts";
import { type ReadingOptions, type Rule, readHit } from "./rules.ts";
import type { Sheet } from "./sheet.ts";
import type { DateOrder, DecimalMark } from "./spelling.ts";
import { readTyped } from "./typed.ts";

/** What is an option of `import` is a key beside `file` here. */
const withKeys = (text: string): string =>
  text
    .replace(/--(sheet|input|output|across|decimal|dates|delimiter|encoding)\b:?/g, "table.$1:")
    .replace(/:(?=$|[;,])/g, "");

/** Runs the importer's code, and adds all that it refuses to `faults`. */
function reporting<T>(faults: Faults, work: (own: Faults) => T): T {
  try {
    const own = new Faults();
    const result = own.attempt(() => work(own));
    own.throwIfAny();
    if (result) return result;
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    for (const { span, message, help } of error.diagnostics)
      faults.add(span, withKeys(message), help && withKeys(help));
  }
  throw new AlreadyReported();
}

function optionsOf(table: Node): ReadingOptions & Omit<SheetRequest, "path" | "bytes"> {
  const text = (key: string): string | undefined => textOf(child(table, key));
  const list = (key: string): string[] =>
    [child(table, key), ...items(child(table, key))].flatMap((one) => textOf(one) ?? []);
  return {
    sheet: text("sheet"),
    encoding: text("encoding"),
    delimiter: text("delimiter")?.replace("tab", "\t"),
    decimal: text("decimal") as DecimalMark | undefined,
    dates: text("dates") as DateOrder | undefined,
    across: text("across"),
    input: list("input"),
    output: list("output"),
  };
}

function scalarMember(name: string, text: string, at: Span, span: (start: number, end: number) => Span): Member {
  return { name, span: at, node: { kind: "scalar", span: at, value: text, snippet: { text, span } } };
}

/** A table in the policy's own syntax, whose positions lead back to the sheet's cells. */
function tableFile(path: string, lines: readonly Rule[], namedAt: Span): SourceFile {
  const origins: Origin[] = [];
  let text = "";
  const add = (lead: string, cell: string, span: Span): void => {
    origins.push({ start: text.length + lead.length, span });
    text += lead + cell;
  };
  for (const { name, tests, results, note, span } of lines) {
    add("", label(name), span);
    for (const test of tests) add(" | ", test.text, test.span);
    for (const [at, result] of results.entries()) add(at === 0 ? " || " : " | ", result.text, result.span);
    text += `${noteText(note)}\n`;
  }
  return { path, text, origin: { namedAt, of: (span) => tracedSpan(origins, span) } };
}

function readBody(body: Node, sheet: Sheet, scope: SheetScope): Node {
  const table = child(body, "table") as Node;
  const { lines, hit } = reporting(scope.faults, (own) => readTyped(sheet, optionsOf(table), scope, own));
  const written = child(body, "hit");
  if (hit && written && textOf(written) !== hit)
    throw new Fault(written.span, `${sheet.file.path} says that its hit policy is ${hit}`, "remove one of the two");
  const file = tableFile(sheet.file.path, lines, table.span);
  return withMembers(body, [
    scalarMember("table", file.text, table.span, (start, end) => ({ file, start, end })),
    ...(hit ? [scalarMember("hit", hit, table.span, () => table.span)] : []),
  ]);
}

function open({ body, path, bytes }: NamedSheet, faults: Faults): Sheet {
  const table = child(body, "table") as Node;
  const at = (child(table, "file") as Node).span;
  return reporting(faults, () => openSheet({ ...optionsOf(table), path, bytes }, at));
}

/** The sheets that a policy keeps its tables in. */
export const openSheets: OpenSheets = (files, faults) => {
  if (files.length === 0) return undefined;
  const opened = new Map(files.map((file) => [file.body, faults.attempt(() => open(file, faults))]));
  const bodies = new Map<Node, Node>();
  return {
    zoneCells: [...opened.values()]
      .flatMap((sheet) => sheet?.rows.flatMap((row) => row.filter(({ text }) => text.includes("/"))) ?? [])
      .flatMap(({ text, span }) => text.split(/, */).map((part) => scalarMember("", part, span, () => span).node)),
    hitOf(body: Node, faults: Faults): HitPolicy | undefined {
      const sheet = opened.get(body) as Sheet;
      const { across } = optionsOf(child(body, "table") as Node);
      return reporting(faults, () => ({ hit: readHit(readLayout(sheet, spanAt(sheet.file, 0), { across })) })).hit;
    },
    read(body: Node, scope: SheetScope): Node {
      const read = bodies.get(body) ?? readBody(body, opened.get(body) as Sheet, scope);
      bodies.set(body, read);
      return read;
    },
    asRead: (body) => bodies.get(body) ?? body,
  };
};
