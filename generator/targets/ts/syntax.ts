import { bracketed, type Code, groupedDigits, type Item, layout, paragraph } from "../../emit/layout.ts";

/** Names that cannot be declared, or that linters forbid shadowing. */
export const RESERVED = `arguments as async await break case catch class const continue debugger default delete do else
  enum eval export extends false finally for function if implements import in instanceof interface let new null of package
  private protected public return static super switch this throw true try typeof undefined var void while with yield
  constructor decodeURI encodeURI escape globalThis hasOwnProperty isFinite isNaN isPrototypeOf parseFloat parseInt
  propertyIsEnumerable toLocaleString toString unescape valueOf Array ArrayBuffer Atomics BigInt Boolean DataView Date Error
  Function Infinity Iterator JSON Map Math NaN Number Object Promise Proxy RangeError ReadonlyMap Readonly Record Reflect
  RegExp Set String Symbol TypeError WeakMap WeakSet`.split(/\s+/);

/** How tightly an expression binds. */
export const PRECEDENCE = {
  if: 1,
  or: 2,
  and: 3,
  equal: 4,
  compare: 5,
  sum: 6,
  product: 7,
  unary: 8,
  atom: 9,
} as const;

export interface Script extends Code {
  readonly precedence: number;
}

export const atom = (text: string): Script => ({ text, precedence: PRECEDENCE.atom });

/** `code`, in parentheses unless it binds at least this tightly. */
export function operand(code: Script, precedence: number): string {
  return code.precedence >= precedence ? code.text : `(${code.text})`;
}

export function infix(operator: string, precedence: number, operands: readonly Script[]): Script {
  const items = operands.map((code, index) => ({
    label: index === 0 ? "" : `${operator} `,
    code: { text: operand(code, index === 0 ? precedence : precedence + 1) },
  }));
  const text = items.map(({ label, code }) => label + code.text).join(" ");
  return { text, precedence, group: { open: "(", items, close: ")", separator: "" } };
}

export const cast = (code: Script, type: string): Script => ({
  text: `${operand(code, PRECEDENCE.unary)} as ${type}`,
  precedence: PRECEDENCE.if,
});

const enclosed = (open: string, items: readonly Item[], close: string): Script => ({
  ...bracketed(open, items, close),
  precedence: PRECEDENCE.atom,
});

const unlabelled = (codes: readonly Code[]): Item[] => codes.map((code) => ({ label: "", code }));

export const call = (callee: string, args: readonly Code[]): Script => enclosed(`${callee}(`, unlabelled(args), ")");
export const array = (items: readonly Code[]): Script => enclosed("[", unlabelled(items), "]");
export const method = (of: Script, name: string, args: readonly Code[]): Script =>
  call(`${operand(of, PRECEDENCE.atom)}.${name}`, args);

const isIdentifier = (name: string): boolean => /^[A-Za-zÀ-ÖØ-öø-ſ_$][\wÀ-ÖØ-öø-ſ$]*$/.test(name);

export function quoted(text: string): Script {
  const escapeOf = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  // A `${` in a string is harmless, but linters take it for a mistake.
  return atom(JSON.stringify(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|\$(?=\{)/gu, escapeOf));
}

/** `.name` or `["name"]` */
export const access = (name: string): string => (isIdentifier(name) ? `.${name}` : `[${quoted(name).text}]`);

export function object(entries: readonly (readonly [string, Code])[]): Script {
  // Any other spelling of this key would set the prototype.
  const key = (name: string): string =>
    name === "__proto__" ? '["__proto__"]' : isIdentifier(name) ? name : quoted(name).text;
  const items = entries.map(([name, code]) => ({
    label: code.text === name && key(name) === name && !RESERVED.includes(name) ? "" : `${key(name)}: `,
    code,
  }));
  const code = enclosed("{", items, "}");
  return items.length > 0 ? { ...code, text: `{ ${code.text.slice(1, -1)} }` } : code;
}

export function integer(value: number): Script {
  const text = groupedDigits(value);
  return value < 0 ? { text: `-${text}`, precedence: PRECEDENCE.unary } : atom(text);
}

const STYLE = { indent: "  ", align: false };

export const margin = (depth: number): string => STYLE.indent.repeat(depth);
export const line = (depth: number, before: string, code: Code, after = ""): string =>
  layout(STYLE, depth, before, code, after);

/** Text that can neither close a comment nor give a tool an order. */
export function inert(text: string): string {
  return text.replaceAll("*/", "* /").replace(/@(?=ts-|jsx|license|preserve|__)|biome(?=-ignore)|^[#/]/g, "$& ");
}

/** A doc comment and its line break, or nothing. */
export function doc(text: string | undefined): string {
  const lines = paragraph(text ?? "", 110).map(inert);
  if (lines.length <= 1) return lines.map((only) => `/** ${only} */\n`).join("");
  return `/**\n${lines.map((one) => ` * ${one}\n`).join("")} */\n`;
}

export function signature(head: string, parameters: readonly string[], result: string): string {
  return line(0, "", call(head, parameters.map(atom)), `: ${result} {`);
}

/** A private function. It is a `const`, as the engine has to check a declared one for reassignment at every call. */
export function arrow(name: string, parameters: readonly string[], result: string, body: readonly string[]): string {
  return [line(0, "", call(`const ${name} = `, parameters.map(atom)), `: ${result} => {`), ...body, "};"].join("\n");
}

export const indented = (lines: readonly string[], depth = 1): string[] => lines.map((one) => margin(depth) + one);
