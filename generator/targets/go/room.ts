import { type ListType, notNull, shapeOf, type Type } from "../../ir/type.ts";
import type { Procedure, Statement } from "../../lower/program.ts";
import { atom, call, type Go, integer } from "./syntax.ts";

// Go keeps a slice of constant capacity on the stack, unless it outlives its function. So short lists cost no
// allocation if each starts in room that is made by the last function to need it.

const STACK_ITEMS = 16;

/** Room for a short list, whose type in Go is `held`. */
export const roomFor = ({ maxItems }: ListType, held: string): Go =>
  call("make", atom(held), integer(0), integer(Math.min(maxItems, STACK_ITEMS)));

/** Whether no part of a result can be a list of this shape. */
export function staysWithin(result: Type, list: Type): boolean {
  if (result.kind === "record") return result.fields.every(({ type }) => staysWithin(type, list));
  return !("item" in result) || (shapeOf(notNull(result)) !== shapeOf(list) && staysWithin(result.item, list));
}

/** The declaration of the list that a procedure fills and then returns. Its caller passes the room for that, or nil. */
export function filledList({ body }: Procedure): Statement | undefined {
  const last = body.at(-1);
  const variable = last?.kind === "return" && last.value.kind === "variable" ? last.value.variable : undefined;
  const declared = body.find((one) => one.kind === "declare" && one.variable === variable);
  const isFilled = declared?.kind === "declare" && declared.value?.kind === "list" && declared.value.args.length === 0;
  return isFilled && !declared.mutable && !variable?.type.nullable ? declared : undefined;
}
