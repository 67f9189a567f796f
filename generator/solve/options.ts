import { type Cuts, rank, stretches } from "../cuts.ts";
import { isConstant, type Option, type Term } from "./term.ts";

/** The positions of the constant options in order of their values, and those of the others. */
interface Sorted {
  readonly values: readonly bigint[];
  readonly constants: readonly number[];
  readonly others: readonly number[];
}

const sorted = new WeakMap<readonly Option<Term>[], Sorted>();

function sort(options: readonly Option<Term>[]): Sorted {
  const termAt = (at: number): Term => (options[at] as Option<Term>).value;
  const all = options.map((_, at) => at);
  const constants = all
    .filter((at) => isConstant(termAt(at)))
    .sort((a, b) => Number(termAt(a).constant - termAt(b).constant));
  return {
    values: constants.map((at) => termAt(at).constant),
    constants,
    others: all.filter((at) => !isConstant(termAt(at))),
  };
}

/** The options that may be in a set, without a look at each: a large table's answer has one per row. */
export function optionsWithin(options: readonly Option<Term>[], set: Cuts<bigint>): Option<Term>[] {
  const index = sorted.get(options) ?? sort(options);
  sorted.set(options, index);
  const { values, constants, others } = index;
  return stretches(set)
    .flatMap(([from, to]) => constants.slice(rank(values, from - 1n), rank(values, to - 1n)))
    .concat(others)
    .sort((a, b) => a - b)
    .map((at) => options[at] as Option<Term>);
}
