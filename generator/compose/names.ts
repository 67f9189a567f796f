import type { Expr, Op, Part } from "../ir/expr.ts";
import type { RecordType } from "../ir/type.ts";

// What to call a value that the policy gives no name. A name says what the value is, and never spells its expression.

/** These say nothing, so anything else that is known of the value is a better name. */
const VAGUE = new Set(["value", "item", "items", "inner", "result"]);

export const isVague = (name: string): boolean => VAGUE.has(name);

/** One of what a list's name stands for, if that name is plainly a plural. */
export function singular(name: string): string | undefined {
  if (/.[ _]list$/.test(name)) return name.slice(0, -5);
  if (!/[a-z]{2}[^\W_siu]s$/.test(name) || isVague(name)) return undefined;
  return name.replace(/ies$/, "y").replace(/(ch|sh|ss|x|tus)es$|s$/, "$1");
}

export const itemName = (list: string): string => singular(list) ?? (isVague(list) ? "item" : `${list} item`);

const NOUNS: Partial<Record<Op, string>> = {
  add: "sum",
  wideAdd: "sum",
  subtract: "difference",
  wideSubtract: "difference",
  multiply: "product",
  wideMultiply: "product",
  floorDivide: "quotient",
  mulDiv: "quotient",
  wideDivide: "quotient",
  modulo: "remainder",
  negate: "negated",
  abs: "magnitude",
  least: "least",
  greatest: "greatest",
  size: "count",
  textLength: "length",
  keys: "keys",
  lookup: "entry",
  hash: "hash",
  split: "pieces",
  slice: "part",
  codePoints: "points",
  concat: "text",
  format: "text",
  join: "text",
  quote: "text",
  parse: "parsed",
  civilDate: "civil date",
};

/** These give their operand again, held another way. */
const SAME: ReadonlySet<Op> = new Set(["wrap", "unwrap", "widen", "narrow", "sortIntegers"]);

const isConstant = ({ kind }: Expr): boolean => kind === "literal";

/** A field's name tends to say more than a variable's. */
const isField = (expr: Expr): boolean =>
  expr.kind === "field" || (expr.kind === "op" && SAME.has(expr.op) && isField(expr.args[0] as Expr));

function shared(exprs: readonly Expr[]): string | undefined {
  const names = new Set(exprs.filter((expr) => !isConstant(expr)).map(nameFor));
  return names.size === 1 ? [...names][0] : undefined;
}

function stepName({ op, args }: Expr & { kind: "op" }): string {
  const subject = args.find((arg) => !isConstant(arg)) ?? args[0];
  if (!subject) return "value";
  if (op === "at") return itemName(nameFor(args[0] as Expr));
  const [, factor] = args;
  const rescales = op === "multiply" && factor?.kind === "literal" && /^10+$/.test(String(factor.value));
  if (SAME.has(op) || rescales) return nameFor(subject);
  const noun = NOUNS[op] ?? "value";
  const of = nameFor(op === "lookup" ? (args[0] as Expr) : (args.find(isField) ?? subject));
  return isVague(of) || Object.values(NOUNS).some((one) => of.endsWith(one)) ? noun : `${of} ${noun}`;
}

function listName(parts: readonly Part[]): string {
  const [first] = parts;
  if (!first || parts.some(({ spread }) => spread !== first.spread)) return "items";
  const name = shared(parts.map(({ value }) => value));
  if (name === undefined || isVague(name)) return "items";
  return first.spread ? name : `${name} list`;
}

/** A name for a variable that holds `expr`. */
export function nameFor(expr: Expr): string {
  switch (expr.kind) {
    case "variable":
      return expr.variable.name;
    case "literal":
      return expr.name ?? "value";
    case "field":
      return (expr.of.type as RecordType).fields[expr.index]?.name ?? "value";
    case "call":
      return expr.func.name.split(".").findLast((part) => part !== "result") ?? "result";
    case "document":
      return expr.document.name;
    case "record":
      return expr.type.name ?? "value";
    case "list":
      return "items";
    case "op":
      return expr.type.kind === "boolean" && !SAME.has(expr.op) ? "holds" : stepName(expr);
    case "compare":
    case "and":
    case "or":
      return "holds";
    case "if": {
      // A value with a fallback is still that value.
      const tested = expr.test.kind === "op" && expr.test.op === "isNull" ? expr.test.args : [];
      return shared([expr.yes, expr.no]) ?? shared([...tested, expr.no]) ?? "value";
    }
    case "let":
      return nameFor(expr.body);
    case "label":
      return nameFor(expr.value);
    case "some":
      return "found";
    case "fold":
      return expr.running ? `${expr.total.name} list` : expr.total.name;
    case "gather":
      return listName(expr.parts);
    case "collect": {
      const { value } = expr.part;
      const kept = value.kind === "op" && SAME.has(value.op) ? value.args[0] : value;
      if (kept?.kind !== "variable" || kept.variable !== expr.item) return listName([expr.part]);
      const source = nameFor(expr.list);
      return source.startsWith("matching ") || source.endsWith(" list") ? source : `matching ${source}`;
    }
  }
}
