import { hintsAround } from "../fuzz/inputs.ts";
import type { Decision, Func, Policy } from "../ir/policy.ts";
import { shapeOf } from "../ir/type.ts";
import { isFunction, ownFunc, reachable } from "../prove/roots.ts";
import { sampleInputs } from "../prove/sample.ts";
import { type Formula, TRUE } from "../solve/logic.ts";
import { Solver } from "../solve/solver.ts";
import { domainKey } from "../solve/unknowns.ts";
import { type Regions, solvedRegions } from "./cubes.ts";
import { Fingerprints } from "./fingerprint.ts";
import { byName, commonFields } from "./inputs.ts";
import { Pair } from "./pair.ts";
import { Subjects } from "./subjects.ts";
import { tableRegions } from "./tables.ts";

export interface DecisionDiff extends Regions {
  readonly name: string;
  /** The decisions and functions that it uses in which a change starts. */
  readonly through: readonly string[];
}

const UNDECIDED: Regions = { regions: [], rest: "undecided" };
const TABLE_STEPS = 200_000_000;
/** Once the solver has taken `total` steps over all decisions, each further one gets only a brief look. */
const STEPS = { each: 50_000_000, total: 40_000_000, brief: 100_000 };
const SAMPLE_STEPS = 10_000_000;
const SAMPLES = { each: 1000, brief: 20 };

const signatureOf = ({ params, result }: Func): string =>
  JSON.stringify([params.map(({ name, type }) => [name, domainKey(type)]), shapeOf(result)]);

/** Names functions for the solver. One that is compiled for narrower values must not stand in for another. */
class Identities {
  private readonly prints: Fingerprints;
  private readonly names = new WeakMap<Func, number>();
  private readonly aliases = new Map<number, number>();

  constructor(prints: Fingerprints) {
    this.prints = prints;
  }

  readonly of = (func: Func): number => {
    const name = this.names.get(func) ?? this.prints.id(`${this.prints.func(func)}${signatureOf(func)}`);
    this.names.set(func, name);
    return this.aliases.get(name) ?? name;
  };

  /** Lets a decision that is proven to give the old answers count as the old one in those that use it. */
  unite(pair: Pair): void {
    const [old, now] = pair.decisions;
    if (ownFunc(old) === old.func && ownFunc(now) === now.func) {
      if (signatureOf(old.func) === signatureOf(now.func)) this.aliases.set(this.of(now.func), this.of(old.func));
    } else if (shapeOf(old.func.result) === shapeOf(now.func.result)) {
      // Its body is the same only on what the decisions that it uses give, so only its value can be replaced.
      const versions = pair.symbolic()?.versions;
      if (versions) pair.solver.encoder.equate(versions[1].value, versions[0].value);
    }
  }
}

/** `causes` are decisions of which one has to change for this one to. */
function solved(pair: Pair, most: number, causes: readonly (Pair | undefined)[]): Regions {
  const { logic } = pair.solver;
  const symbolic = pair.symbolic();
  if (!symbolic) return UNDECIDED;
  const changes = causes.map((cause): Formula => {
    const upstream = cause?.symbolic();
    return upstream ? logic.all([upstream.focus, upstream.differs]) : TRUE;
  });
  const [old, now] = symbolic.versions;
  const focus = logic.all([symbolic.focus, logic.any(changes)]);
  return solvedRegions(pair, symbolic, { ...symbolic, focus, within: TRUE, values: [old.value, now.value] }, most);
}

function sampled(pair: Pair, count: number): Regions {
  for (const { func } of pair.decisions) {
    for (const args of sampleInputs({ func, inputs: pair.inputs }, count, hintsAround(func))) {
      const change = pair.changeAt(args);
      if (change) return { regions: [{ where: [], all: false, sameAnswers: false, ...change }], rest: "undecided" };
    }
  }
  return UNDECIDED;
}

/**
 * The decisions of both policies whose answers are not proven the same, with at most `most` regions each.
 * Each comes after those that it uses.
 */
export function* decisionDiffs(
  before: Policy,
  after: Policy,
  most: number,
  progress?: (doing: string) => void,
  prints = new Fingerprints(),
): Generator<DecisionDiff> {
  const identities = new Identities(prints);
  const solver = new Solver(identities.of);
  const subjects = new Subjects();
  solver.encoder.onValue = subjects.note;
  const { budget } = solver;
  let spent = 0;
  const regionsOf = (pair: Pair, causes: readonly (Pair | undefined)[]): Regions => {
    const boxed = budget.attempt(TABLE_STEPS, () => tableRegions(pair, most));
    const [effort, left] = [spent < STEPS.total ? "each" : "brief", budget.left] as const;
    const found = boxed ?? budget.attempt(STEPS[effort], () => solved(pair, most, causes)) ?? UNDECIDED;
    spent += left - budget.left;
    return found.regions.length === 0 && found.rest === "undecided"
      ? (budget.attempt(SAMPLE_STEPS, () => sampled(pair, SAMPLES[effort])) ?? UNDECIDED)
      : found;
  };

  const all = byName(before.decisions, after.decisions);
  const sameNames = all.every(([, old, now]) => old && now);
  const edited = all
    .flatMap(([name, old, now]) =>
      old && now && prints.func(old.func) !== prints.func(now.func)
        ? [{ name, old, now, uses: reachable(now.func) }]
        : [],
    )
    .sort((a, b) => a.uses.size - b.uses.size);
  const starts: Decision[] = [];
  const rewritten: { body: Func; pair: Pair | undefined }[] = [];
  for (const { name, old, now, uses } of edited) {
    progress?.(`comparing ${name}`);
    const inputs = commonFields(old.inputs, now.inputs);
    const pair = inputs && new Pair([old, now], inputs, { solver, prints, subjects });
    const [was, is] = [ownFunc(old), ownFunc(now)];
    const untouched = prints.func(was) === prints.func(is);
    const causes =
      untouched && sameNames ? rewritten.filter(({ body }) => uses.has(body)).map((cause) => cause.pair) : [undefined];
    const found = pair ? regionsOf(pair, causes) : UNDECIDED;
    if (found.rest === "unchanged" && found.regions.length === 0) {
      if (pair) identities.unite(pair);
      continue;
    }
    if (!untouched && !isFunction(after, now)) rewritten.push({ body: is, pair });
    const through = starts.filter((start) => uses.has(ownFunc(start))).map((start) => start.name);
    if (through.length === 0) starts.push(now);
    yield {
      name,
      through,
      regions: found.regions.slice(0, most),
      rest: found.regions.length > most ? "more" : found.rest,
    };
  }
}
