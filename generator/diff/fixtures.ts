import { isDeepStrictEqual } from "node:util";
import { fixturesFrom } from "../fixtures/fixtures.ts";
import { encodeFields } from "../interpret/codec.ts";
import { answering } from "../interpret/decide.ts";
import { enter } from "../interpret/enter.ts";
import type { DecisionFixture, EntryFixture } from "../interpret/fixture.ts";
import type { Decision, Entry, Policy } from "../ir/policy.ts";
import { Explorer } from "../prove/explorer.ts";
import { RUN_STEPS } from "../prove/roots.ts";
import { Budget } from "../solve/budget.ts";
import { plainValue } from "../solve/plain.ts";
import type { DecisionDiff } from "./decisions.ts";
import { byName } from "./inputs.ts";
import { askVersion } from "./pair.ts";

/** One version may use an input that the other's fixtures leave out. */
function decisionChange(versions: readonly Decision[], { input, refused }: DecisionFixture): DecisionDiff | undefined {
  if (refused) return undefined;
  const needed = versions.flatMap(({ inputs }) => inputs.filter(({ fallback }) => fallback === undefined));
  const plain = encodeFields(
    needed,
    needed.map(({ type }) => plainValue(type)),
  );
  const example = { ...(plain as object), ...(input as object) };
  const [old, now] = versions.map((decision) => askVersion(decision, example, new Budget(RUN_STEPS)));
  if (!old || !now || "error" in old || "error" in now || isDeepStrictEqual(old, now)) return undefined;
  const region = { where: [], all: false, sameAnswers: false, example, before: old.value, after: now.value };
  return { name: (versions[0] as Decision).name, through: [], regions: [region], rest: "undecided" };
}

function entryChanges(policies: readonly Policy[], fixture: EntryFixture): boolean {
  const [before, after] = policies.map((policy) => {
    const entry = policy.bindings.entries.find(({ name }) => name === fixture.entry) as Entry;
    return answering(() => enter(policy, entry, fixture));
  });
  return !isDeepStrictEqual(before, after);
}

/**
 * What the interpreter alone shows to change, on the fixtures and examples of two versions with the same inputs,
 * decisions and entry points. It finds what the solver cannot decide, and would catch a fault in its proofs.
 */
export function fixtureChanges(before: Policy, after: Policy): { decisions: DecisionDiff[]; bindings: string[] } {
  const versions = new Map(
    byName(before.decisions, after.decisions).map(([name, ...both]) => [name, both as Decision[]]),
  );
  const decisions = new Map<string, DecisionDiff>();
  const bindings = new Set<string>();
  for (const policy of [before, after]) {
    for (const fixture of fixturesFrom(new Explorer(policy))) {
      if ("entry" in fixture) {
        if (entryChanges([before, after], fixture)) bindings.add(`entries.${fixture.entry}`);
      } else if (!decisions.has(fixture.decision)) {
        const change = decisionChange(versions.get(fixture.decision) ?? [], fixture);
        if (change) decisions.set(change.name, change);
      }
    }
  }
  return { decisions: [...decisions.values()], bindings: [...bindings] };
}
