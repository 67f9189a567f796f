import { Temporal } from "temporal-polyfill";
import { PolicyError } from "../../generator/diagnostic.ts";
import { Random } from "../../generator/fuzz/values.ts";
import { compile } from "../support/policy.ts";
import { type Any, big, type Env, Expressions, type Names, type Sort } from "./random-expression.ts";
import { randomTable } from "./random-table.ts";

const NAMES = [
  "x",
  "y",
  "class",
  "constructor",
  "__proto__",
  "Monthly Income",
  "len",
  "type",
  "result",
  "é",
  "5h",
  'a"b$(c)',
  "*/ {{z}}",
  "fields",
  "err",
  "NR",
  "self",
  "value",
];
const SORTS: Sort[] = ["number", "number", "number", "text", "text", "boolean", "date", "numbers", "texts", "records"];
const TEXT_RULES = [{ minLength: 1, maxLength: 3 }, { pattern: "^[ab]|1$" }, { format: "ipv4" }, { format: "semver" }];

function schemaOf(sort: Sort, random: Random): object {
  const number = () => ({
    minimum: random.pick([0, -100, 1, -1e4, undefined]),
    maximum: random.pick([100, 10, 1e4, 1e13, undefined]),
    ...random.pick([{ type: "integer" }, { type: "number" }, { type: "number", "x-scale": random.int(0, 3) }]),
    ...(random.chance(0.15) && { multipleOf: random.pick([1, 2, 5]) }),
  });
  const maybe = (schema: object) => (random.chance(0.3) ? { anyOf: [schema, { type: "null" }] } : schema);
  const list = (items: object) => ({
    type: "array",
    items,
    maxItems: random.pick([20, 20, 40]),
    minItems: random.pick([0, 0, 1, 2]),
    uniqueItems: random.chance(0.2),
  });
  return maybe(
    {
      number,
      text: () => ({ type: "string", ...(random.chance(0.25) && random.pick(TEXT_RULES)) }),
      boolean: () => ({ type: "boolean" }),
      date: () => ({ type: "string", format: "date" }),
      numbers: () => list(maybe(number())),
      texts: () => list(maybe({ type: "string" })),
      records: () => list({ type: "object", properties: { n: number(), t: { type: "string" } }, required: ["t"] }),
    }[sort](),
  );
}

function modelOf(json: Any, sort: Sort | undefined): Any {
  if (json === null) return null;
  if (typeof json === "number") return big(json);
  if (Array.isArray(json)) return json.map((item) => modelOf(item, undefined));
  if (typeof json === "object") return { n: modelOf(json.n ?? null, undefined), t: json.t };
  return sort === "date" ? Temporal.PlainDate.from(json) : json;
}

/** The same seed gives the same policy. `meaning` gives a decision's answer from valid inputs, without the compiler. */
export function randomPolicy(seed: number) {
  const random = new Random(seed);
  const expressions = new Expressions(random);
  const unused = NAMES.map((name) => ({ name, at: random.int(0, 1e6) }))
    .sort((a, b) => a.at - b.at)
    .map(({ name }) => name);
  const inputs = unused.splice(0, random.int(2, 7)).map((name) => ({ name, sort: random.pick(SORTS) }));
  const schema = {
    type: "object",
    properties: Object.fromEntries(inputs.map(({ name, sort }) => [name, schemaOf(sort, random)])),
    required: inputs.map(({ name }) => name),
  };
  const written = (name: string) => (/^[\p{L}_][\p{L} _]*$/u.test(name) ? name : `\`${name}\``);
  const names: Names = inputs.map(({ name, sort }) => ({ text: written(name), sort, at: (env) => env[` ${name}`] }));
  const bodies: [string, unknown][] = [];
  const meanings = new Map<string, (env: Env) => Any>();
  const build = (all: [string, unknown][]) =>
    compile(schema, { trace: seed % 4 === 0, decisions: Object.fromEntries(all) }, `random-${seed}`);

  for (const name of unused.splice(0, random.int(2, 4))) {
    for (let kept = false; !kept; ) {
      const sort = random.pick(SORTS);
      const sample = expressions.any(sort, names, random.int(2, 4));
      const made = random.chance(0.5)
        ? randomTable(names, expressions, random)
        : { body: sample.text, sort, at: sample.at };
      try {
        build([...bodies, [name, made.body]]);
      } catch (error) {
        // A date that could overflow is the one honest reason to refuse a well-typed policy.
        if (error instanceof PolicyError && error.diagnostics.every(({ code }) => code === "overflow")) continue;
        throw new Error(`seed ${seed}: ${JSON.stringify(made.body)}`, { cause: error });
      }
      kept = true;
      bodies.push([name, made.body]);
      meanings.set(name, made.at);
      if (made.sort) names.push({ text: written(name), sort: made.sort, at: made.at });
    }
  }
  const meaning = (decision: string, input: Env) => {
    const given = (name: string) => (Object.hasOwn(input, name) ? input[name] : null);
    return meanings.get(decision)?.(
      Object.fromEntries(inputs.map(({ name, sort }) => [` ${name}`, modelOf(given(name), sort)])),
    );
  };
  return { policy: build(bodies), meaning, random };
}
