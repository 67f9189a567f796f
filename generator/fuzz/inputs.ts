import { encodeFields, encodeInput, isObject } from "../interpret/codec.ts";
import type { EntryInputs } from "../interpret/enter.ts";
import { decimalText } from "../ir/describe.ts";
import type { Expr } from "../ir/expr.ts";
import type { Decision, Entry, Func, Policy } from "../ir/policy.ts";
import { isOrdered, type Json } from "../ir/type.ts";
import { tableExprs, visitAll } from "../ir/walk.ts";
import { asWidened } from "../ir/wide.ts";
import { AWKWARD_TEXTS, type Hints, type Random, randomValue } from "./values.ts";

/** The constants that a function and its callees use. */
export function hintsFor(root: Func): Hints {
  const texts = new Set<string>();
  const numbers = new Map<string, { units: number; scale: number }>();
  const funcs = new Set([root]);
  const visit = (expr: Expr): void => {
    if (expr.kind === "call" && !expr.func.routine) funcs.add(expr.func);
    if (expr.kind === "call") for (const sample of expr.samples ?? []) texts.add(sample);
    if (expr.kind === "literal" && typeof expr.value === "string") texts.add(expr.value);
    if (expr.kind === "literal" && typeof expr.value === "number" && isOrdered(expr.type)) {
      const scale = expr.type.kind === "number" ? expr.type.scale : 0;
      numbers.set(`${expr.value} ${scale}`, { units: expr.value, scale });
    }
    const widened = expr.kind === "literal" && typeof expr.value === "bigint" && asWidened(expr.value);
    if (widened) numbers.set(widened.join(" "), { units: widened[0], scale: widened[1] });
  };
  for (const { body } of funcs)
    for (const expr of body.kind === "table" ? tableExprs(body) : [body]) visitAll(expr, visit);
  return { texts: [...texts], numbers: [...numbers.values()] };
}

/** Those, and texts that a policy may or may not take for them: in another case, padded, or spelling a number. */
export function hintsAround(root: Func): Hints {
  const { texts = [], numbers = [] } = hintsFor(root);
  const near = texts.flatMap((text) => [text, text, text.toUpperCase(), text.toLowerCase(), ` ${text} `]);
  return { texts: [...near, ...numbers.map(({ units, scale }) => decimalText(units, scale))], numbers };
}

const STRAY_VALUES: readonly Json[] = [
  null,
  true,
  0,
  -1,
  0.5,
  1e300,
  -1e-300,
  2 ** 53,
  "1",
  "",
  [],
  {},
  [null],
  "2026-02-30",
  "24:00:00",
  "P",
  "PT1.S",
];

/** Other spellings of a value, most of them valid: more places, a tie, a zone. */
function respell(json: Json, random: Random): Json {
  if (typeof json === "number") {
    if (Math.abs(json) >= 1e21) return json;
    const digits = json.toFixed(random.int(0, 8));
    return (
      Number(
        `${digits}${digits.includes(".") ? "" : "."}${random.pick(["5", "49999999", "50000001", "9999999999"])}`,
      ) || 0
    );
  }
  if (typeof json !== "string" || !/\d\d:\d\d/.test(json)) return random.pick(AWKWARD_TEXTS);
  return json.replace(/Z?$/, random.pick(["", "Z", "+05:30", "-23:59", "9Z", "+24:00"]));
}

/** `json` with one part changed, dropped or added. */
function disturb(json: Json, random: Random): Json {
  if (Array.isArray(json) && json.length > 0 && random.chance(0.8)) {
    const at = random.int(0, json.length - 1);
    return json.with(at, disturb(json[at], random));
  }
  if (!isObject(json) || random.chance(0.05))
    return random.chance(0.6) ? respell(json, random) : random.pick(STRAY_VALUES);
  const entries = Object.entries(json) as [string, Json][];
  const at = random.int(0, entries.length);
  const [key, value] = entries[at] ?? [random.pick(AWKWARD_TEXTS), null];
  return Object.fromEntries(
    entries.toSpliced(at, 1, ...(random.chance(0.15) ? [] : [[key, disturb(value, random)] as [string, Json]])),
  );
}

const sometimesDisturbed = (json: Json, random: Random): Json => (random.chance(0.25) ? disturb(json, random) : json);

/** Mostly valid inputs, some of them oddly spelled, and some that have to be refused. */
export function randomInputs({ inputs, func }: Decision, count: number, random: Random): Json[] {
  const hints = hintsFor(func);
  return Array.from({ length: count }, () => {
    const values = inputs.map(({ type }) => randomValue(type, random, hints));
    return sometimesDisturbed(encodeFields(inputs, values), random);
  });
}

function randomFileText(json: Json, random: Random): string {
  const text = JSON.stringify(sometimesDisturbed(json, random), null, random.pick([0, 0, 2]));
  if (random.chance(0.9)) return text;
  const at = random.int(0, text.length);
  const spoiled = [
    text.slice(0, at),
    `${text.slice(0, at)}${random.pick([...',:"\\ }0e'])}${text.slice(at)}`,
    `\ufeff${text.replaceAll("\n", "\r\n")}`,
  ];
  // A cut through a surrogate pair could not be written to a file.
  return Buffer.from(random.pick(spoiled)).toString();
}

/** Calls of an entry point, on documents that tend to mention its arguments and its time. */
export function randomCalls({ bindings }: Policy, entry: Entry, count: number, random: Random): EntryInputs[] {
  const own = hintsFor((entry.value ?? entry.shell?.func) as Func);
  return Array.from({ length: count }, () => {
    const args = entry.arguments.map(({ declared }) => encodeInput(declared, randomValue(declared, random)));
    const now = random.int(1e9, 2e9);
    const texts = args.filter((arg) => typeof arg === "string");
    const times = [0, -1, 30, -600, 100_000].map((offset) => ({ units: now + offset, scale: 0 }));
    const hints = {
      texts,
      numbers: [...random.times(5, 5, () => random.pick(own.numbers?.length ? own.numbers : times)), ...times],
    };
    const files = bindings.documents
      .filter(() => entry.external && random.chance(0.85))
      .map(({ file, keyed, content }) => {
        const json = encodeInput(content, randomValue(content, random, hints));
        const whole = keyed
          ? Object.fromEntries([
              [random.pick(AWKWARD_TEXTS), {}],
              [texts[0] ?? "", json],
            ])
          : json;
        return [file, { text: randomFileText(whole, random), modified: now - random.pick([0, 30, 100_000]) }];
      });
    return { arguments: args, now, files: Object.fromEntries(files) };
  });
}
