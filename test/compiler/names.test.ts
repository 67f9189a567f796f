import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadPolicy } from "../../generator/compile.ts";
import { TARGET_IDS } from "../../generator/emit/target.ts";
import { findPolicies } from "../../generator/load/find.ts";
import { emitTarget } from "../../generator/targets/emit.ts";
import { words } from "../../generator/words.ts";
import { ROOT } from "../support/cli.ts";
import { compile, inputs } from "../support/policy.ts";

const identifiersIn = (text: string): string[] => text.match(/\b[A-Za-z_]\w*/g) ?? [];

/** Code without its comments and texts, which are the policy's own. */
const bare = (code: string): string =>
  code.replace(/"(?:[^"\\\n]|\\.)*"|\/\*[\s\S]*?\*\/|(?:\/\/|#) .*|\b[0-9a-f]{64}\b/g, " ");

/** The end of a name, if it is a number or a word with one. */
const numberedEnd = (name: string): string | undefined =>
  /[a-z]+ ?\d+$/.exec(words(name).join(" "))?.[0].replace(" ", "");

function textUnder(folder: string): string {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8")).join("\n");
}

/** The numbered ends that hand-written text has, such as `utf8` or `ipv4`. */
const endsIn = (text: string): string[] => identifiersIn(text).flatMap((name) => numberedEnd(name) ?? []);

const IN_TEMPLATES = [...endsIn(textUnder(join(ROOT, "templates"))), "int64", "float64"];
/** These numbers are no counters: the bounds of a check that inputs of many names share, and a constant's own value. */
const BOUNDS = /^decimal (minus )?\d|\b(from|to) ?(minus ?)?\d/;
const LAST_RESORT = /^(the |decide |read |write |held )?(second|third|fourth|fifth) \w/;
const EXPRESSION_TEXT = /^n\d+ [a-z]{3}|\b(get or else|get value|if \w+ then|from inputs)\b|^constant$/;

function oddNames(code: string, ownText: string): string[] {
  const known = new Set([...IN_TEMPLATES, ...endsIn(ownText)]);
  const written = new Set(identifiersIn(ownText).map((name) => words(name).join(" ")));
  return [...new Set(identifiersIn(bare(code)))].filter((name) => {
    const [spelled, end] = [words(name).join(" "), numberedEnd(name)];
    const isNumbered = end !== undefined && !known.has(end) && !BOUNDS.test(spelled);
    return isNumbered || (!written.has(spelled) && (LAST_RESORT.test(spelled) || EXPRESSION_TEXT.test(spelled)));
  });
}

test("the scan finds each kind of odd name", () => {
  const odd = "CONSTANT13 HeldReading2 read_version_2 n100UsedPct getOrElseStoredAt secondItem decideTotalFromInputs";
  expect(oddNames(`${odd} WINDOW_5H ipv4 usedPct // item2`, "ipv4")).toEqual(odd.split(" "));
});

const TEMPLATE_TEXT = textUnder(join(ROOT, "templates"));

test.each(
  ["schema", "examples"].flatMap((folder) => findPolicies(join(ROOT, folder))).map((path) => path.slice(ROOT.length)),
)("no name in the code for %s is numbered or spells an expression", { timeout: 120_000 }, async (path) => {
  const policy = loadPolicy(join(ROOT, path));
  const ownText = textUnder(join(ROOT, path)) + TEMPLATE_TEXT;
  const files = (await Promise.all(TARGET_IDS.map((target) => emitTarget(policy, target)))).flat();
  expect(files.length).toBeGreaterThan(3);
  expect(files.flatMap((file) => oddNames(file.text, ownText).map((name) => `${file.path}: ${name}`))).toEqual([]);
});

const codeOf = async (policy: ReturnType<typeof compile>): Promise<string> =>
  (await Promise.all(TARGET_IDS.map((target) => emitTarget(policy, target))))
    .flat()
    .map(({ text }) => text)
    .join("\n");

test("a check's name leaves out the ends that the schema does", async () => {
  const types = [{ type: "integer" }, { type: "integer", minimum: 0 }, { type: "number", maximum: 5 }];
  const names = ["age", "pets", "cars", "kids", "rooms", "doors", "beds", "floors", "tax", "fee", "rent", "tip"];
  const schema = inputs(Object.fromEntries(names.map((name, at) => [name, types[at % 3]])));
  const code = await codeOf(compile(schema, `decisions:\n  all: "{${names.map((name) => `${name}: ${name}`)}}"`));
  expect(identifiersIn(bare(code)).filter((name) => /\d{9}|\winfinity/i.test(name))).toEqual([]);
  for (const name of ["readInteger", "readIntegerFrom0", "readNumberUpTo5"])
    expect(identifiersIn(code)).toContain(name);
});

test("traced decisions that give the same type share one that is named after it", async () => {
  const schema = inputs({ age: { type: "integer", minimum: 0, maximum: 99 } });
  const decisions = `trace: true
decisions: { adult: age > 17, senior: age > 64, months: age * 12, days: age * 365, fee: age * 0.5, tip: age * 0.1 }`;
  const code = await codeOf(compile(schema, decisions));
  expect(oddNames(code, decisions + TEMPLATE_TEXT)).toEqual([]);
  for (const [name, type] of Object.entries({ adult: "Boolean", days: "Integer", tip: "Number" }))
    expect(code).toMatch(new RegExp(`function ${name}Traced\\(.*\\): Traced${type} `));
  const finer = await codeOf(compile(schema, decisions.replace("fee:", "tax: age * 0.19, duty: age * 0.07, fee:")));
  for (const name of ["TracedTenths", "TracedHundredths"]) expect(finer).toContain(`export interface ${name} `);
});

test("the shell library of the spend cap is short enough to read", () => {
  expect(readFileSync(join(ROOT, "generated/sh/spend-cap.sh"), "utf8").split("\n").length).toBeLessThanOrEqual(1500);
});
