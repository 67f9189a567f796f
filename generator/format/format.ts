import { Fault, Faults, type SourceFile, type Span, spanAt } from "../diagnostic.ts";
import { child, type Node, type Snippet } from "../ir/tree.ts";
import { MAX_FILE_BYTES } from "../limits.ts";
import { decodeSource, PolicyFiles, type ReadFile, readFromDisk } from "../load/files.ts";
import { readIncludes } from "../load/include.ts";
import { changeBodies } from "../load/merge.ts";
import { splitTable, wholeSpan } from "../load/table-text.ts";
import { separators } from "./align.ts";

export interface Formatted {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** A `|` block keeps its lines, so each stands at the end of one line of the file. */
function alignBlock({ text, span: place }: Snippet, block: Span, faults: Faults): Edit[] {
  const origin = { namedAt: block, of: ({ start, end }: Span): Span => place(start, end) };
  const file: SourceFile = { path: block.file.path, text, origin };
  const { header, rows } = splitTable({ text, span: (start, end) => ({ file, start, end }) }, faults);
  const lines = [header, ...rows].map((line) => [line.span, ...[...line.inputs, ...line.outputs].map(wholeSpan)]);
  const cells = lines.map((spans) => spans.map(({ start, end }) => text.slice(start, end)));
  const between = separators(cells, header.inputs.length);

  const source = block.file.text;
  const edits: Edit[] = [];
  let [from, lineEnd] = [0, source.indexOf("\n", block.start)];
  for (const line of text.split("\n")) {
    lineEnd = Math.min(source.length, source.indexOf("\n", lineEnd + 1) >>> 0);
    const row = edits.length;
    const last = lines[row]?.at(-1);
    if (last && last.start < from + line.length) {
      const note = line.slice(last.end - from).trimStart();
      const aligned = cells[row]?.map((cell, at) => cell + between[row]?.[at]).join("");
      const end = source[lineEnd - 1] === "\r" ? lineEnd - 1 : lineEnd;
      edits.push({ start: end - line.length, end, text: aligned + (note && `  ${note}`) });
    }
    from += line.length + 1;
  }
  return edits;
}

function tableEdits(part: Node, faults: Faults): Edit[] {
  // Through a YAML alias one block may be several tables.
  const blocks = new Map<number, Edit[]>();
  changeBodies((body) => {
    const table = child(body, "table");
    if (table?.kind === "scalar" && table.span.file.text[table.span.start] === "|")
      blocks.set(table.span.start, faults.attempt(() => alignBlock(table.snippet, table.span, faults)) ?? []);
    return body;
  })(part);
  return [...blocks].sort(([a], [b]) => a - b).flatMap(([, edits]) => edits);
}

function formatPart(part: Node, bytes: Uint8Array, faults: Faults): Formatted {
  const { file } = part.span;
  const before = Buffer.from(bytes).toString();
  // Positions count from after a byte order mark.
  const mark = before.length - file.text.length;
  let [after, at] = ["", 0];
  for (const { start, end, text } of tableEdits(part, faults)) {
    after += before.slice(at, mark + start) + text;
    at = mark + end;
  }
  after += before.slice(at);
  if (Buffer.byteLength(after) > MAX_FILE_BYTES)
    throw new Fault(spanAt(file, 0), "once aligned, this file would be past the limit of 16 MiB", "split it");
  return { path: file.path, before, after };
}

/** A decisions file and each that it includes, with their tables aligned. Throws PolicyError for one that cannot be split. */
export function formatFiles(path: string, read: ReadFile = readFromDisk): Formatted[] {
  const contents = new Map<string, Uint8Array | undefined>();
  const remembering: ReadFile = (one) => contents.set(one, read(one)).get(one);
  const bytes = remembering(path);
  if (!bytes) throw new Error(`${path}: no such file`);
  const faults = new Faults();
  const formatted = faults.attempt(() => {
    const { parts } = readIncludes(decodeSource(path, bytes), new PolicyFiles(remembering, [path]), faults);
    return faults.each(parts, (part) => formatPart(part, contents.get(part.span.file.path) as Uint8Array, faults));
  });
  faults.throwIfAny();
  return formatted as Formatted[];
}
