import { bracketed, type Code, groupedDigits, type Item, LINE_WIDTH, layout, paragraph } from "../../emit/layout.ts";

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

/** The same as code that can still be spread over lines. An `&&` within an `||` is enclosed for the reader's sake. */
function enclosedUnless(code: Script, precedence: number, operator: string): Code {
  const isBare = code.precedence >= precedence && !(operator === "||" && code.precedence === PRECEDENCE.and);
  return isBare ? code : condition(code);
}

export function infix(operator: string, precedence: number, operands: readonly Script[]): Script {
  const items = operands.map((code, index) => ({
    label: index === 0 ? "" : `${operator} `,
    code: enclosedUnless(code, index === 0 ? precedence : precedence + 1, operator),
  }));
  const text = items.map(({ label, code }) => label + code.text).join(" ");
  return { text, precedence, group: { open: "(", items, close: ")", separator: "" } };
}

export const relation = (text: string): Script => ({ text, precedence: PRECEDENCE.equal });
export const not = (code: Script): Script => ({
  ...bracket("!", code.precedence >= PRECEDENCE.unary ? code : condition(code), ""),
  precedence: PRECEDENCE.unary,
});

export const orElse = (code: Script, otherwise: Script): Script => ({
  text: `${operand(code, PRECEDENCE.equal)} ?? ${operand(otherwise, PRECEDENCE.equal)}`,
  precedence: PRECEDENCE.if,
});

/** Spread over lines, a chain of them stays at one depth. */
export function ternary(test: Script, yes: Script, no: Script): Script {
  const [first, second, ...rest] = no.group?.items ?? [];
  const items = [
    { label: "", code: test.precedence > PRECEDENCE.if ? test : condition(test) },
    { label: "? ", code: yes.precedence > PRECEDENCE.if ? yes : condition(yes) },
    ...(first && second?.label === "? " && no.group?.close === ")" && no.precedence === PRECEDENCE.if
      ? [{ ...first, label: ": " }, second, ...rest]
      : [{ label: ": ", code: no }]),
  ];
  const text = items.map(({ label, code }) => label + code.text).join(" ");
  return { text, precedence: PRECEDENCE.if, group: { open: "(", items, close: ")", separator: "" } };
}

const joined = (operator: string, precedence: number, none: string, tests: readonly Script[]): Script =>
  tests.length > 1 ? infix(operator, precedence, tests) : (tests[0] ?? atom(none));
export const allOf = (tests: readonly Script[]): Script => joined("&&", PRECEDENCE.and, "true", tests);
export const anyOf = (tests: readonly Script[]): Script => joined("||", PRECEDENCE.or, "false", tests);

/** `inner` between two texts that stay on its first and last lines. */
export function bracket<C extends Code>(before: string, inner: C, after: string): C {
  const { group } = inner;
  return {
    ...inner,
    text: before + inner.text + after,
    group: group && { ...group, open: before + group.open, close: group.close + after },
  };
}

export const cast = (code: Script, type: string): Script => ({
  ...bracket("", code.precedence >= PRECEDENCE.unary ? code : condition(code), ` as ${type}`),
  precedence: PRECEDENCE.if,
});

const enclosed = (open: string, items: readonly Item[], close: string): Script => ({
  ...bracketed(open, items, close),
  precedence: PRECEDENCE.atom,
});

const unlabelled = (codes: readonly Code[]): Item[] => codes.map((code) => ({ label: "", code }));

/** An only argument that is spread over lines shares the call's brackets. */
export function call(callee: string, args: readonly Code[]): Script {
  const [only] = args;
  if (args.length !== 1 || !only?.group || !/^[([{]$/.test(only.group.open))
    return enclosed(`${callee}(`, unlabelled(args), ")");
  const isBare = only.group.open === "(" && only.group.close === ")";
  const code = isBare ? bracket(callee, condition(only), "") : bracket(`${callee}(`, only, ")");
  return { ...code, precedence: PRECEDENCE.atom };
}

export const array = (items: readonly Code[]): Script => enclosed("[", unlabelled(items), "]");
export const method = (of: Script, name: string, args: readonly Code[]): Script =>
  call(`${operand(of, PRECEDENCE.atom)}.${name}`, args);

const isIdentifier = (name: string): boolean => /^[A-Za-zÀ-ÖØ-öø-ſ_$][\wÀ-ÖØ-öø-ſ$]*$/.test(name);

export function doubleQuoted(text: string): Script {
  const escapeOf = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  // A `${` in a string is harmless, but linters take it for a mistake.
  return atom(JSON.stringify(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|\$(?=\{)/gu, escapeOf));
}

/** In single quotes where that saves escapes. */
export function quoted(text: string): Script {
  const code = doubleQuoted(text);
  if (!text.includes('"') || text.includes("'")) return code;
  return atom(`'${code.text.slice(1, -1).replace(/\\./g, (pair) => (pair === '\\"' ? '"' : pair))}'`);
}

/** `.name` or `["name"]` */
export const access = (name: string): string => (isIdentifier(name) ? `.${name}` : `[${quoted(name).text}]`);

// Any other spelling of `__proto__` would set the prototype.
export const propertyKey = (name: string): string =>
  name === "__proto__" ? '["__proto__"]' : isIdentifier(name) ? name : quoted(name).text;

/** `base` is an object whose fields come first. */
export function object(entries: readonly (readonly [string, Code])[], base?: string): Script {
  const items = entries.map(([name, code]) => ({
    label: code.text === name && propertyKey(name) === name && !RESERVED.includes(name) ? "" : `${propertyKey(name)}: `,
    code,
  }));
  const code = enclosed("{", base ? [{ label: "...", code: atom(base) }, ...items] : items, "}");
  return items.length > 0 ? { ...code, text: `{ ${code.text.slice(1, -1)} }` } : code;
}

/** A count of `10^-scale`, with an underscore where its decimal point would stand. */
export function integer(value: number, scale = 0): Script {
  const digits = String(Math.abs(value));
  const hasPoint = scale > 0 && digits.length > scale && Math.abs(value) < Number.MAX_SAFE_INTEGER;
  const text = hasPoint
    ? `${groupedDigits(Number(digits.slice(0, -scale)))}_${digits.slice(-scale)}`
    : groupedDigits(value);
  return value < 0 ? { text: `-${text}`, precedence: PRECEDENCE.unary } : atom(text);
}

const STYLE = { indent: "  ", align: false };

export const margin = (depth: number): string => STYLE.indent.repeat(depth);
export const line = (depth: number, before: string, code: Code, after = ""): string =>
  layout(STYLE, depth, before, code, after);

/** In parentheses, which it shares with its own if it is spread over lines. */
export const condition = (test: Code): Code => ({
  text: `(${test.text})`,
  group:
    test.group?.open === "(" && test.group.close === ")" ? test.group : test.group && bracket("(", test, ")").group,
});

/** An `if` around one statement, or one call: on one line where that fits. */
export function guard(depth: number, test: Script, action: string | Script): string[] {
  const [code, end] = typeof action === "string" ? [atom(action), ""] : [action, ";"];
  const whole = `${margin(depth)}if (${test.text}) ${code.text}${end}`;
  if (whole.length <= LINE_WIDTH) return [whole];
  return [line(depth, "if ", condition(test), " {"), line(depth + 1, "", code, end), `${margin(depth)}}`];
}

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
