import { unspaced } from "../check/doubts.ts";
import { checkPolicy } from "../check/policy.ts";
import { NullWatch, type Sink, type Step } from "../check/watch.ts";
import { type Diagnostic, type Span, startsWithin, suggest } from "../diagnostic.ts";
import type { Func, Policy } from "../ir/policy.ts";
import { child, items, type Member, members, textOf } from "../ir/tree.ts";
import { isInLibrary, type PolicyData } from "../load/policy.ts";
import type { Formula } from "../solve/logic.ts";
import type { Verdict } from "../solve/solver.ts";
import { Explorer, type Use, type Witness } from "./explorer.ts";
import { NullFlow } from "./null-flow.ts";
import { entryRoots, inputText, isFunction, ownFunc, type Root, reachable } from "./roots.ts";

/** A step whose null decides a test, or may. `step` is what `accept_null` has to list to allow that. */
export interface SilentNull extends Diagnostic {
  readonly step: string;
}

/** The steps that one policy may take over all its nulls. */
const STEPS = 20_000_000;

const rootsOf = (policy: Policy): Root[] => [
  ...policy.decisions,
  ...policy.bindings.entries.flatMap((entry) => entryRoots(policy, entry)),
];

/** Most policies have no step that can give null, and need no second look. */
const mayMakeNull = ({ hasNullSteps, tables }: Policy): boolean =>
  hasNullSteps || tables.some(({ body }) => body.multi?.aggregate.type.nullable);

/** The decisions, functions and entry points, as they are written. */
function definitionsOf({ source }: Policy): Member[] {
  return [child(source, "decisions"), child(source, "functions"), child(child(source, "bindings"), "entries")].flatMap(
    members,
  );
}

function ownerOf(definitions: readonly Member[], span: Span): string {
  return definitions.find(({ node }) => startsWithin(span, node.span))?.name ?? "";
}

function nameOf({ text, span }: Step, definitions: readonly Member[]): string {
  return text?.replace(/\s*\n\s*/g, " ") ?? ownerOf(definitions, span);
}

/** An input on which the step makes a null and the test then hangs on one. */
function witnessOf(explorer: Explorer, step: Step, sink: Sink, roots: readonly Root[]): Verdict<Witness> {
  const made = (_: unknown, { opened }: Use): Formula =>
    explorer.solver.logic.any([...opened.sites].flatMap(([site, when]) => (site.func === step.beacon ? [when] : [])));
  return explorer.find(sink.beacon, made, (_, __, consulted) => consulted.has(step.beacon), roots);
}

function describe(step: Step, sink: Sink, witness: Witness | undefined, definitions: readonly Member[]): SilentNull {
  const owner = ownerOf(definitions, step.span);
  const name = nameOf(step, definitions);
  const decided = `${sink.decides} of ${ownerOf(definitions, sink.span)}`;
  const input = witness && `${inputText(witness)}${witness.root.name === owner ? "" : ` to ${witness.root.name}`}`;
  return {
    severity: witness ? "finding" : "note",
    code: witness ? "silent-null" : "undecided-null",
    step: name,
    span: step.span,
    message: input
      ? `${name} is null on the input ${input}, and that silently decides ${decided}`
      : `could not decide whether a null from ${name} silently decides ${decided}`,
    help: `give it a value with get or else(${name}, ...), or test for null; if this is meant, add accept_null: [${JSON.stringify(name)}]`,
    related:
      sink.span.file === step.span.file && sink.span.start === step.span.start
        ? []
        : [{ span: sink.span, message: "this is then null" }],
  };
}

/** The marked policy, with each pair of a test and the steps whose nulls may get to it. */
function suspects(data: PolicyData): { marked: Policy; watch: NullWatch; flow: NullFlow; owners: Map<Func, Root[]> } {
  const watch = new NullWatch();
  const marked = checkPolicy(data, watch);
  const flow = new NullFlow(watch);
  // A function's tests are looked at in each decision that calls it, as the null may be made there.
  const bodies = new Set(marked.decisions.filter((one) => !isFunction(marked, one)).map(ownFunc));
  const owners = new Map<Func, Root[]>();
  for (const root of rootsOf(marked)) {
    const sinks = [...reachable(ownFunc(root), bodies)].filter((func) => watch.sinks.has(func));
    for (const sink of sinks) owners.set(sink, [...(owners.get(sink) ?? []), root]);
    if (sinks.length > 0) flow.follow(root.func);
  }
  return { marked, watch, flow, owners };
}

function examineNulls(policy: Policy, data?: PolicyData): { found: SilentNull[]; names: string[] } {
  const definitions = definitionsOf(policy);
  const names = definitions.map(({ name }) => name);
  if (!mayMakeNull(policy)) return { found: [], names };
  const { marked, watch, flow, owners } = suspects(data ?? policy.data);
  const accepted = new Set(items(child(policy.source, "accept_null")).map((item) => unspaced(textOf(item) ?? "")));
  const isAccepted = ({ text, span }: Step): boolean =>
    [text ?? [], ownerOf(definitions, span)].flat().some((name) => accepted.has(unspaced(name)));
  const explorer = new Explorer(marked);
  const { budget } = explorer.solver;
  budget.left = STEPS;
  // One entry accepts a step wherever it is written, so one finding stands for them all.
  const found = new Map<string, SilentNull>();
  for (const [sink, steps] of flow.reaching) {
    for (const step of steps) {
      const name = nameOf(step, definitions);
      if (found.get(name)?.severity === "finding" || isAccepted(step)) continue;
      const verdict = witnessOf(explorer, step, sink, owners.get(sink.beacon) ?? []);
      if (verdict !== "none")
        found.set(name, describe(step, sink, verdict === "unknown" ? undefined : verdict.found, definitions));
    }
  }
  return {
    found: [...found.values()],
    names: [...Array.from(watch.steps.values(), ({ text }) => text ?? []).flat(), ...names],
  };
}

/**
 * The steps whose nulls decide a cell, filter or `if`, though the policy neither tests for them nor accepts them.
 * `data` is what the policy was checked from, if that is not what its files say.
 */
export function silentNulls(policy: Policy, data?: PolicyData): SilentNull[] {
  return examineNulls(policy, data).found;
}

/** The silent nulls, and each entry of `accept_null` that names nothing. */
export function checkNulls(policy: Policy): Diagnostic[] {
  const { found, names } = examineNulls(policy);
  const known = new Set(names.map(unspaced));
  const strays = items(child(policy.source, "accept_null")).filter(
    (item) => !known.has(unspaced(textOf(item) ?? "")) && !isInLibrary(item.span, policy.data),
  );
  return [
    ...found,
    ...strays.map((item): Diagnostic => {
      const name = textOf(item) ?? "";
      const message = `${JSON.stringify(name)} is no decision, function or step that can give null`;
      return { severity: "finding", span: item.span, message, help: `remove it, or ${suggest(name, new Set(names))}` };
    }),
  ];
}
