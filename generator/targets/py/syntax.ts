import { bracketed, type Code, groupedDigits, type Item, layout, paragraph } from "../../emit/layout.ts";
import { commentLines, Names } from "../../emit/names.ts";
import type { Field } from "../../ir/type.ts";
import { snakeCase } from "../../words.ts";

export const KEYWORDS = `False None True and as assert async await break class continue def del elif else except finally
  for from global if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/);

/** How tightly an expression binds. */
export const PRECEDENCE = { if: 1, or: 2, and: 3, not: 4, compare: 5, sum: 6, product: 7, negate: 8, atom: 9 } as const;

export interface Python extends Code {
  readonly precedence: number;
  /** The opposite test, where Python has a spelling of its own for it. */
  readonly negated?: Python;
}

export const atom = (text: string): Python => ({ text, precedence: PRECEDENCE.atom });

/** `code`, in parentheses unless it binds at least this tightly. */
export function operand(code: Python, precedence: number): Python {
  return code.precedence >= precedence ? code : { ...code, text: `(${code.text})`, precedence: PRECEDENCE.atom };
}

export const enclosed = (open: string, items: readonly Item[], close: string): Python => ({
  ...bracketed(open, items, close),
  precedence: PRECEDENCE.atom,
});

export const unlabelled = (codes: readonly Code[]): Item[] => codes.map((code) => ({ label: "", code }));

/** Keyword arguments, of those that are given. */
export const keywords = (args: Readonly<Record<string, Code | undefined>>): Item[] =>
  Object.entries(args).flatMap(([name, code]) => (code ? [{ label: `${name}=`, code }] : []));

export function call(callee: string, args: readonly Code[]): Python {
  const whole = enclosed(`${callee}(`, unlabelled(args), ")");
  const only = args.length === 1 ? args[0]?.group : undefined;
  // A lone chain of operators needs no parentheses beside the call's own.
  return only?.open === "(" ? { ...whole, group: { ...only, open: `${callee}(` } } : whole;
}

export const dictionary = (entries: readonly (readonly [string, Code])[]): Python =>
  enclosed(
    "{",
    entries.map(([key, code]) => ({ label: `${quoted(key).text}: `, code })),
    "}",
  );

/** Operands with the words between them. A long chain breaks before each word. */
export function chain(items: readonly Item[], precedence: number): Python {
  const text = items.map(({ label, code }) => label + code.text).join(" ");
  return { text, precedence, group: { open: "(", items, close: ")", separator: "" } };
}

/** A value, then `for` and any `if` clauses, between brackets. */
export function comprehension(open: string, items: readonly Item[], close: string): Python {
  const { text } = chain(items, PRECEDENCE.atom);
  return { ...atom(open + text + close), group: { open, items, close, separator: "" } };
}

export function infix(operator: string, precedence: number, operands: readonly Python[]): Python {
  // Comparisons would chain, so their first operand is enclosed like the rest.
  const first = precedence === PRECEDENCE.compare ? precedence + 1 : precedence;
  const items = operands.map((code, index) =>
    index === 0
      ? { label: "", code: operand(code, first) }
      : { label: `${operator} `, code: operand(code, precedence + 1) },
  );
  return chain(items, precedence);
}

/** A comparison whose operator has an opposite in words. */
export const testWith = (operator: string, opposite: string, operands: readonly Python[]): Python => ({
  ...infix(operator, PRECEDENCE.compare, operands),
  negated: infix(opposite, PRECEDENCE.compare, operands),
});

export const membership = (item: Python, within: Python): Python => testWith("in", "not in", [item, within]);

export const member = (of: Python, name: string): string => `${operand(of, PRECEDENCE.atom).text}.${name}`;

export function conditional(test: Python, yes: Python, no: Python): Python {
  const items = [
    { label: "", code: operand(yes, PRECEDENCE.or) },
    { label: "if ", code: operand(test, PRECEDENCE.or) },
    { label: "else ", code: no },
  ];
  return chain(items, PRECEDENCE.if);
}

export function integer(value: number): Python {
  const text = groupedDigits(value);
  return value < 0 ? { text: `-${text}`, precedence: PRECEDENCE.negate } : atom(text);
}

export function quoted(text: string): Python {
  const escapeOf = (character: string): string => {
    const hex = (character.codePointAt(0) ?? 0).toString(16);
    return hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`;
  };
  const literal = JSON.stringify(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|(?! )\p{Zs}/gu, escapeOf);
  // As Black does, single quotes where they save escapes.
  if (!text.includes('"') || text.includes("'")) return atom(literal);
  return atom(`'${literal.slice(1, -1).replace(/\\./g, (escaped) => (escaped === '\\"' ? '"' : escaped))}'`);
}

/** An f-string cannot be spread over lines. */
const LONGEST_F_STRING = 90;

/** Texts in a row: an f-string where Python 3.9 allows one, and else a sum. */
export function joined(texts: readonly Python[]): Python {
  const pieces = texts.map(({ text }) => {
    const literal = /^"((?:[^"\\]|\\.)*)"$/.exec(text)?.[1];
    if (literal !== undefined) return literal.replace(/[{}]/g, "$&$&");
    return /^[\w.,()[\] ]+$/.test(text) ? `{${text.replace(/^str\(([\w.]+)\)$/, "$1")}}` : undefined;
  });
  const body = pieces.join("");
  const fits = texts.length > 2 && !pieces.includes(undefined) && body.length <= LONGEST_F_STRING;
  return fits && texts.some(({ text }) => !text.startsWith('"'))
    ? atom(`f"${body}"`)
    : infix("+", PRECEDENCE.sum, texts);
}

const STYLE = { indent: "    ", align: false };

export const margin = (depth: number): string => STYLE.indent.repeat(depth);

export const line = (depth: number, before: string, code: Code, after = ""): string =>
  layout(STYLE, depth, before, code, after);

export function comment(depth: number, text: string): string {
  // Type checkers and linters take a comment such as "type: int" as an order.
  const inert = (part: string): string => part.replace(/(^\s*|#\s*)(type|mypy|flake8|fmt):/g, "$1$2 :");
  return commentLines(text)
    .map((part) => `${margin(depth)}# ${inert(part)}`.trimEnd())
    .join("\n");
}

/** The lines of a docstring with these paragraphs; none if they are all empty. */
export function docstring(depth: number, ...paragraphs: (string | undefined)[]): string[] {
  const lines = paragraphs
    .map((text) => paragraph(text ?? "", 100).join(`\n${margin(depth)}`))
    .filter(Boolean)
    .map((text) => text.replace(/\\|"(?="|$)/g, "\\$&"));
  const text = lines.join(`\n\n${margin(depth)}`);
  if (!text) return [];
  return [`${margin(depth)}"""${text}${text.includes("\n") ? `\n${margin(depth)}` : ""}"""`];
}

export function definition(name: string, parameters: readonly string[], result: string, depth = 0): string {
  return line(depth, "def ", call(name, parameters.map(atom)), ` -> ${result}:`);
}

/** A name for each field, in order. A reserved one gets an underscore. */
export function attributeNames(fields: readonly Field[], reserved: readonly string[] = []): string[] {
  const names = new Names([...KEYWORDS, ...reserved]);
  const wanted = fields.map(({ name }) => snakeCase(name)).map((name) => (names.has(name) ? `${name}_` : name));
  // A field that is spelt the Python way keeps its name, whichever other would take it.
  const kept = fields.map(({ name }, at) => name === wanted[at] && names.fresh(name));
  return wanted.map((name, at) => kept[at] || names.fresh(name, "_"));
}
