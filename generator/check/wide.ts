import { integer, literal, op, retype } from "../compose/build.ts";
import { wideStep } from "../interpret/wide.ts";
import type { Expr, Literal } from "../ir/expr.ts";
import { ANY_WIDE, type NumberType, type OrderedType, orNull, type Type, type WideType } from "../ir/type.ts";
import { type WideOp, wideParts } from "../ir/wide.ts";
import { ends, fitting, scaleOf, wideOver } from "./reach.ts";

// Between scaled integers and wide numbers, on non-null operands.

/** A constant, as a scaled integer if one can hold it. */
export function constantNumber(value: bigint): Literal {
  const scale = Math.max(0, -wideParts(value).exponent);
  const count = value / wideStep(scale);
  const type = fitting([count], scale);
  return type ? literal(type.min, type) : literal(value, wideOver([count], scale));
}

/** The wide type with the same values as a number's or a temporal's. */
export function wideTypeOf(type: Type): WideType {
  if (type.kind === "wide") return type;
  const scale = scaleOf(type);
  const { min, max } = type as OrderedType;
  return { ...ANY_WIDE, scale, min: min / 10 ** scale, max: max / 10 ** scale };
}

/** Any number, or a temporal's count, as a wide one. */
export function widen(a: Expr): Expr {
  if (a.type.kind === "wide") return a;
  const type = wideTypeOf(a.type);
  const { scale } = type;
  const [source, places] = a.kind === "op" && a.op === "narrow" ? a.args : [];
  const wasExact =
    source && (places as Literal).value === scale && scaleOf(source.type) <= scale && exactly(source.type as WideType);
  return wasExact ? retype(source, type) : op("widen", type, a, integer(scale));
}

const exactly = (type: WideType): NumberType | undefined => fitting(ends(type), type.scale);

/** A wide number as a count of `type`'s last place: see the primitive. */
export const narrowTo = (a: Expr, type: NumberType): Expr => op("narrow", type, a, integer(type.scale));

/** The same number as a scaled integer, if its type shows that one can hold it. */
export function settled(a: Expr): Expr {
  if (a.type.kind !== "wide") return a;
  if (a.kind === "literal") return constantNumber(a.value as bigint);
  const type = exactly(a.type);
  return type ? narrowTo(a, type) : a;
}

/** A step on wide operands. */
export const applyWidely = (name: WideOp, type: WideType, ...args: readonly Expr[]): Expr =>
  settled(op(name, type, ...args));

/** The scaled operands of a wide step with this name, if it has no others. */
export function scaledOperands(a: Expr, name: WideOp): [Expr, Expr] | undefined {
  if (a.kind !== "op" || a.op !== name) return undefined;
  const scaled = a.args.map((arg) => (arg.kind === "op" && arg.op === "widen" ? (arg.args[0] as Expr) : settled(arg)));
  return scaled.some(({ type }) => type.kind === "wide") ? undefined : (scaled as [Expr, Expr]);
}

/** The number that non-null text spells as a plain decimal, or else null. */
export const parseNumber = (text: Expr): Expr => op("wideParse", orNull(ANY_WIDE), text);
