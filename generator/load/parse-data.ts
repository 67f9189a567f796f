import { type Node as JsonNode, type ParseError, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type ParsedNode,
  parseDocument,
  visit as visitYaml,
} from "yaml";
import { AlreadyReported, Fault, type Faults, type SourceFile, type Span } from "../diagnostic.ts";
import { type Member, makeSnippet, type Node } from "../ir/tree.ts";
import { MAX_FILE_BYTES, MAX_NESTING } from "../limits.ts";

function tooDeep(span: Span): Fault {
  return new Fault(span, `this is nested deeper than ${MAX_NESTING} levels`, "flatten it, or name its inner parts");
}

function mapNode(span: Span, entries: readonly Member[], faults: Faults): Node {
  const members = new Map<string, Member>();
  for (const member of entries) {
    if (members.has(member.name)) {
      faults.add(member.span, `${JSON.stringify(member.name)} is given twice`, "remove or rename one of them");
    }
    members.set(member.name, member);
  }
  return { kind: "map", span, members };
}

export function parseJson(file: SourceFile, faults: Faults): Node {
  const spanOf = ({ offset, length }: { offset: number; length: number }): Span => ({
    file,
    start: offset,
    end: offset + length,
  });
  let depth = 0;
  const open = (offset: number): void => {
    if (++depth > MAX_NESTING) throw tooDeep(spanOf({ offset, length: 1 }));
  };
  const close = (): void => void depth--;
  visit(file.text, { onObjectBegin: open, onArrayBegin: open, onObjectEnd: close, onArrayEnd: close });

  const errors: ParseError[] = [];
  const root = parseTree(file.text, errors, { disallowComments: true });
  const [error] = errors;
  if (error || !root) {
    const cause = printParseErrorCode(error?.error ?? 4).replace(/\B[A-Z]/g, " $&");
    const span = spanOf(error ?? { offset: 0, length: 0 });
    throw new Fault(span, `not valid JSON: ${cause.toLowerCase()}`, "JSON takes no comments and no trailing commas");
  }
  const convert = (node: JsonNode): Node => {
    const span = spanOf(node);
    const children = node.children ?? [];
    if (node.type === "array") return { kind: "list", span, items: children.map(convert) };
    if (node.type !== "object") {
      return { kind: "scalar", span, value: node.value, snippet: makeSnippet(String(node.value), span) };
    }
    const entries = children.flatMap(({ children: [key, value] = [] }) =>
      key && value ? [{ name: String(key.value), span: spanOf(key), node: convert(value) }] : [],
    );
    return mapNode(span, entries, faults);
  };
  return convert(root);
}

const YAML_HELP = "an expression that holds `: `, ` #` or a leading quote or bracket goes in a block, after `|`";

const CLOSERS: Readonly<Record<string, string>> = { "[": "]", "{": "}", '"': '"', "'": "'" };

/** The last bracket or quote before `at` that opens a value and is never closed. */
function unclosedBefore(at: number, document: Document, text: string): number | undefined {
  let found: number | undefined;
  visitYaml(document, (_, node) => {
    const isEnclosed = isCollection(node) ? node.flow : isScalar(node) && node.type?.startsWith("QUOTE");
    const [start = at, end = at] = (isEnclosed && isNode(node) && node.range) || [];
    const closer = CLOSERS[text.charAt(start)];
    if (
      start < at &&
      closer &&
      !text
        .slice(start + 1, end)
        .trimEnd()
        .endsWith(closer)
    )
      found = start;
  });
  return found;
}

/** One error for each line, up to the first after which the parser has lost its place. */
function reportYamlErrors(document: Document, file: SourceFile, faults: Faults): void {
  const exhausted = document.errors.find(({ code }) => code === "RESOURCE_EXHAUSTION");
  if (exhausted) throw tooDeep({ file, start: exhausted.pos[0], end: exhausted.pos[1] });
  let reportedUpTo = -1;
  for (const { pos, message, code } of document.errors) {
    const span = { file, start: pos[0], end: pos[1] };
    const isLost = ["BAD_INDENT", "TAB_AS_INDENT", "MISSING_CHAR"].includes(code) || message.includes("in YAML stream");
    if (code === "MULTIPLE_DOCS")
      throw new Fault(span, "a file holds one YAML document", "move the next one to a file of its own, and include it");
    if (span.start > reportedUpTo) {
      const opener = isLost ? unclosedBefore(span.start, document, file.text) : undefined;
      if (opener === undefined) {
        const cause = message.endsWith("at node end") ? "this follows a closing quote or bracket" : message;
        faults.add(span, `not valid YAML: ${cause}`, code === "TAB_AS_INDENT" ? "indent with spaces" : YAML_HELP);
      } else {
        const cause = `this ${file.text[opener]} has no ${CLOSERS[file.text.charAt(opener)]} to close it`;
        faults.add({ file, start: opener, end: opener + 1 }, `not valid YAML: ${cause}`, YAML_HELP);
      }
      reportedUpTo = file.text.indexOf("\n", span.start) >>> 0;
    }
    if (isLost) return;
  }
}

export function parseYaml(file: SourceFile, faults: Faults): Node {
  const document = parseDocument(file.text, { uniqueKeys: false, prettyErrors: false });
  reportYamlErrors(document, file, faults);
  if (document.errors.length > 0) throw new AlreadyReported();

  // Aliases can blow a small file up, so what they expand to counts toward the size limit.
  let room = MAX_FILE_BYTES;
  const anchors = new Map<string, ParsedNode>();
  const convert = (node: ParsedNode | null, around: Span, depth: number): Node => {
    const span = node ? { file, start: node.range[0], end: node.range[1] } : around;
    if (depth > MAX_NESTING) throw tooDeep(span);
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target) throw new Fault(span, `no anchor &${node.source} comes before this alias`, YAML_HELP);
      room -= 16 + target.range[1] - target.range[0];
      if (room < 0) throw new Fault(span, "aliases expand this file past 16 MiB", "use functions for what repeats");
      return convert(target, span, depth);
    }
    if (node?.anchor) anchors.set(node.anchor, node);
    if (isSeq(node)) return { kind: "list", span, items: node.items.map((item) => convert(item, span, depth + 1)) };
    if (isMap(node)) {
      const entries = node.items.map(({ key, value }) => {
        const name = convert(key, span, depth + 1);
        if (name.kind !== "scalar") throw new Fault(name.span, "a key has to be text", YAML_HELP);
        return { name: name.snippet.text, span: name.span, node: convert(value, name.span, depth + 1) };
      });
      return mapNode(span, entries, faults);
    }
    if (!isScalar(node)) return { kind: "scalar", span, value: null, snippet: makeSnippet("", span) };
    const { value } = node;
    if (value !== null && typeof value !== "string" && typeof value !== "boolean" && !Number.isFinite(value)) {
      throw new Fault(span, "this is not a JSON value", "write a finite number, or put the text in quotes");
    }
    const isBlock = node.type === "BLOCK_LITERAL" || node.type === "BLOCK_FOLDED";
    const source = isBlock ? { ...span, start: file.text.indexOf("\n", span.start) + 1 || span.end } : span;
    const snippet = makeSnippet(typeof value === "string" ? value : node.source, source);
    return { kind: "scalar", span, value: value as string | number | boolean | null, snippet };
  };
  return convert(document.contents, { file, start: 0, end: 0 }, 0);
}
