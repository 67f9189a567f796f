import { mkdtempSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { TargetId } from "../emit/target.ts";
import { randomCalls, randomInputs } from "../fuzz/inputs.ts";
import type { Random } from "../fuzz/values.ts";
import { compareText } from "../interpret/codec.ts";
import { decide } from "../interpret/decide.ts";
import { entryCase, FOLDER_MARK } from "../interpret/enter.ts";
import type { Answer, DecisionFixture, EntryFixture, Fixture } from "../interpret/fixture.ts";
import type { Decision, Entry, Policy } from "../ir/policy.ts";
import { entriesIn, publicPolicy } from "../ir/public.ts";
import type { EntryCall, Prepared } from "../targets/driver.ts";
import { exchange } from "../targets/process.ts";

/** A case on which a target differs from the reference interpreter. */
export interface Disagreement {
  readonly policy: string;
  readonly target: TargetId;
  readonly fixture: Fixture;
  readonly expected: unknown;
  readonly actual: unknown;
}

/** `count` seeded cases for each decision and each entry point, with the interpreter's answers. */
export function randomFixtures(policy: Policy, count: number, random: Random): Fixture[] {
  const decisions = policy.decisions.flatMap((decision) =>
    randomInputs(decision, count, random).map((input, index): DecisionFixture => {
      const answer = decide(decision, input);
      const outcome = "value" in answer ? { expect: answer.value } : { refused: true as const };
      return { id: `${decision.name}: random ${index + 1}`, decision: decision.name, input, ...outcome };
    }),
  );
  const entries = policy.bindings.entries.flatMap((entry) =>
    randomCalls(policy, entry, count, random).flatMap((call, index) =>
      entryCase(policy, entry, `${entry.name}: random ${index + 1}`, call),
    ),
  );
  return [...decisions, ...entries];
}

type Outcome = Pick<Disagreement, "fixture" | "expected" | "actual">;

async function runDecision(
  prepared: Prepared,
  policy: Policy,
  decision: Decision,
  fixtures: readonly DecisionFixture[],
): Promise<Outcome[]> {
  const answers = await exchange<Answer>(
    prepared.decide(policy, decision),
    fixtures.map(({ input }) => input),
  );
  // A refusal has to carry the interpreter's message too.
  return fixtures.map((fixture, at) => ({
    fixture,
    expected: fixture.refused ? decide(decision, fixture.input) : { value: fixture.expect },
    actual: answers[at],
  }));
}

/** Writes an entry fixture's files into a new folder under `parent`. */
export function stage(fixture: Pick<EntryFixture, "arguments" | "now" | "files">, parent: string): EntryCall {
  const folder = mkdtempSync(join(parent, "case-"));
  for (const [name, { text, modified }] of Object.entries(fixture.files)) {
    writeFileSync(join(folder, name), text);
    utimesSync(join(folder, name), modified, modified);
  }
  return { arguments: fixture.arguments, folder, now: fixture.now };
}

async function runEntry(
  bench: Bench,
  policy: Policy,
  entry: Entry,
  fixtures: readonly EntryFixture[],
): Promise<Outcome[]> {
  const calls = fixtures.map((fixture) => stage(fixture, bench.folder));
  const answers = await bench.prepared.enter(policy, entry, calls);
  // Python's adapter lists a set in order.
  const shown = (value: unknown): unknown =>
    entry.asSet && bench.target === "py" && Array.isArray(value) ? [...new Set(value)].sort(compareText) : value;
  return fixtures.map((fixture, at) => ({
    fixture,
    expected: bench.target === "sh" ? fixture.shell : { value: shown(fixture.expect) },
    actual: JSON.parse(JSON.stringify(answers[at] ?? null).replaceAll(calls[at]?.folder ?? "", () => FOLDER_MARK)),
  }));
}

export interface Bench {
  readonly target: TargetId;
  readonly prepared: Prepared;
  /** A scratch folder. */
  readonly folder: string;
}

/** Runs the cases that apply to a target through its generated code. */
export async function compareWithTarget(
  bench: Bench,
  policy: Policy,
  fixtures: readonly Fixture[],
): Promise<{ cases: number; disagreements: Disagreement[] }> {
  const { target, prepared } = bench;
  const batches: Outcome[][] = [];
  for (const decision of publicPolicy(policy, target).decisions) {
    const own = fixtures.filter((one): one is DecisionFixture => "decision" in one && one.decision === decision.name);
    if (own.length > 0) batches.push(await runDecision(prepared, policy, decision, own));
  }
  for (const entry of entriesIn(policy, target)) {
    const own = fixtures.filter(
      (one): one is EntryFixture => "entry" in one && one.entry === entry.name && (target !== "sh" || "shell" in one),
    );
    if (own.length > 0) batches.push(await runEntry(bench, policy, entry, own));
  }
  const outcomes = batches.flat();
  const disagreements = outcomes.filter(({ expected, actual }) => !isDeepStrictEqual(actual, expected));
  return {
    cases: outcomes.length,
    disagreements: disagreements.map((outcome) => ({ policy: policy.name, target, ...outcome })),
  };
}

export function describeDisagreement({ policy, target, fixture, expected, actual }: Disagreement): string {
  const given =
    "decision" in fixture ? fixture.input : { arguments: fixture.arguments, now: fixture.now, files: fixture.files };
  const lines = Object.entries({ given, expected, actual }).map(
    ([label, json]) => `  ${label}: ${JSON.stringify(json)}`,
  );
  return [`${policy}: ${target} differs on ${JSON.stringify(fixture.id)}`, ...lines].join("\n");
}
