import { BUILTINS } from "../check/builtins/index.ts";
import { Fault, lastStartingBy, type Span } from "../diagnostic.ts";
import type { Ast, UnaryTests } from "../feel/ast.ts";
import { parseExpression, parseUnaryTests } from "../feel/parser.ts";
import { escapeControls } from "../feel/print.ts";
import { KnownNames } from "../feel/scanner.ts";
import { freeNames, testOperands } from "../feel/walk.ts";
import type { Snippet } from "../ir/tree.ts";
import type { Json } from "../ir/type.ts";

/** FEEL on one line, and where in the source it came from. */
export interface Feel {
  text: string;
  readonly span: Span;
  /** It is a cell that holds where it is true, whatever its column's value. */
  isCondition?: boolean;
}

const TOKENS = /"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`|(?:\s|\/\/[^\n]*|\/\*.*?(?:\*\/|$))+|["`|\p{Cc}]/gsu;

/** FEEL as it can stand in a table's cell: on one line, without comments, and with nothing that would end the cell. */
export function oneLine(text: string, span: Span): Feel {
  const flat = text.replace(TOKENS, (token) => {
    if (/^[\s/]/.test(token)) return " ";
    if (token.length > 1) return escapeControls(token);
    if (token === '"' || token === "`") throw new Fault(span, "a quote here is never closed", `close it with ${token}`);
    throw new Fault(span, `${JSON.stringify(token)} is not FEEL`, token === "|" ? "write `or`" : "remove it");
  });
  return { text: flat.trim(), span };
}

export function knownNames(names: Iterable<string>): KnownNames {
  return new KnownNames([...BUILTINS.keys(), ...names]);
}

/** Spans in the result are offsets in `text`. Undefined if it does not parse: the compiler reports why. */
function parsed<T>(parse: (source: Snippet, known: KnownNames) => T, text: string, known: KnownNames): T | undefined {
  const file = { path: "", text };
  try {
    return parse({ text, span: (start, end) => ({ file, start, end }) }, known);
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

export const expressionIn = (text: string, known: KnownNames): Ast | undefined => parsed(parseExpression, text, known);
export const testsIn = (text: string, known: KnownNames): UnaryTests | undefined =>
  parsed(parseUnaryTests, text, known);

const knownBySet = new WeakMap<ReadonlySet<string>, KnownNames>();

/** Whether text is FEEL that mentions no name but these, and calls no function but FEEL's own and `functions`. */
export function usesOnly(
  text: string,
  names: ReadonlySet<string>,
  kind: "expression" | "cell" = "expression",
  functions?: ReadonlySet<string>,
): boolean {
  const known = knownBySet.get(names) ?? knownNames([...names, ...(functions ?? [])]);
  knownBySet.set(names, known);
  const parsed = kind === "cell" ? testsIn(text, known) : expressionIn(text, known);
  if (!parsed) return false;
  const roots = "tests" in parsed && !("kind" in parsed) ? parsed.tests.flatMap(testOperands) : [parsed];
  return roots
    .flatMap((root) => freeNames(root))
    .every(({ ast, inFilter }) =>
      ast.kind === "call" ? BUILTINS.has(ast.name) || functions?.has(ast.name) : inFilter || names.has(ast.name),
    );
}

function literalOf(ast: Ast): Json | undefined {
  if (ast.kind === "constant") return ast.value;
  if (ast.kind === "number") return Number(ast.digits);
  return ast.kind === "negate" && ast.of.kind === "number" ? -Number(ast.of.digits) : undefined;
}

/** The values of a list of constants such as `"a", "b"`. Dates and times come as their text, if `temporal` allows them. */
export function literalsIn(text: string, temporal: boolean): Json[] | undefined {
  const { negated = true, tests = [] } = testsIn(text, knownNames([])) ?? {};
  const values = tests.map((test) => {
    if (test.kind !== "value") return undefined;
    const { value } = test;
    if (temporal && value.kind === "temporal") return value.value;
    return literalOf(
      (temporal && value.kind === "call" && /^(date|time|duration)/.test(value.name) && value.args[0]) || value,
    );
  });
  return negated || values.includes(undefined) ? undefined : (values as Json[]);
}

/** From `start` on, a written file holds what came from `span`. */
export interface Origin {
  readonly start: number;
  readonly span: Span;
}

/** Where a piece of a file with these origins came from. */
export function tracedSpan(origins: readonly Origin[], span: Span): Span {
  const origin = lastStartingBy(origins, span.start);
  return origin ? spanWithin(origin, span.file.text.slice(span.start, span.end)) : span;
}

/** Where a piece of some FEEL stands in the source, as nearly as can be told. */
export function spanWithin({ span }: Pick<Feel, "span">, piece: string): Span {
  const at = piece ? span.file.text.slice(span.start, span.end).indexOf(piece) : -1;
  return at < 0 ? span : { file: span.file, start: span.start + at, end: span.start + at + piece.length };
}
