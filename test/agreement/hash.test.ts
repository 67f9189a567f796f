import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadPolicy } from "../../generator/compile.ts";
import { policyHash } from "../../generator/emit/hash.ts";
import { policygen, scratch } from "../support/cli.ts";
import { inputs } from "../support/policy.ts";
import { availableTargets } from "../support/targets.ts";

const FILES = {
  "schema.json": JSON.stringify(inputs({ kilos: { type: "integer", minimum: 0, maximum: 9 }, limit: { const: 2 } })),
  "decisions.yaml": `include: [more.yaml]
decisions:
  price:
    table: |
      row | kilos || euros
      light | <= limit || 4
      heavy | > limit || 0.1234567890123456789
`,
  "more.yaml": "decisions:\n  fee:\n    table: { file: fees.csv }\n  total: price + fee\n",
  "fees.csv": "kilos,fee\n<5,1\n>=5,2\n",
};

function edited(...edits: (readonly [file: string, from: string | RegExp, to: string])[]) {
  const files = { ...FILES };
  for (const [file, from, to] of edits) files[file] = files[file].replace(from, to);
  expect(files).not.toEqual(FILES);
  return policyHash(loadPolicy(scratch(files)));
}

test("the hash is blind to layout, comments, examples and the division into files", () => {
  expect([
    edited(["decisions.yaml", "light | <= limit || 4", "# Letters\n      light   | <= limit   || 4 // cheap"]),
    edited(["decisions.yaml", /\n/g, "\r\n"], ["fees.csv", /\n/g, "\r\n"], ["schema.json", /,/g, ",\n  "]),
    edited(["fees.csv", /,/g, ";"]),
    edited(["more.yaml", /$/, "examples:\n  one: { decision: fee, given: { kilos: 1 }, expect: 1 }\n"]),
    edited(
      ["more.yaml", "  total: price + fee\n", ""],
      ["decisions.yaml", "  price:", "  total: price + fee\n  price:"],
    ),
  ]).toEqual(Array(5).fill(policyHash(loadPolicy(scratch(FILES)))));
});

test("nor does it matter which file holds a type, a constant or an input", () => {
  const [Small, Large] = [9, 99].map((maximum) => ({ type: "integer", minimum: 0, maximum }));
  const [first, second] = [
    { $defs: { Small }, properties: { kilos: Small, limit: { const: 2 } }, required: ["kilos"] },
    { $defs: { Large }, properties: { count: Large }, required: ["count"] },
  ];
  const hash = (own: object, other: object) => {
    const [schema, shared] = [own, other].map((one) => JSON.stringify({ type: "object", ...one }));
    const decisions = FILES["decisions.yaml"].replace("more.yaml", "more.yaml, shared.json");
    const files = { ...FILES, "schema.json": schema, "shared.json": shared, "decisions.yaml": decisions };
    return policyHash(loadPolicy(scratch(files)));
  };
  expect(hash(second, first)).toBe(hash(first, second));
  expect(hash({ ...first, required: ["kilos"] }, { ...second, required: [] })).not.toBe(hash(first, second));
});

test("any edit to a rule changes it", () => {
  const hashes = [
    policyHash(loadPolicy(scratch(FILES))),
    edited(["schema.json", '"const":2', '"const":3']),
    edited(["decisions.yaml", "6789\n", "6788\n"]),
    edited(["decisions.yaml", "light", "letter"]),
    edited(["decisions.yaml", "    table", "    hit: FIRST\n    table"]),
    edited(["more.yaml", "+", "-"]),
    edited(["fees.csv", ",2", ",3"]),
  ];
  expect(new Set(hashes).size).toBe(hashes.length);
});

test("a line end within a constant counts, and so does a zone that only an example names", () => {
  const hash = (end: string, more = "") => {
    const schema = JSON.stringify(inputs({ text: { type: "string" }, end: { const: end } }));
    const decisions = `decisions:\n  line: text + end\n  hour: date and time(text).hour\n${more}`;
    return policyHash(loadPolicy(scratch({ "schema.json": schema, "decisions.yaml": decisions })));
  };
  const example = (suffix: string) =>
    `examples:\n  nine: { decision: hour, given: { text: "2027-01-04T09:00:00${suffix}" }, expect: 9 }\n`;
  expect(hash("\r\n")).not.toBe(hash("\n"));
  expect(hash("\n", example("@Europe/Berlin"))).not.toBe(hash("\n"));
  expect(hash("\n", example("+01:00"))).toBe(hash("\n"));
});

const GO_MAIN =
  'package main\n\nimport (\n\t"fmt"\n\n\t"MODULE/fees"\n)\n\nfunc main() { fmt.Println(fees.PolicyHash) }\n';

test.each(await availableTargets())("%s exports the one that check prints", async (target) => {
  const cwd = scratch(Object.fromEntries(Object.entries(FILES).map(([name, text]) => [`schema/fees/${name}`, text])));
  expect(policygen(["build", "--target", target], { cwd }).code).toBe(0);
  const out = join(cwd, "generated", target);
  const run = (command: string, ...args: string[]) =>
    execFileSync(command, args, { cwd: out, encoding: "utf8" }).trim();
  const read = {
    ts: async () => (await import(join(out, "fees.ts"))).policyHash,
    sh: () => run("bash", "-c", ". ./fees.sh; fees_hash"),
    py: () => run("python3", "-c", "import fees; print(fees.POLICY_HASH)"),
    go() {
      const [, module] = /^module (.*)/m.exec(readFileSync(join(out, "go.mod"), "utf8"));
      writeFileSync(join(out, "main.go"), GO_MAIN.replace("MODULE", module));
      return run("go", "run", ".");
    },
  };
  const { hashes } = JSON.parse(policygen(["check", "--json"], { cwd }).stdout);
  expect(hashes.fees).toMatch(/^[0-9a-f]{64}$/);
  expect(await read[target]()).toBe(hashes.fees);
});
