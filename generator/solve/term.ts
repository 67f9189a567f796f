import type { Cuts } from "../cuts.ts";
import { floorDivide } from "../interpret/integers.ts";
import type { Type } from "../ir/type.ts";
import type { Formula } from "./logic.ts";
import type { Place } from "./unknowns.ts";

/** One of several cases. In a list of options, exactly one `when` holds. */
export interface Option<T> {
  readonly when: Formula;
  readonly value: T;
}

/** How an unknown is worked out. Without a definition it is any value of its type until a lemma says more. */
export interface Opaque {
  /** Steps with one name give the same result on the same operands. */
  readonly name?: string;
  readonly operands: readonly Term[];
  /** How many leading operands may stay symbolic in `redo` for the step to be exact. */
  readonly free: number;
  /** The same step on other operands. */
  redo(operands: readonly Term[]): Term;
  /** The values of the last operand, around these constants, on which the step gives what it gives on them. */
  readonly steady?: ((operands: readonly Term[]) => Cuts<bigint>) | undefined;
  /** What always holds of the step near a result that it can give, where that says more than a single case. */
  readonly around?: (self: Term, result: bigint) => Formula;
}

/** An integer that the solver has to find. Texts, booleans and "is null" are integers too. */
export interface Unknown {
  readonly id: number;
  readonly domain: Cuts<bigint>;
  /** It stands for one of these terms. */
  readonly options?: readonly Option<Term>[];
  /** What always holds of it, such as the bounds of a quotient. */
  readonly definition?: () => Formula;
  readonly opaque?: Opaque;
  /** It is part of an input: the value at `path`, or whether that is null. */
  readonly input?: Place & { readonly type: Type; readonly nullFlag: boolean };
  /** The value to stay near, and the step between round values. */
  readonly liking?: { readonly near: bigint; readonly step: bigint };
}

/** Unknowns in order of id, each with a factor that is not 0. */
export type Sum = readonly (readonly [Unknown, bigint])[];

export interface Term {
  readonly sum: Sum;
  readonly constant: bigint;
}

const NO_SUM: Sum = [];

export const constant = (value: bigint | number): Term => ({ sum: NO_SUM, constant: BigInt(value) });
export const termOf = (unknown: Unknown): Term => ({ sum: [[unknown, 1n]], constant: 0n });
export const isConstant = (term: Term): boolean => term.sum.length === 0;
export const ZERO = constant(0);
export const ONE = constant(1);

/** The unknown that a term is, if it is no more than that. */
export function soleUnknown({ sum, constant }: Term): Unknown | undefined {
  return sum.length === 1 && constant === 0n && sum[0]?.[1] === 1n ? sum[0][0] : undefined;
}

/** a + factor * b */
export function addSums(a: Sum, b: Sum, factor: bigint): Sum {
  if (b.length === 0 || factor === 0n) return a;
  const result: (readonly [Unknown, bigint])[] = [];
  let i = 0;
  for (const entry of b) {
    for (let next = a[i]; next && next[0].id < entry[0].id; next = a[++i]) result.push(next);
    const same = a[i]?.[0] === entry[0] ? (a[i++]?.[1] as bigint) : 0n;
    const total = same + factor * entry[1];
    if (total !== 0n) result.push([entry[0], total]);
  }
  return i < a.length ? result.concat(a.slice(i)) : result;
}

export function plus(a: Term, b: Term, factor = 1n): Term {
  return { sum: addSums(a.sum, b.sum, factor), constant: a.constant + factor * b.constant };
}

export const minus = (a: Term, b: Term): Term => plus(a, b, -1n);
export const times = (term: Term, factor: bigint): Term => plus(ZERO, term, factor);

export function sumKey(sum: Sum): string {
  let key = "";
  for (const entry of sum) key += entry[1] === 1n ? `${entry[0].id}+` : `${entry[1]}*${entry[0].id}+`;
  return key;
}

export const termKey = (term: Term): string => sumKey(term.sum) + term.constant;
export const lowest = (set: Cuts<bigint>): bigint => set[0] as bigint;
export const highest = (set: Cuts<bigint>): bigint => (set[set.length - 1] as bigint) - 1n;

/** A set that holds every value of the term. */
export function domainOf(term: Term): Cuts<bigint> {
  const sole = soleUnknown(term);
  if (sole) return sole.domain;
  let low = term.constant;
  let high = term.constant;
  for (const entry of term.sum) {
    const { domain } = entry[0];
    const factor = entry[1];
    low += factor * (factor > 0n ? lowest(domain) : highest(domain));
    high += factor * (factor > 0n ? highest(domain) : lowest(domain));
  }
  return [low, high + 1n];
}

export const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

export const ceilDivide = (a: bigint, b: bigint): bigint => -floorDivide(-a, b);

/** The greatest common divisor of the factors. */
export function commonFactor(sum: Sum): bigint {
  let common = 0n;
  for (const entry of sum) {
    for (let other = magnitude(entry[1]); other !== 0n; ) {
      const rest = common % other;
      common = other;
      other = rest;
    }
  }
  return common;
}

export const divideSum = (sum: Sum, by: bigint): Sum =>
  by === 1n ? sum : sum.map((entry) => [entry[0], entry[1] / by] as const);

/** The integers x for which factor * x + offset is in a set. Stretches of it may be empty. */
export function solutions(factor: bigint, offset: bigint, set: Cuts<bigint>): Cuts<bigint> {
  if (factor < 0n) return solutions(-factor, -offset, set.map((cut) => 1n - cut).reverse());
  if (factor === 1n) return offset === 0n ? set : set.map((cut) => cut - offset);
  return set.map((cut) => ceilDivide(cut - offset, factor));
}
