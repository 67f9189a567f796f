import { MIRRORED } from "../compose/build.ts";
import type { Comparison, Expr, Variable } from "../ir/expr.ts";
import type { ValueSet } from "../ir/policy.ts";
import { isScalar, type Value } from "../ir/type.ts";
import { intersect, type Range, subtract, union, wholeSet } from "../ir/value-set.ts";

function rangesOf(op: Comparison, at: number): Range[] {
  const [below, above]: [Range, Range] = [
    [-Infinity, at - 1],
    [at + 1, Infinity],
  ];
  if (op === "!=") return [below, above];
  return [op === "<" ? below : op === ">" ? above : [op === "<=" ? -Infinity : at, op === ">=" ? Infinity : at]];
}

/** Turns a column's tests into sets, where they compare its variable with constants alone. */
export function setReader(variable: Variable): (test: Expr) => ValueSet | undefined {
  if (!isScalar(variable.type) || variable.type.kind === "wide") return () => undefined;
  const whole = wholeSet(variable.type);
  const none = subtract(whole, whole);
  const members = new Set(whole.kind === "texts" ? whole.texts : []);
  const isSubject = (expr: Expr | undefined): boolean =>
    expr?.kind === "op" && expr.op === "unwrap"
      ? isSubject(expr.args[0])
      : expr?.kind === "variable" && expr.variable === variable;

  const compared = (op: Comparison, value: Value): ValueSet | undefined => {
    if (whole.kind === "ranges")
      return intersect(whole, { kind: "ranges", withNull: false, ranges: rangesOf(op, Number(value)) });
    if (op !== "=" && op !== "!=") return undefined;
    const texts = whole.except || members.has(value as string) ? [value as string] : [];
    const set = { kind: "texts", withNull: false, texts, except: op === "!=" } as const;
    return op === "=" ? set : intersect(whole, set);
  };

  const read = (test: Expr): ValueSet | undefined => {
    if (isSubject(test)) return compared("=", true);
    if (test.kind === "literal") return test.value ? whole : none;
    if (test.kind === "compare") {
      if (test.right.kind === "literal" && isSubject(test.left)) return compared(test.op, test.right.value);
      return test.left.kind === "literal" && isSubject(test.right)
        ? compared(MIRRORED[test.op], test.left.value)
        : undefined;
    }
    if (test.kind === "op" && test.op === "isNull")
      return isSubject(test.args[0]) ? { ...none, withNull: true } : undefined;
    if (test.kind !== "and" && test.kind !== "or" && !(test.kind === "op" && test.op === "not")) return undefined;
    const parts = test.args.map(read);
    if (!parts.every((part) => part !== undefined)) return undefined;
    return test.kind === "and"
      ? parts.reduce(intersect)
      : test.kind === "or"
        ? union(parts)
        : subtract(whole, union(parts));
  };
  return read;
}
