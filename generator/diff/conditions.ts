import type { ValueSet } from "../ir/policy.ts";
import { isScalar, numberType, type Type } from "../ir/type.ts";
import { type Range, wholeSet } from "../ir/value-set.ts";
import { cellText } from "../prove/cells.ts";
import { type Cuts, has, stretches, subtract } from "../solve/cuts.ts";
import type { Form } from "../solve/logic.ts";
import type { Symbols } from "../solve/symbols.ts";
import { highest, lowest, magnitude, type Unknown } from "../solve/term.ts";
import { UNMENTIONED } from "../solve/unknowns.ts";

/** An input, or a sum of inputs, and the cell that it has to match. */
export interface Condition {
  readonly subject: string;
  readonly test: string;
}

type Input = NonNullable<Unknown["input"]>;

const inputsOf = ({ sum }: Form): [Input, ...Input[]] => sum.map(([unknown]) => unknown.input) as [Input, ...Input[]];
const rangesOf = (set: Cuts<bigint>): Range[] => stretches(set).map(([from, to]) => [Number(from), Number(to - 1n)]);

function valueSet(symbols: Symbols, form: Form, set: Cuts<bigint>, type: Type): ValueSet {
  if (type.kind !== "text") return { kind: "ranges", withNull: false, ranges: rangesOf(set) };
  const except = has(set, UNMENTIONED);
  const texts = stretches(except ? subtract(form.domain, set) : set).flatMap(([from, to]) =>
    symbols.texts.slice(Number(from), Number(to)),
  );
  return { kind: "texts", withNull: false, except, texts };
}

/** A sum of several inputs, in the units in which people write them. */
function relation(form: Form, set: Cuts<bigint>): Condition {
  const { sum, domain } = form;
  const inputs = inputsOf(form);
  const [first, second = first] = inputs;
  if (first.type.kind === "text")
    return { subject: first.path, test: has(set, 0n) ? second.path : `not(${second.path})` };
  const factors = sum.map(([, factor], at) => factor * 10n ** BigInt(scaleOf((inputs[at] as Input).type)));
  let scale = 0;
  while (factors.every((factor) => factor % 10n ** BigInt(scale + 1) === 0n)) scale++;
  const terms = factors.map((factor, at) => {
    const size = magnitude(factor) / 10n ** BigInt(scale);
    return `${at === 0 ? "" : factor < 0n ? " - " : " + "}${size === 1n ? "" : `${size} * `}${inputs[at]?.path}`;
  });
  const unit =
    first.type.kind !== "temporal"
      ? ""
      : ({ date: " (in days)", months: " (in months)" }[first.type.unit as string] ?? " (in ms)");
  const type = numberType(Number(lowest(domain)), Number(highest(domain)), scale);
  return {
    subject: terms.join("") + unit,
    test: cellText({ kind: "ranges", withNull: false, ranges: rangesOf(set) }, type),
  };
}

const scaleOf = (type: Type): number => (type.kind === "number" ? type.scale : 0);

/** Limits on inputs as conditions, with an input's value and its being null in one. */
export function conditionsOf(symbols: Symbols, limits: ReadonlyMap<Form, Cuts<bigint>>): Condition[] {
  const parts = new Map<string, { type: Type; set?: ValueSet; isNull?: boolean }>();
  const relations: Condition[] = [];
  const order = (form: Form): number => form.sum[0]?.[0].id ?? 0;
  for (const [form, set] of [...limits].sort(([a], [b]) => order(a) - order(b))) {
    const [{ path, type, nullFlag }] = inputsOf(form);
    if (form.sum.length > 1) relations.push(relation(form, set));
    else
      parts.set(path, {
        ...parts.get(path),
        type,
        ...(nullFlag ? { isNull: has(set, 1n) } : { set: valueSet(symbols, form, set, type) }),
      });
  }
  const paths = [
    ...parts.keys(),
    ...[...limits.keys()].flatMap(({ sum }) =>
      sum.length > 1 ? sum.map(([unknown]) => `${unknown.input?.path}.`) : [],
    ),
  ];
  const own = [...parts].flatMap(([subject, { type, set, isNull }]): Condition[] => {
    if (isNull) return [{ subject, test: "null" }];
    if (set) return [{ subject, test: cellText({ ...set, withNull: type.nullable && isNull === undefined }, type) }];
    // A condition on its value or on a part of it says as much.
    const implied = paths.some((path) => path.startsWith(`${subject}.`) || path.startsWith(`${subject}[`));
    return implied
      ? []
      : [{ subject, test: isScalar(type) ? cellText({ ...wholeSet(type), withNull: false }, type) : "not(null)" }];
  });
  return [...own.filter(({ test }) => test !== "-"), ...relations];
}

export function conditionText({ subject, test }: Condition): string {
  const bare = test.replace(/"(?:[^"\\]|\\.)*"/g, '""');
  const negated = /^not\((.*)\)$/s.exec(test)?.[1];
  if (bare.includes(", ")) return `${subject} ${negated ? `not in (${negated})` : `in (${test})`}`;
  if (negated) return `${subject} != ${negated}`;
  return `${subject} ${/^[<>]/.test(test) ? "" : /^[[(]/.test(test) ? "in " : "= "}${test}`;
}
