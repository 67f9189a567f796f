import type { OutputFile, TargetId } from "../emit/target.ts";
import type { Policy } from "../ir/policy.ts";
import { offersNothing, publicPolicy } from "../ir/public.ts";
import { withKeyedTexts } from "../lower/keyed-inputs.ts";
import { lower } from "../lower/lower.ts";
import type { Program } from "../lower/program.ts";
import { TARGETS } from "./targets.ts";

/** Targets of one kind share a program, so that each procedure is flattened once. */
const programs = [new WeakMap<Policy, Program>(), new WeakMap<Policy, Program>()] as const;

/** One target's files for a proven policy. */
export async function emitTarget(whole: Policy, id: TargetId): Promise<OutputFile[]> {
  if (offersNothing(whole, id)) return [];
  const target = await TARGETS[id]();
  const offered = publicPolicy(whole, id);
  const policy = target.keysTexts ? withKeyedTexts(offered) : offered;
  const known = programs[target.conditionals ? 1 : 0];
  const program = known.get(policy) ?? lower(policy, target.conditionals);
  known.set(policy, program);
  return target.emit(program);
}

/** The files that these targets need once in the output folder `out`. */
export async function emitShared(out: string, ids: readonly TargetId[]): Promise<OutputFile[]> {
  const targets = await Promise.all(ids.map((id) => TARGETS[id]()));
  return targets.flatMap((target) => target.shared?.(out) ?? []);
}
