import { constraintChecks } from "../check/constraints.ts";
import type { Expr } from "../ir/expr.ts";
import type { Func, Policy } from "../ir/policy.ts";
import { lowerBodies } from "./bodies.ts";
import { Constants } from "./constants.ts";
import { flatten } from "./flatten.ts";
import { withKeyedInputs } from "./keyed-inputs.ts";
import type { Procedure, Program, Words } from "./program.ts";
import { chooseWords } from "./words.ts";

/** What all targets share: one expression for each function, and the names. */
interface Lowered {
  readonly policy: Policy;
  readonly bodies: ReadonlyMap<Func, Expr>;
  readonly words: Words;
  readonly constants: Constants;
}

const lowered = new WeakMap<Policy, Lowered>();

function lowerOnce(proven: Policy): Lowered {
  const policy = withKeyedInputs(proven);
  const bodies = lowerBodies(policy);
  const words = chooseWords(policy, bodies);
  return { policy, bodies, words, constants: new Constants(policy, bodies, words) };
}

/** The policy has to be proven first. `conditionals` says whether the target has a conditional expression. */
export function lower(proven: Policy, conditionals: boolean): Program {
  const shared = lowered.get(proven) ?? lowerOnce(proven);
  lowered.set(proven, shared);
  const { policy, bodies, words } = shared;
  const flattened = new Map<Func, Procedure>();
  return {
    policy,
    words,
    procedures(roots: readonly Func[]): readonly Procedure[] {
      const seen = new Set<Func>();
      const ordered: Procedure[] = [];
      const visit = (func: Func): void => {
        if (seen.has(func)) return;
        seen.add(func);
        const procedure = flattened.get(func) ?? flatten(func, bodies.get(func) as Expr, conditionals, shared);
        flattened.set(func, procedure);
        procedure.calls.forEach(visit);
        ordered.push(procedure);
      };
      [...roots, ...constraintChecks(policy)].forEach(visit);
      return ordered;
    },
  };
}
