import { has } from "../cuts.ts";
import { meetsConstraints } from "../interpret/constraints.ts";
import { tenTo } from "../interpret/integers.ts";
import { aims } from "./aim.ts";
import { type Formula, type Logic, TRUE } from "./logic.ts";
import type { Model } from "./model.ts";
import type { Solution } from "./search.ts";
import type { Symbols } from "./symbols.ts";
import { constant, isConstant, magnitude, soleUnknown, type Term, termOf, type Unknown } from "./term.ts";
import { ANY_TEXT } from "./unknowns.ts";

const MAX_WORDS = 12;
const YEARS_AROUND = 130;
const TRIAL_STEPS = 20;
const DOUBLE_DIGITS = 15;

/** The opaque steps whose result the search assumed, and which really give something else. */
export function misjudged({ values }: Solution, model: Model): Unknown[] {
  return [...values]
    .filter(([unknown, value]) => unknown.opaque && model.valueOf(unknown) !== value)
    .map(([unknown]) => unknown);
}

/** A fact about an opaque step: on the operands of this model, it gives what it really gives. */
export function lemma(logic: Logic, unknown: Unknown, model: Pick<Model, "term" | "valueOf">): Formula {
  if (!unknown.opaque) return TRUE;
  const { operands, free, redo, steady, around } = unknown.opaque;
  const pinned = operands.map((operand, at) => (at < free ? operand : constant(model.term(operand))));
  const there = logic.all(
    operands.map((operand, at) =>
      steady && at === operands.length - 1
        ? logic.within(operand, steady(pinned))
        : logic.equal(operand, pinned[at] as Term),
    ),
  );
  const real = redo(pinned);
  // Its type holds only where the step is reached, so operands that give more than the type allows prove nothing.
  const unreached = logic.within(real, unknown.domain).not;
  const here = logic.any([logic.all([there, logic.equal(termOf(unknown), real)]), there.not, unreached]);
  return logic.all([here, around?.(termOf(unknown), model.valueOf(unknown)) ?? TRUE]);
}

/**
 * The same for each step on a text that the search took to be one that the policy mentions. If another step makes that
 * text, no input need ever give it.
 */
export function lemmasOnTexts({ logic, texts }: Symbols, { values }: Solution): Formula[] {
  return [...values].flatMap(([unknown, value]) => {
    const [operand, other] = unknown.opaque?.operands ?? [];
    const text = operand && !other ? soleUnknown(operand) : undefined;
    const code = text?.opaque && text.domain === ANY_TEXT ? values.get(text) : undefined;
    return code !== undefined && code < texts.length
      ? lemma(logic, unknown, { term: () => code, valueOf: () => value })
      : [];
  });
}

/** That like steps give one result on equal operands, for those to which the search gave different results. */
export function congruences(logic: Logic, { values }: Solution): Formula[] {
  const steps = [...values.keys()].filter(({ opaque }) => opaque?.name);
  logic.budget.spend(steps.length ** 2);
  return steps.flatMap((a, at) =>
    steps
      .slice(0, at)
      .filter((b) => a.opaque?.name === b.opaque?.name && values.get(a) !== values.get(b))
      .map((b) => {
        const alike = a.opaque?.operands.map((operand, place) =>
          logic.equal(operand, b.opaque?.operands[place] as Term),
        );
        return logic.any([logic.all(alike ?? []).not, logic.equal(termOf(a), termOf(b))]);
      }),
  );
}

/** The inputs that some opaque steps work on, and the constants that they use. */
function sources(steps: readonly Unknown[]): { inputs: Set<Unknown>; constants: bigint[] } {
  const seen = new Set(steps);
  const constants: bigint[] = [];
  for (const { opaque, options } of seen) {
    for (const term of opaque?.operands ?? options?.map(({ value }) => value) ?? []) {
      if (isConstant(term)) constants.push(term.constant);
      for (const entry of term.sum) seen.add(entry[0]);
    }
  }
  return { inputs: new Set([...seen].filter(({ input }) => input)), constants };
}

function textGuesses(symbols: Symbols, current: string, hints: readonly bigint[]): bigint[] {
  const mentioned = [...hints.map((code) => symbols.texts[Number(code)]), ...symbols.texts.slice(0, 4 * MAX_WORDS)];
  const words = [...new Set(mentioned.filter((text) => text !== undefined))].slice(0, 4 * MAX_WORDS);
  const lengths = hints
    .filter((hint) => hint > 0n && hint < 1000n)
    .slice(0, MAX_WORDS)
    .map(Number);
  const guesses = [
    ...symbols.samples,
    ...words.flatMap((word) => [word, `${word}x`, `x${word}`, word + current, current + word]),
    ...lengths.flatMap((length) => [
      current.padEnd(length, "x"),
      current.padStart(length, "x"),
      current.slice(0, length),
    ]),
    "~",
  ];
  return guesses.map((text) => symbols.text(text).constant);
}

function guessesFor(symbols: Symbols, unknown: Unknown, current: bigint, hints: readonly bigint[]): bigint[] {
  const type = unknown.input?.type;
  if (type?.kind === "text") {
    const guesses = textGuesses(symbols, symbols.texts[Number(current)] ?? "", hints);
    return guesses.filter((code) => meetsConstraints(type, symbols.texts[Number(code)] ?? ""));
  }
  if (type?.kind !== "temporal" || (type.unit !== "date" && type.unit !== "instant")) return [];
  const day = type.unit === "date" ? 1n : 86_400_000n;
  const days = Array.from({ length: 366 }, (_, at) => at + 1);
  const years = Array.from({ length: 2 * YEARS_AROUND }, (_, at) => Math.round((at - YEARS_AROUND) * 365.2425));
  return [...days, ...years].map((offset) => current + BigInt(offset) * day);
}

/** Gives each wide input a round value that still meets the goal, as the search may pick one with hundreds of digits. */
export function rounder({ logic, wideInputs }: Symbols, goal: Formula, { limits }: Solution, start: Model): Model {
  let model = start;
  for (const [unknown, scale] of wideInputs) {
    const [value, one] = [model.valueOf(unknown), tenTo(scale)];
    const digits = magnitude(value).toString().length;
    const cut = Array.from({ length: Math.min(digits, DOUBLE_DIGITS) }, (_, kept) => tenTo(digits - kept - 1)).flatMap(
      (place) => [(value / place) * place, (value / place + (value < 0n ? -1n : 1n)) * place],
    );
    const isPlain = value % one === 0n && magnitude(value) < 1000n * one;
    for (const guess of isPlain ? [] : [one, 100n * one, ...cut]) {
      logic.budget.spend(TRIAL_STEPS + limits.length);
      const trial = model.with(unknown, guess);
      if (!has(unknown.domain, guess) || !trial.holds(goal)) continue;
      model = trial;
      break;
    }
  }
  return model;
}

/** Changes the inputs under misjudged steps, one at a time, to meet as much of the solution as it can. */
export function repair(symbols: Symbols, solution: Solution, start: Model): Model {
  const wrong = misjudged(solution, start);
  const { inputs, constants } = sources([...solution.values.keys()].filter(({ opaque }) => opaque));
  const hints = [...constants, ...wrong.map((unknown) => solution.values.get(unknown) as bigint)];
  const unmodelled = wrong.filter(({ definition }) => !definition);
  const misses = (model: Model): number => solution.limits.filter(({ sum, left }) => !has(left, model.sum(sum))).length;
  let best = start;
  let fewest = misses(start);
  for (let improved = true; improved && fewest > 0; ) {
    improved = false;
    for (const input of inputs) {
      const from = best;
      const aimed = aims(from, input, unmodelled, solution.values);
      for (const guess of [...guessesFor(symbols, input, from.valueOf(input), hints), ...aimed]) {
        if (!has(input.domain, guess)) continue;
        symbols.logic.budget.spend(TRIAL_STEPS + solution.limits.length);
        const trial = from.with(input, guess);
        const missed = misses(trial);
        if (missed === 0) return trial;
        if (missed < fewest) [best, fewest, improved] = [trial, missed, true];
      }
    }
  }
  return best;
}
