import type { Term } from "../lower/program.ts";

/** Without the steps that only say whether it may be null. */
export const bare = (term: Term): Term =>
  term.kind === "op" && (term.op === "wrap" || term.op === "unwrap") ? bare(term.args[0] as Term) : term;

/** Whether both are one variable, or one field of it. */
export function isSamePlace(first: Term, second: Term): boolean {
  const [a, b] = [bare(first), bare(second)];
  if (a.kind === "field" && b.kind === "field") return a.index === b.index && isSamePlace(a.of, b.of);
  return a.kind === "variable" && b.kind === "variable" && a.variable === b.variable;
}

/**
 * The `b` of `a != null and a = b`, if `guard` and `next` are those two tests. A target in which null equals nothing
 * else can leave the guard out.
 */
export function guardedEqual(guard: Term, next: Term | undefined): Term | undefined {
  const [isNull] = guard.kind === "op" && guard.op === "not" ? guard.args : [];
  if (isNull?.kind !== "op" || isNull.op !== "isNull" || next?.kind !== "compare" || next.op !== "=") return undefined;
  const others = [next.left, next.right].filter((side) => !isSamePlace(side, isNull.args[0] as Term));
  return others.length === 1 ? others[0] : undefined;
}
