import { expect, test } from "vitest";
import { decisionDiffs } from "../../generator/diff/decisions.ts";
import { diffPolicies, hasChanged } from "../../generator/diff/diff.ts";
import { synthesizeFixtures } from "../../generator/fixtures/fixtures.ts";
import { encodeFields } from "../../generator/interpret/codec.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { callFunc } from "../../generator/interpret/evaluate.ts";
import { publicPolicy } from "../../generator/ir/public.ts";
import { parseSources } from "../../generator/load/policy.ts";
import { compiled } from "../../generator/mutate/judge.ts";
import { placesOf } from "../../generator/mutate/mutants.ts";
import { ambiguities, tableProofs } from "../../generator/prove/prove.ts";
import { sampleInputs } from "../../generator/prove/sample.ts";
import { same } from "../../generator/solve/lists.ts";
import { Solver } from "../../generator/solve/solver.ts";
import { randomPolicy } from "../agreement/random-policy.ts";
import { seeds } from "./small-tables.ts";

const SAMPLES = 12;

// These policies use every operator, list function and kind of text, most of which the solver only approximates.
test("on any policy, the solver never rules out what the interpreter does", () => {
  let wrongAnswersRefuted = 0;
  for (const seed of seeds(12)) {
    const { policy } = randomPolicy(seed);
    const dead = new Map(tableProofs(policy).map(({ table, deadRows }) => [table, deadRows]));
    const onTable = (table, _, fired) => {
      for (const { name } of fired) expect(dead.get(table), `seed ${seed}: ${table.name}`).not.toContain(name);
    };
    for (const decision of policy.decisions) {
      const { func, inputs, name } = decision;
      const solver = new Solver();
      const { symbols, logic } = solver;
      const opened = solver.open(func, inputs);
      const is = (sym, value, type) => same(symbols, sym, symbols.constant(value, type), [type, type]);
      for (const args of sampleInputs(decision, SAMPLES)) {
        const answer = is(opened.value, callFunc(func, args, { onTable }), func.result);
        const given = inputs.map(({ type }, at) => is(opened.args[at], args[at], type));
        // `find` also brings in its lemmas, as no candidate is accepted.
        const verdict = solver.find(
          () => logic.all([...given, answer]),
          () => undefined,
          20_000,
        );
        expect(verdict, `seed ${seed}: ${name} of ${JSON.stringify(encodeFields(inputs, args))}`).toBe("unknown");
        if (solver.refutes(() => logic.all([...given, answer.not]), 20_000)) wrongAnswersRefuted++;
      }
    }
  }
  expect(wrongAnswersRefuted).toBeGreaterThan(100);
});

test("any policy has fixtures that hold, and no change from itself", () => {
  for (const seed of seeds(6)) {
    const { policy } = randomPolicy(seed);
    const fixtures = synthesizeFixtures(policy);
    expect(new Set(fixtures.map(({ id }) => id)).size).toBe(fixtures.length);
    for (const { id, decision, input, expect: value, refused } of JSON.parse(JSON.stringify(fixtures))) {
      const answer = decide(
        publicPolicy(policy, "all").decisions.find(({ name }) => name === decision),
        input,
      );
      expect(answer, `seed ${seed}: ${id}`).toEqual(refused ? { error: expect.any(String) } : { value });
    }
    expect(hasChanged(diffPolicies(policy, randomPolicy(seed).policy))).toBe(false);
  }
});

test("on any policy, an edit that is proven to change no answer changes none", () => {
  const verdicts = new Set();
  for (const seed of seeds(6)) {
    const { policy, random } = randomPolicy(seed);
    const places = placesOf(parseSources(policy));
    for (const mutant of places.length > 0 ? random.times(3, 3, () => random.pick(random.pick(places))) : []) {
      const edited = compiled(mutant);
      if (!edited || ambiguities(edited).length > 0) continue;
      const changed = Array.from(decisionDiffs(policy, edited, 1), ({ name }) => name);
      verdicts.add(changed.length > 0);
      for (const [at, decision] of policy.decisions.entries()) {
        const { func, name } = decision;
        for (const args of changed.includes(name) ? [] : sampleInputs({ func, inputs: policy.inputs }, 40)) {
          const input = encodeFields(policy.inputs, args);
          expect(decide(edited.decisions[at], input), `seed ${seed}: ${mutant.change}`).toEqual(
            decide(decision, input),
          );
        }
      }
    }
  }
  expect(verdicts.size).toBe(2);
});
