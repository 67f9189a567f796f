import { constraintChecks } from "../check/constraints.ts";
import type { Expr, Literal } from "../ir/expr.ts";
import type { Func, Policy, TableFunc } from "../ir/policy.ts";
import { notNull, shapeOf, spelled, type Value } from "../ir/type.ts";
import { flatten } from "./flatten.ts";
import { withKeyedInputs } from "./keyed-inputs.ts";
import type { Constant, Procedure, Program } from "./program.ts";
import { simplify } from "./simplify.ts";
import { lowerTable } from "./table.ts";

/** All targets share one expression per function. */
const trees = new WeakMap<Func, Expr>();
const keyedPolicies = new WeakMap<Policy, Policy>();

function bodyOf(func: Func): Expr {
  const tree = trees.get(func) ?? (func.body.kind === "table" ? lowerTable(func as TableFunc) : simplify(func.body));
  trees.set(func, tree);
  return tree;
}

/** The policy has to be proven first. `conditionals` says whether the target has a conditional expression. */
export function lower(proven: Policy, conditionals: boolean): Program {
  const policy = keyedPolicies.get(proven) ?? withKeyedInputs(proven);
  keyedPolicies.set(proven, policy);
  const byValue = new Map<Value, Constant>();
  const byContent = new Map<string, Constant>();
  const constantFor = ({ value, type, name = "constant" }: Literal): Constant => {
    const same = byValue.get(value);
    if (same && (same.type === type || shapeOf(same.type) === shapeOf(notNull(type)))) return same;
    const content = shapeOf(notNull(type)) + spelled(value);
    const constant = byContent.get(content) ?? { kind: "constant", name, type: notNull(type), value };
    byContent.set(content, constant);
    byValue.set(value, constant);
    return constant;
  };

  const flattened = new Map<Func, Procedure>();
  return {
    policy,
    procedures(roots: readonly Func[]): readonly Procedure[] {
      const seen = new Set<Func>();
      const ordered: Procedure[] = [];
      const visit = (func: Func): void => {
        if (seen.has(func)) return;
        seen.add(func);
        const procedure = flattened.get(func) ?? flatten(func, bodyOf(func), conditionals, constantFor);
        flattened.set(func, procedure);
        procedure.calls.forEach(visit);
        ordered.push(procedure);
      };
      [...roots, ...constraintChecks(policy)].forEach(visit);
      return ordered;
    },
  };
}
