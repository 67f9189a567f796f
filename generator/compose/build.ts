import { evaluate } from "../interpret/evaluate.ts";
import type { Comparison, Expr, Literal, Op, Part, Variable } from "../ir/expr.ts";
import type { Func } from "../ir/policy.ts";
import {
  BOOLEAN,
  NOTHING,
  notNull,
  numberType,
  orNull,
  type RecordType,
  recordType,
  requiredField,
  TEXT,
  type Type,
  type Value,
} from "../ir/type.ts";
import { children } from "../ir/walk.ts";

// Constructors that work out constants and drop what cannot matter, so that generated code stays plain.

export function literal(value: Value, type: Type): Literal {
  return { kind: "literal", type, value };
}

export const TRUE = literal(true, BOOLEAN);
export const FALSE = literal(false, BOOLEAN);
export const NULL = literal(null, orNull(NOTHING));

export const integer = (value: number): Literal => literal(value, numberType(value, value));
export const text = (value: string): Literal => literal(value, { ...TEXT, values: [value] });
export const read = (variable: Variable): Expr => ({ kind: "variable", type: variable.type, variable });
export const call = (func: Func, args: readonly Expr[]): Expr => ({ kind: "call", type: func.result, func, args });
export const label = (name: string, value: Expr): Expr => ({ kind: "label", type: value.type, label: name, value });

export function isLiteral(expr: Expr, value: Value): boolean {
  return expr.kind === "literal" && expr.value === value;
}

/** The same value under a narrower type, or an integer under another unit. */
export function retype(expr: Expr, type: Type): Expr {
  return expr.type === type ? expr : ({ ...expr, type } as Expr);
}

const isConstant = ({ kind }: Expr): boolean => kind === "literal";

/** A literal for an expression whose operands all are. */
function folded(expr: Expr): Expr {
  if (!children(expr).every(isConstant)) return expr;
  const value = evaluate(expr, new Map());
  const { type } = expr;
  if (typeof value === "string" && type.kind === "text")
    return literal(value, { ...TEXT, nullable: type.nullable, values: [value] });
  if (typeof value !== "number" || (type.kind !== "number" && type.kind !== "temporal")) return literal(value, type);
  return literal(value, { ...type, min: value, max: value });
}

export function op(name: Op, type: Type, ...args: readonly Expr[]): Expr {
  const expr: Expr = { kind: "op", type, op: name, args };
  // A count may stand for a list too long to spell out.
  return name === "upTo" ? expr : folded(expr);
}

export function field(of: Expr, index: number): Expr {
  const type = (of.type as RecordType).fields[index]?.type as Type;
  if (of.kind === "record" && of.args[index]) return of.args[index];
  return folded({ kind: "field", type, of, index });
}

export const record = (type: RecordType, args: readonly Expr[]): Expr => folded({ kind: "record", type, args });
export const list = (type: Type, args: readonly Expr[]): Expr => folded({ kind: "list", type, args });
export const part = (value: Expr, when?: Expr, spread = false): Part => ({
  value,
  when: when && !isLiteral(when, true) ? when : undefined,
  spread,
});

export function compare(comparison: Comparison, left: Expr, right: Expr): Expr {
  const expr: Expr = { kind: "compare", type: BOOLEAN, op: comparison, left, right };
  return isConstant(left) ? folded(expr) : expr;
}

/** What holds where a comparison does not. */
export const OPPOSITE: Readonly<Record<Comparison, Comparison>> = {
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
  "=": "!=",
  "!=": "=",
};
/** The same comparison, with its sides swapped. */
export const MIRRORED: Readonly<Record<Comparison, Comparison>> = {
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
  "=": "=",
  "!=": "!=",
};

export function not(expr: Expr): Expr {
  if (expr.kind === "literal") return expr.value ? FALSE : TRUE;
  if (expr.kind === "compare") return { ...expr, op: OPPOSITE[expr.op] };
  if (expr.kind === "and") return or(expr.args.map(not));
  if (expr.kind === "or") return and(expr.args.map(not));
  if (expr.kind === "op" && expr.op === "not") return expr.args[0] as Expr;
  return op("not", BOOLEAN, expr);
}

function junction(kind: "and" | "or", operands: readonly Expr[]): Expr {
  const neutral = kind === "and";
  const args: Expr[] = [];
  for (const operand of operands) {
    if (operand.kind === kind) for (const arg of operand.args) args.push(arg);
    else if (operand.kind !== "literal") args.push(operand);
    else if (operand.value !== neutral) return neutral ? FALSE : TRUE;
  }
  return args.length > 1 ? { kind, type: BOOLEAN, args } : (args[0] ?? (neutral ? TRUE : FALSE));
}

export const and = (operands: readonly Expr[]): Expr => junction("and", operands);
export const or = (operands: readonly Expr[]): Expr => junction("or", operands);

/** Both branches have the shape of `type`. */
export function choose(test: Expr, yes: Expr, no: Expr, type: Type = yes.type): Expr {
  if (test.kind === "literal") return retype(test.value ? yes : no, type);
  if (type.kind === "boolean" && !type.nullable) {
    if (yes.kind === "literal") return yes.value ? or([test, no]) : and([not(test), no]);
    if (no.kind === "literal") return no.value ? or([not(test), yes]) : and([test, yes]);
  }
  return { kind: "if", type, test, yes, no };
}

export function isNull(expr: Expr): Expr {
  return expr.type.nullable ? op("isNull", BOOLEAN, expr) : FALSE;
}

export function wrap(expr: Expr): Expr {
  if (expr.type.nullable) return expr;
  if (expr.kind === "op" && expr.op === "unwrap") return retype(expr.args[0] as Expr, orNull(expr.type));
  return op("wrap", orNull(expr.type), expr);
}

export function unwrap(expr: Expr): Expr {
  if (!expr.type.nullable) return expr;
  if (expr.kind === "op" && expr.op === "wrap") return retype(expr.args[0] as Expr, notNull(expr.type));
  // Code that unwraps a constant null is never reached, and must not be worked out.
  if (isLiteral(expr, null)) return literal(someValue(notNull(expr.type)), notNull(expr.type));
  return op("unwrap", notNull(expr.type), expr);
}

/** Any value of a type, for code that is never reached. */
export function someValue(type: Type): Value {
  if (type.nullable) return null;
  switch (type.kind) {
    case "number":
    case "temporal":
      return type.max || type.min;
    case "wide":
      return 0n;
    case "text":
      return type.values?.[0] ?? "";
    case "boolean":
      return false;
    case "list":
      return [];
    case "map":
      return new Map();
    case "record":
      return type.fields.map((one) => someValue(one.type));
  }
}

/** Whether an expression is cheap and short enough to be written twice. */
export function isPlain(expr: Expr): boolean {
  if (expr.kind === "field") return isPlain(expr.of);
  if (expr.kind === "op") return (expr.op === "unwrap" || expr.op === "wrap") && expr.args.every(isPlain);
  return expr.kind === "literal" || expr.kind === "variable";
}

export interface Binding {
  readonly variable: Variable;
  readonly value: Expr;
}

export function bind(bindings: readonly Binding[], body: Expr): Expr {
  if (body.kind === "literal") return body;
  return bindings.reduceRight<Expr>(
    (inner, { variable, value }) => ({ kind: "let", type: inner.type, variable, value, body: inner }),
    body,
  );
}

/** An expression for `value` that may be used many times. If it needs a binding, that is added to `bindings`. */
export function hold(bindings: Binding[], value: Expr, name = "value", declared = false): Expr {
  if (isPlain(value)) return value;
  const variable = { name, type: value.type, declared };
  bindings.push({ variable, value });
  return read(variable);
}

/** The same, under a name that the policy gives. */
export const holdAs = (bindings: Binding[], value: Expr, name: string): Expr => hold(bindings, value, name, true);

/** Evaluates `value` once, however often `use` writes it. */
export function share(value: Expr, name: string, use: (value: Expr) => Expr): Expr {
  const bindings: Binding[] = [];
  const held = hold(bindings, value, name);
  return bind(bindings, use(held));
}

/** Joins non-null texts. */
export function concat(pieces: readonly Expr[]): Expr {
  const joined: Expr[] = [];
  for (const piece of pieces.flatMap((one) => (one.kind === "op" && one.op === "concat" ? one.args : [one]))) {
    const last = joined.at(-1);
    if (last?.kind === "literal" && piece.kind === "literal")
      joined[joined.length - 1] = text(`${last.value}${piece.value}`);
    else joined.push(piece);
  }
  return joined.length > 1 ? op("concat", TEXT, ...joined) : (joined[0] ?? text(""));
}

export function makeRecord(entries: readonly (readonly [string, Expr])[]): Expr {
  const type = recordType(entries.map(([name, value]) => requiredField(name, value.type)));
  return record(
    type,
    entries.map(([, value]) => value),
  );
}
