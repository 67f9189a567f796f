import { isDeepStrictEqual } from "node:util";
import { rank } from "../cuts.ts";
import { encodeFields } from "../interpret/codec.ts";
import { decide } from "../interpret/decide.ts";
import type { Answer } from "../interpret/fixture.ts";
import { callRemembering } from "../interpret/long-chains.ts";
import type { Decision, Func, Table } from "../ir/policy.ts";
import type { Field, Json, Value } from "../ir/type.ts";
import { metered } from "../prove/roots.ts";
import type { Budget } from "../solve/budget.ts";
import type { Encoded } from "../solve/encode.ts";
import type { Placed } from "../solve/grid.ts";
import { same } from "../solve/lists.ts";
import { type Formula, TRUE } from "../solve/logic.ts";
import type { Model } from "../solve/model.ts";
import type { Solver } from "../solve/solver.ts";
import type { Sym } from "../solve/symbols.ts";
import type { Fingerprints } from "./fingerprint.ts";
import { asFields } from "./inputs.ts";
import type { Subjects } from "./subjects.ts";

/** One version's answer to an example for two, which has the inputs of both and so may hold any key. */
export const askVersion = (decision: Decision, example: unknown, budget: Budget): Answer | undefined =>
  metered(budget, {}, (hooks) => decide({ ...decision, onlyKeys: undefined }, example, hooks, callRemembering));

/** An input on which the interpreter gave two different answers. */
export interface Change {
  readonly example: Json;
  readonly before: Json;
  readonly after: Json;
}

/** Both versions on the same unknown inputs. */
export interface Symbolic {
  readonly versions: readonly [Encoded, Encoded];
  readonly differs: Formula;
  /** Follows from `differs`, and leads a search straight to the rows that were edited. */
  readonly focus: Formula;
  read(model: Model): Value[];
}

const ENCODING_STEPS = 40_000_000;

/** The positions in `a` of a longest run of rows that stand in the same order in `b`. */
function keptInOrder(a: readonly number[], b: readonly number[]): Set<number> {
  const places = new Map(b.map((id, at) => [id, at]));
  const tails: number[] = [];
  const ends: number[] = [];
  const previous: (number | undefined)[] = [];
  a.forEach((id, at) => {
    const place = places.get(id);
    if (place === undefined) return;
    const length = rank(tails, place - 1);
    [tails[length], ends[length], previous[at]] = [place, at, ends[length - 1]];
  });
  const kept = new Set<number>();
  for (let at = ends.at(-1); at !== undefined; at = previous[at]) kept.add(at);
  return kept;
}

/** One decision in the old and the new policy. */
export class Pair {
  readonly decisions: readonly [Decision, Decision];
  /** The inputs of either, with the values that both take. */
  readonly inputs: readonly Field[];
  readonly solver: Solver;
  readonly prints: Fingerprints;
  readonly subjects: Subjects;
  private encoded: Symbolic | null | undefined;

  constructor(
    decisions: readonly [Decision, Decision],
    inputs: readonly Field[],
    { solver, prints, subjects }: Pick<Pair, "solver" | "prints" | "subjects">,
  ) {
    this.decisions = decisions;
    this.inputs = inputs;
    this.solver = solver;
    this.prints = prints;
    this.subjects = subjects;
  }

  /** Asks the interpreter. It cannot tell if a version refuses the input, or takes too long over it. */
  compareAt(args: readonly Value[]): Change | "same" | "unknown" {
    const example = encodeFields(this.inputs, args);
    const [before, after] = this.decisions.map((decision) => askVersion(decision, example, this.solver.budget));
    if (!before || !after || "error" in before || "error" in after) return "unknown";
    return isDeepStrictEqual(before.value, after.value)
      ? "same"
      : { example, before: before.value, after: after.value };
  }

  changeAt(args: readonly Value[]): Change | undefined {
    const outcome = this.compareAt(args);
    return typeof outcome === "object" ? outcome : undefined;
  }

  /** Undefined if the decision is too large to encode. */
  symbolic(): Symbolic | undefined {
    if (this.encoded === undefined)
      this.encoded = this.solver.budget.attempt(ENCODING_STEPS, () => this.encode()) ?? null;
    return this.encoded ?? undefined;
  }

  private encode(): Symbolic {
    const { symbols, encoder } = this.solver;
    const args = this.inputs.map(({ name, type }) => symbols.input(type, name));
    const version = ({ func, inputs }: Decision): Encoded => encoder.call(func, asFields(args, this.inputs, inputs));
    const [old, now] = this.decisions;
    const versions = [version(old), version(now)] as const;
    return {
      versions,
      differs: same(symbols, versions[0].value, versions[1].value, [old.func.result, now.func.result]).not,
      focus: this.focus(versions),
      read: (model) => this.inputs.map(({ type }, at) => model.read(args[at] as Sym, type)),
    };
  }

  /** Where only rows were edited, the answer can change only if one of those rows matches. */
  private focus(versions: readonly Encoded[]): Formula {
    const { prints } = this;
    const { logic } = this.solver;
    const [old, now] = this.decisions;
    if (prints.outline(old.func).id !== prints.outline(now.func).id) return TRUE;
    const edited = new Map<number, Set<number>>();
    const mark = (func: Func, kept: (id: number, at: number) => boolean): void => {
      const rows = edited.get(prints.func(func)) ?? new Set<number>();
      for (const [at, id] of prints.rows(func, func.body as Table).entries()) if (!kept(id, at)) rows.add(at);
      edited.set(prints.func(func), rows);
    };
    const seen = new Set<string>();
    const compare = (a: Func, b: Func): void => {
      const key = `${prints.func(a)} ${prints.func(b)}`;
      if (prints.func(a) === prints.func(b) || seen.has(key)) return;
      seen.add(key);
      for (const [at, callee] of prints.outline(a).callees.entries())
        compare(callee, prints.outline(b).callees[at] as Func);
      if (a.body.kind !== "table" || b.body.kind !== "table") return;
      const [oldRows, newRows] = [prints.rows(a, a.body), prints.rows(b, b.body)];
      const places = new Map(newRows.map((id, at) => [id, at]));
      const anyOrder = a.body.hit === "UNIQUE" || a.body.hit === "ANY";
      const inOrder = anyOrder ? undefined : keptInOrder(oldRows, newRows);
      const kept = (id: number, at: number): boolean => inOrder?.has(at) ?? places.has(id);
      const keptPlaces = new Set(oldRows.filter(kept).map((id) => places.get(id)));
      mark(a, kept);
      mark(b, (_, at) => keptPlaces.has(at));
    };
    compare(old.func, now.func);
    const matches = versions.flatMap(({ sites }) =>
      [...sites.keys()].flatMap((site) =>
        Array.from(edited.get(prints.func(site.func)) ?? [], (at) => site.match(site.grid.rows[at] as Placed)),
      ),
    );
    return logic.any(matches);
  }
}
