import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../group.ts";
import { encode, isObject } from "../interpret/codec.ts";
import { decide } from "../interpret/decide.ts";
import type { Answer } from "../interpret/fixture.ts";
import type { Decision, Policy } from "../ir/policy.ts";
import type { Json } from "../ir/type.ts";
import { isFunction } from "../prove/roots.ts";
import { bindingChanges, type PolicyDiff } from "./diff.ts";
import { Fingerprints } from "./fingerprint.ts";
import { byName, inputChanges } from "./inputs.ts";
import { withdrawals } from "./offer.ts";

/** Of one decision. Lines that would make further groups count under the last. */
export const MAX_GROUPS = 10_000;

/** Why some answers change. A line counts under each table at which its change starts. */
export type Cause =
  /** The rows that fire in each version, or null where it does not consult the table. */
  | { readonly kind: "rows"; readonly table: string; readonly before: Rows; readonly after: Rows }
  /** No table accounts for it; one version's schema refuses the input; or there are too many groups. */
  | { readonly kind: "expression" | "now-refused" | "now-accepted" | "other" };

type Rows = readonly string[] | null;

export interface Sample {
  readonly line: number;
  readonly input: Json;
  readonly before: Answer;
  readonly after: Answer;
}

export interface Group {
  readonly cause: Cause;
  count: number;
  readonly first: Sample;
}

/** What the recorded inputs show of one decision that was edited, or that uses something that was. */
export interface DecisionReplay {
  readonly name: string;
  /** The lines that either version answers. */
  readonly answered: number;
  readonly changed: number;
  /** The lines that both versions refuse, and why they refuse the first. */
  readonly refused: number;
  readonly firstRefusal: { readonly line: number; readonly error: string } | null;
  /** The largest first. */
  readonly groups: readonly Group[];
}

export interface PolicyReplay extends Pick<PolicyDiff, "added" | "removed" | "withdrawn" | "bindings"> {
  readonly decisions: readonly DecisionReplay[];
}

interface Consultation {
  readonly rows: readonly string[];
  readonly given: ReadonlyMap<string, Json>;
  readonly value: Json;
}

/** Each table's arguments, rows and value, each time that it is consulted. */
function consultations(decision: Decision, input: Json): Map<string, Consultation[]> {
  const byTable = new Map<string, Consultation[]>();
  decide(decision, input, {
    onResult({ name, params, result }, args, value, fired): void {
      if (!fired) return;
      const all = byTable.get(name) ?? [];
      byTable.set(name, all);
      const given = new Map(params.map((param, at) => [param.name, encode(param.type, args[at] ?? null)]));
      all.push({ rows: fired.map((row) => row.name), given, value: encode(result, value) });
    },
  });
  return byTable;
}

interface Pairing {
  readonly was: Consultation | undefined;
  readonly is: Consultation | undefined;
  readonly isAskedAlike: boolean;
}

/** Pairs those with the same arguments, wherever they stand, as an edit may add or drop a call. The rest pair in order. */
function paired(olds: readonly Consultation[], news: readonly Consultation[]): Pairing[] {
  const shared = [...(olds[0]?.given.keys() ?? [])].filter((name) => news[0]?.given.has(name));
  const question = ({ given }: Consultation): string => JSON.stringify(shared.map((name) => given.get(name)));
  const waiting = groupBy(news.toReversed(), question);
  const alike = olds.map((was) => ({ was, is: waiting.get(question(was))?.pop(), isAskedAlike: true }));
  const taken = new Set(alike.map(({ is }) => is));
  const [gone, added] = [alike.filter(({ is }) => !is), news.filter((is) => !taken.has(is))];
  const rest = Array.from({ length: Math.max(gone.length, added.length) }, (_, at) => ({
    was: gone[at]?.was,
    is: added[at],
    isAskedAlike: false,
  }));
  return [...alike.filter(({ is }) => is), ...rest];
}

/** The tables that answer the same question differently, or else those that an edited expression steers to other rows. */
function causesOf(versions: readonly [Decision, Decision], { input, before, after }: Sample): Cause[] {
  if ("error" in after) return [{ kind: "now-refused" }];
  if ("error" in before) return [{ kind: "now-accepted" }];
  const [old, now] = [consultations(versions[0], input), consultations(versions[1], input)];
  const edited: Cause[] = [];
  const steered: Cause[] = [];
  for (const table of new Set([...old.keys(), ...now.keys()])) {
    for (const { was, is, isAskedAlike } of paired(old.get(table) ?? [], now.get(table) ?? [])) {
      if (isDeepStrictEqual(was?.value, is?.value)) continue;
      const cause: Cause = { kind: "rows", table, before: was?.rows ?? null, after: is?.rows ?? null };
      if (isAskedAlike) edited.push(cause);
      else if (!isDeepStrictEqual(cause.before, cause.after)) steered.push(cause);
    }
  }
  return [edited, steered].find(({ length }) => length > 0) ?? [{ kind: "expression" }];
}

/** Counts what changes for one decision. */
class Tally {
  private readonly versions: readonly [Decision, Decision];
  /** A function is asked only by a line that has one of these parameters. */
  private readonly parameters: readonly string[] | undefined;
  private readonly groups = new Map<string, Group>();
  private answered = 0;
  private changed = 0;
  private refused = 0;
  private firstRefusal: DecisionReplay["firstRefusal"] = null;

  constructor(versions: readonly [Decision, Decision], isFunction: boolean) {
    this.versions = versions;
    this.parameters = isFunction ? versions.flatMap(({ inputs }) => inputs.map(({ name }) => name)) : undefined;
  }

  add(input: Json, line: number): void {
    if (this.parameters?.every((name) => !(isObject(input) && Object.hasOwn(input, name)))) return;
    const [before, after] = [decide(this.versions[0], input), decide(this.versions[1], input)];
    if ("error" in before && "error" in after) {
      this.refused++;
      this.firstRefusal ??= { line, error: after.error };
      return;
    }
    this.answered++;
    if (!isDeepStrictEqual(before, after)) this.count({ line, input, before, after });
  }

  private count(first: Sample): void {
    this.changed++;
    const met = new Set<Group>();
    for (const found of causesOf(this.versions, first)) {
      const hasRoom = this.groups.size < MAX_GROUPS || this.groups.has(JSON.stringify(found));
      const cause: Cause = hasRoom ? found : { kind: "other" };
      const key = JSON.stringify(cause);
      const group = this.groups.get(key) ?? { cause, count: 0, first };
      this.groups.set(key, group);
      met.add(group);
    }
    for (const group of met) group.count++;
  }

  /** Undefined for a function that no line asks. */
  result(): DecisionReplay | undefined {
    const { answered, changed, refused, firstRefusal } = this;
    if (this.parameters && answered === 0) return undefined;
    const groups = [...this.groups.values()].sort((a, b) => b.count - a.count);
    return { name: this.versions[1].name, answered, changed, refused, firstRefusal, groups };
  }
}

/** Puts recorded inputs to two versions of a policy, and keeps only counts and one sample of each kind of change. */
export class Replay {
  private readonly tallies: readonly Tally[];
  private readonly notices: Omit<PolicyReplay, "decisions">;

  /** Both policies have to be free of gaps and forbidden overlaps. `only` names the one decision to ask. */
  constructor(before: Policy, after: Policy, only?: string) {
    const prints = new Fingerprints();
    const pairs = byName(before.decisions, after.decisions).filter(([name]) => name === (only ?? name));
    const isSame = (old: Decision, now: Decision): boolean =>
      prints.func(old.func) === prints.func(now.func) &&
      isDeepStrictEqual(old.onlyKeys, now.onlyKeys) &&
      inputChanges(old.inputs, now.inputs).length === 0;
    this.notices = {
      added: pairs.flatMap(([name, old]) => (old ? [] : [name])),
      removed: pairs.flatMap(([name, , now]) => (now ? [] : [name])),
      withdrawn: withdrawals(before, after).filter(({ name }) => name === (only ?? name)),
      bindings: only === undefined ? bindingChanges(before, after, prints) : [],
    };
    this.tallies = pairs.flatMap(([, old, now]) =>
      old && now && !isSame(old, now) ? [new Tally([old, now], only === undefined && isFunction(after, now))] : [],
    );
  }

  add(input: Json, line: number): void {
    for (const tally of this.tallies) tally.add(input, line);
  }

  result(): PolicyReplay {
    return { ...this.notices, decisions: this.tallies.flatMap((tally) => tally.result() ?? []) };
  }
}

/** As `hasChanged`, for the recorded inputs. It is undefined if none of them meets an edit, as none can in a binding. */
export function hasReplayChanged({ removed, withdrawn, bindings, decisions }: PolicyReplay): boolean | undefined {
  if (removed.length + withdrawn.length > 0 || decisions.some(({ changed }) => changed > 0)) return true;
  if (bindings.length > 0) return undefined;
  return decisions.length > 0 && decisions.every(({ answered }) => answered === 0) ? undefined : false;
}
