import { and, compare, integer, isNull, isPlain, not, op, retype, unwrap } from "../compose/build.ts";
import { foldList, itemAt, itemType, someItem } from "../compose/loops.ts";
import type { Expr, Fold, Some, Variable } from "../ir/expr.ts";
import { BOOLEAN, isOrdered, notNull, shapeOf, type Type } from "../ir/type.ts";
import { freeVariables } from "../ir/walk.ts";
import { listOf, routine } from "../routines/build.ts";

// The commonest loops become calls, so that each is written once and a test that holds one stays on its line.

const operandOf = (expr: Expr | undefined, name: string): Expr | undefined =>
  expr?.kind === "op" && expr.op === name ? expr.args[0] : undefined;

function reads(expr: Expr | undefined, variable: Variable): boolean {
  const bare = operandOf(expr, "unwrap") ?? expr;
  return bare?.kind === "variable" && bare.variable === variable;
}

/** Any value of the shape of a list's items, if they are texts or held as integers. */
function anyItem(list: Expr): Type | undefined {
  const type = itemType(list);
  if (type.kind === "text") return { kind: "text", nullable: type.nullable };
  const ends = { min: -Number.MAX_SAFE_INTEGER, max: Number.MAX_SAFE_INTEGER };
  return isOrdered(type) ? { ...type, ...ends, ...{ name: undefined, values: undefined, step: undefined } } : undefined;
}

function search({ list, item, index, test }: Some, type: Type): Expr | undefined {
  const [key, takes] = [shapeOf(type), { list: listOf(type) }];
  if (reads(operandOf(test, "isNull"), item)) {
    const definition = { name: "has null", key, description: "Whether a list holds a null.", takes, gives: BOOLEAN };
    return routine(definition, (all) => someItem(all, isNull))(list);
  }
  const [guard, guarded, more] = test.kind === "and" ? test.args : [];
  const match = !more && reads(operandOf(operandOf(guard, "not"), "isNull"), item) ? guarded : test;
  if (match?.kind !== "compare" || match.op !== "=") return undefined;
  const wanted = reads(match.left, item) ? match.right : reads(match.right, item) ? match.left : undefined;
  if (!wanted || !isPlain(wanted) || shapeOf(wanted.type) !== shapeOf(notNull(type))) return undefined;
  if (freeVariables([wanted]).some((one) => one === item || one === index)) return undefined;
  const definition = {
    name: type.nullable ? "list with nulls contains" : "list contains",
    key,
    description: "Whether a list holds a value.",
    takes: { ...takes, wanted: notNull(type) },
    gives: BOOLEAN,
  };
  const body = (all: Expr, one: Expr): Expr =>
    someItem(all, (each) => and([not(isNull(each)), compare("=", unwrap(each), one)]));
  return routine(definition, body)(list, wanted);
}

function extreme({ list, item, total, initial, step, running }: Fold, type: Type): Expr | undefined {
  if (running || step.kind !== "op" || (step.op !== "least" && step.op !== "greatest")) return undefined;
  const first = operandOf(initial, "unwrap") ?? initial;
  const [source, position] = first.kind === "op" && first.op === "at" ? first.args : [];
  const startsAtFirst =
    list.kind === "variable" && reads(source, list.variable) && position?.kind === "literal" && position.value === 0;
  if (!startsAtFirst || !reads(step.args[0], total) || !reads(step.args[1], item)) return undefined;
  const [name, result] = [step.op, notNull(type)];
  const definition = {
    name: `${name} ${type.nullable ? "present " : ""}item`,
    key: shapeOf(type),
    description: `The ${name} item of a list that is not empty${type.nullable ? " and holds no null" : ""}.`,
    takes: { list: listOf(type) },
  };
  const body = (all: Expr): Expr =>
    foldList(all, result, unwrap(itemAt(all, integer(0))), (best, each) => op(name, result, best, unwrap(each)), name);
  return routine(definition, body)(list);
}

/** The call that does what this one step does, or else the step. */
export function withListRoutines(expr: Expr): Expr {
  if (expr.kind !== "some" && expr.kind !== "fold") return expr;
  const type = anyItem(expr.list);
  const call = type && (expr.kind === "some" ? search(expr, type) : extreme(expr, type));
  return call ? retype(call, expr.type) : expr;
}
