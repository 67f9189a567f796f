import { bracketed, type Code, groupedDigits, layout, paragraph } from "../../emit/layout.ts";
import { commentLines } from "../../emit/names.ts";

/** A Go expression. It is a tree because gofmt spaces an operator by what stands around it. */
export type Go =
  /** `untyped` marks an integer constant, which Go would take for an `int`. */
  | { readonly kind: "atom"; readonly text: string; readonly untyped?: boolean }
  | Binary
  | { readonly kind: "unary"; readonly operator: string; readonly operand: Go }
  | { readonly kind: "call"; readonly callee: string; readonly args: readonly Go[] }
  | { readonly kind: "select"; readonly of: Go; readonly name: string }
  | { readonly kind: "index"; readonly of: Go; readonly index: Go }
  | { readonly kind: "composite"; readonly type: string; readonly items: readonly Element[] };

export interface Binary {
  readonly kind: "binary";
  readonly operator: string;
  readonly left: Go;
  readonly right: Go;
}

export interface Element {
  readonly key?: string | undefined;
  readonly value: Go;
}

export const atom = (text: string): Go => ({ kind: "atom", text });
export const call = (callee: string, ...args: Go[]): Go => ({ kind: "call", callee, args });
export const select = (of: Go, name: string): Go => ({ kind: "select", of, name });
export const composite = (type: string, items: readonly Element[]): Go => ({ kind: "composite", type, items });
export const unary = (operator: string, operand: Go): Go => ({ kind: "unary", operator, operand });

export const infix = (operator: string, operands: readonly Go[]): Go =>
  operands.reduce((left, right) => ({ kind: "binary", operator, left, right }));

export function integer(value: number): Go {
  const text = groupedDigits(value);
  const magnitude: Go = { kind: "atom", text, untyped: true };
  return value < 0 ? unary("-", magnitude) : magnitude;
}

export function isUntyped(code: Go): boolean {
  if (code.kind === "unary") return isUntyped(code.operand);
  if (code.kind === "binary") return precedenceOf(code) >= SUM && isUntyped(code.left) && isUntyped(code.right);
  return code.kind === "atom" && code.untyped === true;
}

/** `code`, for a place where Go infers a type from it. */
export const typed = (code: Go): Go => (isUntyped(code) ? call("int64", code) : code);

const SHORT_ESCAPES: Record<string, string> = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

export function quoted(text: string): Go {
  const escapeOf = (character: string): string => {
    const point = character.codePointAt(0) ?? 0;
    // A lone surrogate has no escape of its own, so it is given as its three bytes.
    if (point >= 0xd800 && point <= 0xdfff) {
      return `\\xed\\x${(0x80 | ((point >> 6) & 0x3f)).toString(16)}\\x${(0x80 | (point & 0x3f)).toString(16)}`;
    }
    const hex = point.toString(16);
    return SHORT_ESCAPES[character] ?? (point > 0xffff ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`);
  };
  return atom(`"${text.replace(/["\\\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, escapeOf)}"`);
}

const SUM = 4;
const PRODUCT = 5;
const UNARY = 6;
const PRIMARY = 7;
const PRECEDENCES: Record<string, number> = { "||": 1, "&&": 2, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT };

function precedenceOf(code: Go): number {
  if (code.kind === "binary") return PRECEDENCES[code.operator] ?? 3;
  return code.kind === "unary" ? UNARY : PRIMARY;
}

/** What gofmt looks at in a run of operators without parentheses. `fused` is where `- -` would become `--`. */
function survey(code: Binary, found = { sum: false, product: false, fused: false }): typeof found {
  const { left, right, operator } = code;
  const precedence = precedenceOf(code);
  found.sum ||= precedence === SUM;
  found.product ||= precedence === PRODUCT;
  found.fused ||= operator === "-" && right.kind === "unary" && right.operator === "-";
  if (left.kind === "binary" && precedenceOf(left) >= precedence) survey(left, found);
  if (right.kind === "binary" && precedenceOf(right) > precedence) survey(right, found);
  return found;
}

function isSpaced(code: Binary, depth: number): boolean {
  const precedence = precedenceOf(code);
  if (precedence < SUM) return true;
  const { sum, product, fused } = survey(code);
  if (fused) return precedence === SUM;
  return depth === 1 && (precedence === SUM || !(sum && product));
}

function operandText(code: Go, precedence: number, depth: number): string {
  // In the head of an `if` or `for`, a bare composite literal's brace would open the block.
  const enclose = precedenceOf(code) < precedence || code.kind === "composite";
  return enclose ? `(${render(code, Math.max(1, depth - 1)).text})` : render(code, depth).text;
}

/** gofmt aligns longer keys by a rule of proportions, so a literal with one stays on its line. */
const ALIGNED_KEY = /^[ -~]{0,40}$/;

/** `depth` is gofmt's count of nesting, which decides where operators get spaces. */
export function render(code: Go, depth = 1): Code {
  switch (code.kind) {
    case "atom":
      return code;
    case "binary": {
      const precedence = precedenceOf(code);
      const left = operandText(code.left, precedence, depth + (precedenceOf(code.left) === precedence ? 0 : 1));
      const right = operandText(code.right, precedence + 1, depth + 1);
      return { text: [left, code.operator, right].join(isSpaced(code, depth) ? " " : "") };
    }
    case "unary":
      return { text: code.operator + operandText(code.operand, PRIMARY, depth) };
    case "select":
      return { text: `${operandText(code.of, PRIMARY, depth)}.${code.name}` };
    case "index":
      return { text: `${operandText(code.of, PRIMARY, 1)}[${render(code.index, depth + 1).text}]` };
    case "call": {
      const inner = code.args.length > 1 ? depth + 1 : depth;
      const items = code.args.map((arg) => ({ label: "", code: render(arg, inner) }));
      const whole = bracketed(`${code.callee}(`, items, ")");
      const only = items.length === 1 && items[0]?.code.group;
      if (!only) return whole;
      return { ...whole, group: { ...only, open: `${code.callee}(${only.open}`, close: `${only.close})` } };
    }
    case "composite": {
      const items = code.items.map(({ key, value }) => ({ label: key ? `${key}: ` : "", code: render(value) }));
      const whole = bracketed(`${code.type}{`, items, "}");
      return code.items.every(({ key }) => ALIGNED_KEY.test(key ?? "")) ? whole : { text: whole.text };
    }
  }
}

const STYLE = { indent: "\t", align: true };

export const margin = (depth: number): string => STYLE.indent.repeat(depth);

export const line = (depth: number, before: string, code: Go, after = ""): string =>
  layout(STYLE, depth, before, render(code), after);

/** Go's tools move a comment that starts with "+build", and curl doubled quotes. */
const inert = (text: string): string => text.replace(/^\s*\+build/, "'$&").replace(/(['`])(?=\1)/g, "$1 ");

export const comment = (depth: number, text: string): string =>
  commentLines(text)
    .map((part) => `${margin(depth)}// ${inert(part)}`.trimEnd())
    .join("\n");

/** A doc comment. `text` has to start with a word, so that gofmt sees no heading or list in it. */
export const doc = (depth: number, text: string): string[] =>
  paragraph(text, 100).map((part) => `${margin(depth)}// ${inert(part)}`);

/** Pairs as the lines of a block, with the second of each in one column. */
export function aligned(rows: readonly (readonly string[])[]): string[] {
  const width = rows.reduce((widest, [first = ""]) => Math.max(widest, first.length), 0);
  return rows.map(([first = "", second]) => `\t${first.padEnd(width)} ${second}`);
}

export interface StructField {
  readonly name: string;
  readonly type: string;
  readonly tag?: string | undefined;
  readonly description?: string | undefined;
}

export function struct(name: string, fields: readonly StructField[]): string {
  if (fields.length === 0) return `type ${name} struct{}`;
  // A field with a comment stands alone. The others are aligned with their neighbours.
  const runs: StructField[][] = [];
  for (const field of fields) {
    const last = runs.at(-1);
    if (last && !field.description && !last[0]?.description) last.push(field);
    else runs.push([field]);
  }
  const texts = runs.map((run) => {
    const nameWidth = Math.max(...run.map((field) => field.name.length));
    const typeWidth = Math.max(...run.map((field) => field.type.length));
    const lines = run.flatMap((field) => [
      ...(field.description ? doc(1, `${field.name}: ${field.description}`) : []),
      `\t${field.name.padEnd(nameWidth)} ${field.type.padEnd(typeWidth)} ${field.tag ?? ""}`.trimEnd(),
    ]);
    return lines.join("\n");
  });
  return `type ${name} struct {\n${texts.join("\n\n")}\n}`;
}

export const func = (head: string, body: readonly string[]): string => [`func ${head} {`, ...body, "}"].join("\n");

export const ifBlock = (depth: number, test: string, body: readonly string[]): string =>
  [`${margin(depth)}if ${test} {`, ...body, `${margin(depth)}}`].join("\n");
