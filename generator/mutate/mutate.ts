import { type Diagnostic, renderDiagnostics } from "../diagnostic.ts";
import type { Policy } from "../ir/policy.ts";
import { Judge } from "./judge.ts";
import { placesOf } from "./mutants.ts";

export interface MutationReport {
  readonly policy: string;
  /** How many places could be changed, and how many of them were. */
  readonly places: number;
  readonly tried: number;
  /** A finding for each place where a change goes unnoticed. */
  readonly survivors: readonly Diagnostic[];
}

/** Each mutant's table or expression is compiled, so by default a policy with large ones has fewer places tried. */
const CHARACTERS_COMPILED = 20_000_000;
const MIN_PLACES = 20;

/** Makes small changes to a sound policy, and lists those that change an answer and still build. */
export function mutate(policy: Policy, most?: number, progress?: (doing: string) => void): MutationReport {
  const { data } = policy;
  const places = placesOf(data);
  const characters = places.reduce((sum, [mutant]) => sum + (mutant?.size ?? 0), 1);
  const affordable = Math.floor((places.length * CHARACTERS_COMPILED) / characters);
  const tried = Math.min(places.length, most ?? Math.max(MIN_PLACES, affordable));
  const judge = new Judge(data);
  const survivors: Diagnostic[] = [];
  for (let count = 0; count < tried; count++) {
    progress?.(`mutating ${policy.name}: ${count + 1} of ${tried}`);
    for (const mutant of places[Math.floor((count * places.length) / tried)] ?? []) {
      const finding = judge.survivor(mutant);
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
