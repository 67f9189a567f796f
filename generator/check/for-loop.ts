import { isNull, not, part, share, unwrap } from "../compose/build.ts";
import { collect, isEmptyList, itemType, mapList, someItem } from "../compose/loops.ts";
import { nullIf, strict } from "../compose/nulls.ts";
import type { Ast, Named } from "../feel/ast.ts";
import type { Expr } from "../ir/expr.ts";
import { isNothing } from "../ir/type.ts";
import { makeList } from "./convert.ts";
import { expecting } from "./expect.ts";
import { check, operand } from "./expression.ts";
import type { Scope } from "./scope.ts";

/** A list of lists as one, which is null if any of them is. */
function joinLists(lists: Expr): Expr {
  const inner = itemType(lists);
  if (isNothing(inner)) return nullIf(not(isEmptyList(lists)), () => makeList([]));
  // The loop itself can add each list's items.
  if (lists.kind === "collect" && !lists.part.spread && !inner.nullable) {
    return { ...lists, type: joined(lists).type, part: { ...lists.part, spread: true } };
  }
  return share(lists, "lists", (all) => nullIf(someItem(all, isNull), () => joined(all)));
}

const joined = (lists: Expr): Expr => collect(lists, (one) => part(unwrap(one), undefined, true), "inner");

/** `for`, from its `depth`th variable on. */
export function forLoop(ast: Ast & { kind: "for" | "some" | "every" }, depth: number, scope: Scope): Expr {
  const { name, value } = ast.over[depth] as Named;
  return strict([expecting(operand(value, scope), "list")], (items) =>
    depth === ast.over.length - 1
      ? mapList(items, (item) => check(ast.body, scope.bind(name, item)), name)
      : joinLists(mapList(items, (item) => forLoop(ast, depth + 1, scope.bind(name, item)), name)),
  );
}
