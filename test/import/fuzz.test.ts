import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PolicyError } from "../../generator/diagnostic.ts";
import { exportPolicy } from "../../generator/export/export.ts";
import { type Imported, importFile } from "../../generator/import/import.ts";
import { starterPolicy } from "../../generator/starter/starter.ts";
import { verify } from "../../generator/verify.ts";
import { scratch } from "../support/cli.ts";
import { column, compile, decision, model, rule, table } from "./support.ts";

const starter = compile(starterPolicy().schema, starterPolicy().decisions);
const SAMPLES = [
  ["camunda.dmn", readFileSync(new URL("dinner.dmn", import.meta.url), "utf8")],
  ["exported.dmn", exportPolicy(starter, "dmn").files[0].text],
  ["exported.csv", exportPolicy(starter, "csv").files[0].text],
  [
    "typed.csv",
    'Title\nU,tier,amount,since,out:rate,out:label\n1,"a, b",[1..5),< 25/01/2024,amount * 0.5,x\n2,not(a),>= 5,-,15%,"""y"""\n',
  ],
  [
    "ranges.csv",
    "Min Age,Max Age,load,hours,zip,fee\n18,29,0-2 kg,22:00-06:00,01000-01999,4\n30,,over 2 kg,6am-10pm,02000+,5\n",
  ],
  ["matrix.csv", "Size,Zone 1,Zone 2\nup to 5,1.50,2.50\n6 to <9,3.50,4.50\n"],
  [
    "flowable.dmn",
    model(
      decision(
        "d",
        table(
          'hitPolicy="FIRST"',
          column("x"),
          '<output name="y"/>',
          rule(["== 'a' || n % 2 > 0"], "n * 2"),
          rule(["#{collection:anyOf('a,b', x)}"], "empty x ? 1 : 2"),
          rule([`.endsWith("${"some text ".repeat(12)}")`], "3"),
        ),
      ),
    ).replace("urn:m", "urn:flowable"),
  ],
];

const PIECES = [
  ...`"'\`,;|\\<>()[]{}?*/-.#:= \n\t09éX😀\u0007\u2028`,
  "..",
  "//",
  "/*",
  "null",
  "not(",
  "otherwise",
  "1e99",
  "0.0000000000000001",
  "__proto__",
  "amount",
  "&#10;",
  "&#x85;",
];

/** Most edits go inside text and attributes, as XML that is not well-formed is refused at once. */
function mutated(text: string, edits: [number, number, string][]) {
  return edits.reduce((all, [where, cut, piece]) => {
    const places = all.startsWith("<")
      ? [...all.matchAll(/(?<=<text>[^<]*|(?:name|Ref|keywords|href)="[^"]*)/g)].map(({ index }) => index)
      : [];
    const at = where % 10 > 0 && places.length > 0 ? places[where % places.length] : where % (all.length + 1);
    return all.slice(0, at) + piece + all.slice(at + cut);
  }, text);
}

test.for(SAMPLES)("a mutated %s is refused in its own lines, or builds", { timeout: 600_000 }, async ([name, text]) => {
  const path = join(scratch(), name);
  const edit = fc.tuple(fc.noBias(fc.nat(100_000)), fc.constantFrom(0, 0, 1, 4), fc.constantFrom("", ...PIECES));
  let built = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      writeFileSync(path, mutated(text, edits));
      let result: Imported;
      try {
        result = await importFile(path);
      } catch (error) {
        if (!(error instanceof PolicyError)) throw error;
        for (const { span } of error.diagnostics) expect(span.file.path).toBe(path);
        expect(error.message).not.toMatch(/not valid (YAML|JSON)/);
        return;
      }
      if (result.findings.length === 0) verify(compile(result.texts.schema, result.texts.decisions));
      built++;
    }),
    { seed: 1, numRuns: Number(process.env.POLICYGEN_FUZZ ?? 100) },
  );
  expect(built).toBeGreaterThan(5);
});
