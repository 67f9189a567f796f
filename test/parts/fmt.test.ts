import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Faults } from "../../generator/diagnostic.ts";
import { formatFiles } from "../../generator/format/format.ts";
import { child, type Node, snippetOf, toJson } from "../../generator/ir/tree.ts";
import { parseYaml } from "../../generator/load/parse-data.ts";
import { splitTable } from "../../generator/load/table-text.ts";
import { policygen, scratch } from "../support/cli.ts";
import { SCHEMA } from "./support.ts";

const format = (text: string) => formatFiles("a.yaml", () => Buffer.from(text))[0]?.after;

const RAGGED = `# A comment   stays.
decisions:
  a:   { expression: "1 |  2" }
  b:
    context:
      inner:
        table: &t |-  # here too
          row|x|  y||out|more

          # so does | this
            \`a|b\` | "東京|" |-||1|2 //  note |  kept
          é👍🏽|<5|"x"   ||   333|4   
          otherwise|-|-||null
  c: { table: *t }
  d: { table: "row|x||y\\na|-||1" }
`;
const ALIGNED = RAGGED.replace("row|x|  y||out|more", "row       | x       | y   || out  | more")
  .replace('  `a|b` | "東京|" |-||1|2 //', '`a|b`     | "東京|" | -   || 1    | 2  //')
  .replace('é👍🏽|<5|"x"   ||   333|4   ', 'é👍🏽       | <5      | "x" || 333  | 4')
  .replace("otherwise|-|-||null", "otherwise | -       | -   || null");

test.each([
  ["LF", (text: string) => text],
  ["a BOM and CRLF", (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["CR", (text: string) => text.replaceAll("\n", "\r")],
  ["no last line end", (text: string) => text.slice(0, text.indexOf("\n  c:"))],
])("aligns cells by their width on screen, and changes nothing else: %s", (_, saved) => {
  expect(format(saved(RAGGED))).toBe(saved(ALIGNED));
});

test("property: it keeps every cell and every other character, and a second run changes nothing", () => {
  const cell = fc.constantFrom(
    "-",
    "< 5",
    '"a | b"',
    '"x//y"',
    "`p||q`",
    "語",
    "1 /",
    "#",
    '"\\""',
    "a  b",
    "x".repeat(70),
  );
  const space = fc.constantFrom("", " ", "   ", "\t", "\u00a0");
  const aside = fc.constantFrom("", "", "\n", "\n  \n", "\n      # a | b", "\n      ---|---", "\n        // c");
  const row = fc.tuple(
    fc.array(fc.tuple(space, cell, space), { minLength: 3, maxLength: 3 }),
    fc.constantFrom("", " // n |  m "),
    aside,
  );
  const meaning = (text: string) => {
    const faults = new Faults();
    const body = child(child(parseYaml({ path: "", text: text.replace("\ufeff", "") }, faults), "decisions"), "a");
    const { header, rows } = splitTable(snippetOf(child(body, "table") as Node), faults);
    const lines = [header, ...rows].map((one) => [
      one.name,
      one.inputs.map(({ text }) => text),
      one.outputs.map(({ text }) => text),
      one.note,
    ]);
    return [lines, toJson(child(body, "description") as Node)];
  };
  const files = fc.tuple(
    fc.array(row, { minLength: 2, maxLength: 6 }),
    fc.constantFrom("|", "|-", "|+", "|2"),
    fc.boolean(),
  );
  const property = fc.property(files, ([rows, style, isWindows]) => {
    const lines = rows.map(([cells, note, after], at) => {
      const [a, b, c] = cells.map((parts) => parts.join(""));
      return `      ${" ".repeat(at % 3)}r${at}|${a}|${b}||${c}${note}${after}\n`;
    });
    const plain = `decisions:\n  a:\n    table: ${style}\n${lines.join("")}    # end\n    description: "a |  b"\n`;
    const text = isWindows ? `\ufeff${plain.replaceAll("\n", "\r\n")}` : plain;
    const once = format(text);
    const squeezed = (all: string) => all.replace(/[ \t\u00a0]/g, "");
    expect(meaning(once)).toEqual(meaning(text));
    expect(squeezed(once)).toBe(squeezed(text));
    expect(format(once)).toBe(once);
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.POLICYGEN_FUZZ ?? 150) });
});

test("the command follows includes, keeps links and modes, and with --check only shows", () => {
  const cwd = scratch({
    "schema/p/schema.json": SCHEMA,
    "schema/p/decisions.yaml": "include: [link.yaml]\n",
    "real.yaml": RAGGED,
  });
  const [real, link] = [join(cwd, "real.yaml"), join(cwd, "schema/p/link.yaml")];
  symlinkSync(real, link);
  chmodSync(real, 0o640);
  expect(policygen(["fmt", "--check"], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^not aligned: schema\/p\/link.yaml\n.*^\+ +row {7}\| x/ms),
  });
  expect(readFileSync(real, "utf8")).toBe(RAGGED);
  expect(policygen(["fmt"], { cwd })).toMatchObject({ code: 0, stdout: "aligned: schema/p/link.yaml\n" });
  expect([readFileSync(real, "utf8"), statSync(real).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual([
    ALIGNED,
    0o640,
    true,
  ]);
  expect(policygen(["fmt", "--check", "real.yaml"], { cwd })).toMatchObject({ code: 0, stdout: "" });
});

test("a table that cannot be split is an error at its line", () => {
  expect(() => format(RAGGED.replace("333|4", "333"))).toThrow(
    "a.yaml:12:11: error: this row has 2 input and 1 output cells",
  );
});
