import { type Cuts, has, intersect, meets, stretches, subtract } from "../cuts.ts";
import { SECOND_MS } from "../interpret/temporal.ts";
import { WIDE_ONE, wideStep } from "../interpret/wide.ts";
import type { Comparison } from "../ir/expr.ts";
import type { ValueSet } from "../ir/policy.ts";
import { ANY_WIDE, isNumeric, isOrdered, numberType, type Type } from "../ir/type.ts";
import type { Range } from "../ir/value-set.ts";
import { wideText } from "../ir/wide.ts";
import { OFFSET_SECONDS } from "../ir/zoned.ts";
import { cellText, endsText } from "../prove/cells.ts";
import type { Form } from "../solve/logic.ts";
import type { Symbols } from "../solve/symbols.ts";
import { highest, lowest, magnitude } from "../solve/term.ts";
import { UNMENTIONED } from "../solve/unknowns.ts";
import type { Subject, Subjects } from "./subjects.ts";

/** An input, an expression of the policy or a sum of those, and the cell that it has to match. */
export interface Condition {
  readonly subject: string;
  readonly test: string;
}

type Named = Pick<Subject, "text" | "type">;

const DAY_MS = 86_400_000n;

const rangesOf = (set: Cuts<bigint>): Range[] => stretches(set).map(([from, to]) => [Number(from), Number(to - 1n)]);
const scaleOf = (type: Type): number => (isNumeric(type) ? type.scale : 0);

/** Epoch seconds are put as the instants that they stand for, and an offset's seconds as a duration. */
export function conditionOn(subject: string, set: ValueSet, type: Type): Condition {
  if (
    type.kind === "number" &&
    type.max === OFFSET_SECONDS.max &&
    subject.endsWith(".time offset") &&
    set.kind === "ranges"
  ) {
    const ranges = set.ranges.map(([from, to]): Range => [from * SECOND_MS, to * SECOND_MS]);
    const [min, max] = [type.min * SECOND_MS, type.max * SECOND_MS];
    return conditionOn(
      subject,
      { ...set, ranges },
      { kind: "temporal", unit: "duration", nullable: type.nullable, min, max },
    );
  }
  const isEpoch = type.kind === "number" && type.excess === "floor" && set.kind === "ranges" && set.ranges.length > 0;
  if (!isEpoch) return { subject, test: cellText(set, type) };
  const { nullable, min, max } = type;
  return {
    subject: `from epoch(${subject})`,
    test: cellText(set, { kind: "temporal", unit: "instant", nullable, min, max }),
  };
}

function valueSet(symbols: Symbols, form: Form, set: Cuts<bigint>, type: Type): ValueSet {
  if (type.kind !== "text") return { kind: "ranges", withNull: false, ranges: rangesOf(set) };
  const except = has(set, UNMENTIONED);
  const texts = stretches(except ? subtract(form.domain, set) : set).flatMap(([from, to]) =>
    symbols.texts.slice(Number(from), Number(to)),
  );
  return { kind: "texts", withNull: false, except, texts };
}

/** A wide number, which is `factor * form + constant`. */
function onWide(
  { domain }: Form,
  set: Cuts<bigint>,
  { text, type, factor, constant }: Subject,
  withNull = false,
): Condition {
  const counts = (cuts: Cuts<bigint>): [bigint, bigint][] =>
    stretches(factor < 0n ? cuts.map((cut) => 1n - cut).reverse() : cuts).map(([from, to]) => [from, to - 1n]);
  const exact = (count: bigint): string => wideText(magnitude(factor) * count + constant);
  const [whole] = counts([lowest(domain), highest(domain) + 1n]) as [[bigint, bigint]];
  // No caller can give or get a number past the largest double, so an end out there says nothing.
  const sideOf = (count: bigint): number => Math.sign(Math.trunc(Number(exact(count)) / Number.MAX_VALUE));
  const tests = counts(set).map(([from, to]) => {
    const [below, above] = [sideOf(from), sideOf(to)];
    const [low, high] = [below < 0 && above >= 0 ? whole[0] : from, above > 0 && below <= 0 ? whole[1] : to];
    if (low === whole[0] && high === whole[1]) return type.nullable && !withNull ? "not(null)" : "-";
    return endsText([low, high], whole, exact, factor % WIDE_ONE !== 0n);
  });
  // An end such as a third has more digits than any input.
  const brief = tests.map((test) => test.replace(/[\d.]{40,}/g, (digits) => digits.split("..").map(Number).join("..")));
  return { subject: text, test: [...brief, ...(withNull ? ["null"] : [])].join(", ") };
}

/** A condition on `factor * form + constant`, whose ends are those of the form. */
function onExpression(symbols: Symbols, form: Form, set: Cuts<bigint>, subject: Subject): Condition {
  const { text, type, factor, constant } = subject;
  if (type.kind === "wide") return onWide(form, set, subject);
  if (!isOrdered(type)) return conditionOn(text, valueSet(symbols, form, set, type), type);
  const values = (cuts: Cuts<bigint>): Range[] =>
    stretches(cuts)
      .map(([from, to]) => [from, to - 1n].map((end) => Number(factor * end + constant)))
      .map((ends): Range => [Math.min(...ends), Math.max(...ends)])
      .sort((a, b) => a[0] - b[0]);
  const reach = subject.reach && meets(set, subject.reach) ? intersect(form.domain, subject.reach) : form.domain;
  const [min, max] = values([lowest(reach), highest(reach) + 1n])[0] as Range;
  const whole = type.kind === "number" ? { ...type, min, max, values: undefined } : { ...type, min, max };
  return conditionOn(text, { kind: "ranges", withNull: false, ranges: values(intersect(set, reach)) }, whole);
}

/** A sum of several numbers or times, in the units in which people write them. */
function sumOf({ sum }: Form, parts: readonly Named[]): Subject {
  const units = parts.map(({ type }) => (type.kind === "temporal" ? type.unit : undefined));
  const inDays = units.every((unit) => unit === "date");
  const factors = sum.map(([, factor], at) => {
    const counted = units[at] === "date" && !inDays && factor % DAY_MS === 0n ? factor / DAY_MS : factor;
    return counted * 10n ** BigInt(scaleOf((parts[at] as Named).type));
  });
  let scale = 0;
  while (factors.every((factor) => factor % 10n ** BigInt(scale + 1) === 0n)) scale++;
  const terms = factors.map((factor, at) => {
    const size = magnitude(factor) / 10n ** BigInt(scale);
    const { text } = parts[at] as Named;
    const part =
      (factor < 0n || size > 1n) && /^(?!\(if\b).*([-+]| else )/.test(text) && !sum[at]?.[0].input ? `(${text})` : text;
    return `${at === 0 ? "" : factor < 0n ? " - " : " + "}${size === 1n ? "" : `${size} * `}${part}`;
  });
  const text = terms.join("");
  const number = { text, type: numberType(0, 0, scale), factor: 1n, constant: 0n };
  if (parts.some(({ type }) => type.kind === "wide")) return { ...number, type: ANY_WIDE, factor: wideStep(scale) };
  if (units.every((unit) => unit === undefined)) return number;
  // A moment less a moment is a duration. What has any left over is no value that a policy could write.
  const moments = factors.filter((_, at) => units[at] !== "duration" && units[at] !== "months");
  if (units.includes(undefined) || moments.reduce((total, factor) => total + factor, 0n) !== 0n)
    return { ...number, text: `${text} (dates in days, other times in ms)` };
  if (inDays) return { ...number, text: `(${text}).days` };
  return {
    ...number,
    type: { kind: "temporal", nullable: false, unit: units.includes("months") ? "months" : "duration", min: 0, max: 0 },
  };
}

function comparisonWithZero({ domain }: Form, set: Cuts<bigint>): Comparison | undefined {
  const [low, high] = [lowest(domain), highest(domain) + 1n];
  const sets: [Comparison, Cuts<bigint>][] = [
    ["=", [0n, 1n]],
    ["<", [low, 0n]],
    ["<=", [low, 1n]],
    [">", [1n, high]],
    [">=", [0n, high]],
    ["!=", [low, 0n, 1n, high]],
  ];
  return sets.find(([, cuts]) => `${cuts}` === `${set}`)?.[0];
}

/** A condition on more than one input, or on a step. */
function derived(symbols: Symbols, subjects: Subjects, form: Form, set: Cuts<bigint>): Condition {
  const own = subjects.of(form.sum);
  if (own) return onExpression(symbols, form, set, own);
  const parts = form.sum.map(([unknown]) => subjects.ofUnknown(unknown) as Named);
  const [first, second = first] = parts as [Named, ...Named[]];
  if (first.type.kind === "text")
    return { subject: first.text, test: has(set, 0n) ? second.text : `not(${second.text})` };
  const sum = sumOf(form, parts);
  const isOnSteps = form.sum.some(([{ input }]) => !input);
  const op =
    isOnSteps &&
    [second.text, `(${second.text})`].some((less) => sum.text === `${first.text} - ${less}`) &&
    comparisonWithZero(form, set);
  if (!op) return onExpression(symbols, form, set, sum);
  return {
    subject: first.text,
    test: op === "!=" ? `not(${second.text})` : op === "=" ? second.text : `${op} ${second.text}`,
  };
}

/** Limits as conditions, with an input's value and its being null in one. */
export function conditionsOf(
  symbols: Symbols,
  subjects: Subjects,
  limits: ReadonlyMap<Form, Cuts<bigint>>,
): Condition[] {
  const parts = new Map<string, { type: Type; limit?: readonly [Form, Cuts<bigint>]; isNull?: boolean }>();
  const relations: Condition[] = [];
  const order = (form: Form): number => form.sum[0]?.[0].id ?? 0;
  for (const [form, set] of [...limits].sort(([a], [b]) => order(a) - order(b))) {
    const input = form.sum.length === 1 ? form.sum[0]?.[0].input : undefined;
    if (!input) relations.push(derived(symbols, subjects, form, set));
    else {
      const { path, type, nullFlag } = input;
      const known = nullFlag ? { isNull: has(set, 1n) } : { limit: [form, set] as const };
      parts.set(path, { ...parts.get(path), type, ...known });
    }
  }
  const paths = [
    ...parts.keys(),
    ...[...limits.keys()].flatMap(({ sum }) =>
      sum.length > 1 ? sum.map(([unknown]) => `${unknown.input?.path}.`) : [],
    ),
  ];
  const own = [...parts].flatMap(([subject, { type, limit, isNull }]): Condition[] => {
    if (isNull) return [{ subject, test: "null" }];
    const withNull = type.nullable && isNull === undefined;
    if (limit && type.kind === "wide")
      return [onWide(...limit, { text: subject, type, factor: wideStep(type.scale), constant: 0n }, withNull)];
    if (limit) return [conditionOn(subject, { ...valueSet(symbols, ...limit, type), withNull }, type)];
    // A condition on its value or on a part of it says as much.
    const implied = paths.some((path) => path.startsWith(`${subject}.`) || path.startsWith(`${subject}[`));
    return implied ? [] : [{ subject, test: "not(null)" }];
  });
  return [...own, ...relations].filter(({ test }) => !/^-(,|$)/.test(test));
}

export function conditionText({ subject, test }: Condition): string {
  const bare = test.replace(/"(?:[^"\\]|\\.)*"/g, '""');
  const negated = /^not\((.*)\)$/s.exec(test)?.[1];
  if (bare.includes(", ")) return `${subject} ${negated ? `not in (${negated})` : `in (${test})`}`;
  if (negated) return `${subject} != ${negated}`;
  return `${subject} ${/^[<>]/.test(test) ? "" : /^[[(]/.test(test) ? "in " : "= "}${test}`;
}
