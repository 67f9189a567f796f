import { callFunc } from "../interpret/evaluate.ts";
import type { Func } from "../ir/policy.ts";
import { BOOLEAN, isScalar, notNull, type Type, type Value } from "../ir/type.ts";
import { FALSE } from "./logic.ts";
import type { Operators } from "./operators.ts";
import type { Sym, Symbols } from "./symbols.ts";
import { isConstant, type Term, ZERO } from "./term.ts";

const isPlain = (type: Type): boolean => isScalar(type) && !type.nullable;

/**
 * A routine's value. Nothing is known of it but its type, and that equal arguments give equal values. One from plain
 * scalars to a scalar is also run on each candidate input, so that the search can learn what it really gives.
 */
export function callRoutine(symbols: Symbols, operators: Operators, func: Func, args: readonly Sym[]): Sym {
  const { params, result, routine } = func;
  if (!isScalar(result) || !params.every(({ type }) => isPlain(type) && type.kind !== "boolean"))
    return symbols.unknown(result, `${routine}(${args.map((arg) => symbols.keyOf(arg))})`);
  const run = (terms: readonly Term[]): Value =>
    callFunc(
      func,
      terms.map(({ constant }, at) =>
        params[at]?.type.kind === "text" ? (symbols.texts[Number(constant)] ?? "") : Number(constant),
      ),
    );
  const step = (name: string, type: Type, pick: (value: Value) => Value): Term => {
    const redo = (operands: readonly Term[]): Term => {
      if (!operands.every(isConstant)) return operators.opaque(name, type, { operands, free: 0, redo });
      const value = pick(run(operands));
      return value === null ? ZERO : symbols.termOf(symbols.constant(value, type));
    };
    return redo(args.map((arg) => symbols.termOf(arg)));
  };
  const isNull = result.nullable ? symbols.isOne(step(`null ${routine}`, BOOLEAN, (value) => value === null)) : FALSE;
  const term = step(`value ${routine}`, notNull(result), (value) => value);
  return result.kind === "boolean"
    ? { kind: "flag", isNull, holds: symbols.isOne(term) }
    : { kind: "scalar", isNull, term };
}
