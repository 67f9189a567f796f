import { checkPolicy } from "../check/policy.ts";
import { type Diagnostic, isProblem, PolicyError, renderDiagnostics } from "../diagnostic.ts";
import { decisionDiffs } from "../diff/decisions.ts";
import { bindingChanges } from "../diff/diff.ts";
import { Fingerprints } from "../diff/fingerprint.ts";
import { checkExamples } from "../examples.ts";
import type { Policy } from "../ir/policy.ts";
import { parseSources } from "../load/policy.ts";
import { Explorer } from "../prove/explorer.ts";
import { checkInvariant } from "../prove/invariants.ts";
import { silentNulls } from "../prove/nulls.ts";
import { proveTables } from "../prove/prove.ts";
import { type Mutant, placesOf } from "./mutants.ts";

export interface MutationReport {
  readonly policy: string;
  /** How many places could be changed, and how many of them were. */
  readonly places: number;
  readonly tried: number;
  /** A finding for each place where a change goes unnoticed. */
  readonly survivors: readonly Diagnostic[];
}

/** Each mutant is compiled, so by default a larger policy has fewer of its places tried. */
const CHARACTERS_COMPILED = 20_000_000;
const MIN_PLACES = 20;

export function compiled(mutant: Mutant): Policy | undefined {
  try {
    return checkPolicy(mutant.apply());
  } catch (error) {
    if (error instanceof PolicyError) return undefined;
    throw error;
  }
}

/** Whether the mutant's build would fail. What is the same as in the original needs no second look. */
function failsChecks(original: Policy, policy: Policy, prints: Fingerprints): boolean {
  if (checkExamples(policy).length > 0) return true;
  const explorer = new Explorer(policy);
  const known = new Set([...original.invariants, ...original.decisions].map(({ func }) => prints.func(func)));
  const touched = ({ func }: Pick<Policy["decisions"][number], "func">): boolean => !known.has(prints.func(func));
  if (policy.invariants.some((one) => touched(one) && checkInvariant(one, explorer))) return true;
  const starts = new Set(
    policy.tables.filter((table) => explorer.owners.get(table)?.some(touched)).map(({ body }) => body.span.start),
  );
  const tables = policy.tables.filter(({ body }) => starts.has(body.span.start));
  return proveTables({ ...policy, tables }, undefined, explorer).some(isProblem);
}

function survivor(original: Policy, mutant: Mutant, prints: Fingerprints): Diagnostic | undefined {
  const policy = compiled(mutant);
  if (!policy || failsChecks(original, policy, prints) || silentNulls(policy, mutant.apply()).some(isProblem))
    return undefined;
  const finding = (help: string): Diagnostic => ({
    severity: "finding",
    span: mutant.span,
    message: `${mutant.kind}: no example or invariant notices when ${mutant.change}`,
    help,
  });
  let undecided = false;
  for (const { name, regions } of decisionDiffs(original, policy, 1, undefined, prints)) {
    const [region] = regions;
    undecided = true;
    if (!region) continue;
    const example = `{ decision: ${JSON.stringify(name)}, given: ${JSON.stringify(region.example)}, expect: ${JSON.stringify(region.before)} }`;
    return finding(`if this is right, add it as an example: ${example}`);
  }
  if (undecided) return finding("could not decide whether this changes any answer; if it does, add an example of that");
  const [binding] = bindingChanges(original, policy, prints);
  return binding
    ? finding(`only ${binding} changes; move its expression into a decision, and add an example`)
    : undefined;
}

/** Makes small changes to a sound policy, and lists those that change an answer and still build. */
export function mutate(policy: Policy, most?: number, progress?: (doing: string) => void): MutationReport {
  const places = placesOf(parseSources(policy));
  const size = policy.decisionsFile.text.length + policy.schemaFile.text.length;
  const tried = Math.min(places.length, most ?? Math.max(MIN_PLACES, Math.floor(CHARACTERS_COMPILED / size)));
  const prints = new Fingerprints();
  const survivors: Diagnostic[] = [];
  for (let count = 0; count < tried; count++) {
    progress?.(`mutating ${policy.name}: ${count + 1} of ${tried}`);
    for (const mutant of places[Math.floor((count * places.length) / tried)] ?? []) {
      const finding = survivor(policy, mutant, prints);
      if (!finding) continue;
      survivors.push(finding);
      break;
    }
  }
  return { policy: policy.name, places: places.length, tried, survivors };
}

export function describeMutations({ policy, places, tried, survivors }: MutationReport): string {
  const scope =
    tried < places ? `${tried} of ${places} places (--places ${places} tries them all)` : `${places} places`;
  const summary = `${policy}: mutated ${scope}; changes go unnoticed in ${survivors.length === 0 ? "none" : survivors.length}`;
  return survivors.length > 0 ? `\n${renderDiagnostics(survivors)}\n\n${summary}` : summary;
}
