import { hintsFor } from "../fuzz/inputs.ts";
import { type Hints, Random, randomValue } from "../fuzz/values.ts";
import { encodeFields } from "../interpret/codec.ts";
import type { Field, Json, Type, Value } from "../ir/type.ts";
import { isOrdered, recordType } from "../ir/type.ts";
import { plainValue } from "../solve/plain.ts";
import type { Explorer } from "./explorer.ts";
import { accepted, type Root, reachable, type Trial } from "./roots.ts";
import { TableProver } from "./table.ts";

// Inputs that people wrote, or that fire a row, get past tests that random ones never do, such as a valid address.

const SEED = 1;
const MAX_ROWS = 200;
const MOST_CHANGES = 3;

/** An input for each row of the tables that a root uses, or for rows spread evenly over them. */
function rowTrials({ func }: Root, explorer: Explorer): Trial[] {
  const used = reachable(func);
  const rows = explorer.policy.tables
    .filter((table) => used.has(table))
    .map((table) => new TableProver(table, explorer))
    .flatMap((prover) => prover.grid.rows.map((placed) => ({ prover, placed })));
  const stride = Math.ceil(rows.length / MAX_ROWS);
  return rows
    .filter(({ placed }, at) => at % stride === 0 && !placed.row.unreachable)
    .flatMap(({ prover, placed }) => explorer.firings.get(placed.row) ?? prover.plainFiring(placed) ?? []);
}

/** The policy's examples and its rows' inputs, as inputs of `root`. What one lacks comes from an example, or is plain. */
export function startsFor(root: Root, explorer: Explorer): Value[][] {
  const { inputs } = root;
  const examples = explorer.policy.examples.map(({ decision, args }): Trial => ({ root: decision, args }));
  const given = (trial: Trial): object => encodeFields(trial.root.inputs, trial.args) as object;
  const plain = given({ root, args: inputs.map(({ type }) => plainValue(type)) });
  const filled = {
    ...plain,
    ...Object.fromEntries(examples.toReversed().flatMap((one) => Object.entries(given(one)))),
  };
  const starts = [...examples, ...rowTrials(root, explorer)].flatMap((trial) => {
    const own = new Set(trial.root.inputs.map(({ name }) => name));
    const others = Object.entries(filled).filter(([name]) => !own.has(name));
    const args = accepted(inputs, { ...Object.fromEntries(others), ...given(trial) } as Json);
    return args && inputs.some(({ name }) => own.has(name)) ? [args] : [];
  });
  return [...new Map(starts.map((args) => [JSON.stringify(encodeFields(inputs, args)), args])).values()];
}

/** `value` with one part moved a little, taken from `other`, or made anew. */
function changed(type: Type, value: Value, other: Value, random: Random, hints: Hints): Value {
  const fresh = (of: Type = type): Value => randomValue(of, random, hints);
  if (type.kind === "record" && value !== null && type.fields.length > 0 && !(type.nullable && random.chance(0.1))) {
    const at = random.int(0, type.fields.length - 1);
    const [mine, theirs] = [value, other ?? value] as [Value[], Value[]];
    return mine.with(at, changed((type.fields[at] as Field).type, mine[at] ?? null, theirs[at] ?? null, random, hints));
  }
  if (random.chance(0.25)) return other;
  if (value === null || random.chance(0.4)) return fresh();
  if (isOrdered(type)) return (value as number) + random.pick([-1, 1]) * 10 ** random.int(0, random.pick([0, 3, 9]));
  if (type.kind === "text" && !type.values) {
    const letters = [...(value as string)];
    const piece = random.pick([fresh({ ...type, nullable: false }) as string, `${random.int(0, 9)}`, ""]);
    return letters
      .toSpliced(random.pick([0, letters.length, random.int(0, letters.length)]), random.int(0, 1), piece)
      .join("");
  }
  if (type.kind !== "list") return fresh();
  const list = value as readonly Value[];
  const at = random.int(0, list.length);
  const item = list[at];
  if (item === undefined) return [...list, random.pick([...list, fresh(type.item)])];
  return random.chance(0.4)
    ? list.toSpliced(at, 1)
    : list.with(at, changed(type.item, item, random.pick(list), random, hints));
}

/** About `count` valid inputs that each differ from one of `starts` in a few places. */
export function* neighbours({ func, inputs }: Root, starts: readonly Value[][], count: number): Generator<Value[]> {
  const hints = hintsFor(func);
  const random = new Random(SEED);
  const whole = recordType(inputs);
  for (let made = 0; made < count && starts.length > 0; made++) {
    let args = starts[made % starts.length] as Value[];
    for (let left = random.int(1, MOST_CHANGES); left > 0; left--) {
      const moved = changed(whole, args, random.pick(starts), random, hints) as Value[];
      args = accepted(inputs, encodeFields(inputs, moved)) ?? args;
    }
    yield args;
  }
}
