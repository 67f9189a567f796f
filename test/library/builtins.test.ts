// Each answer is written from docs/expressions.md or from the standard that it names.
import { describe, expect, test } from "vitest";
import { examine, verify } from "../../generator/verify.ts";
import { compile, inputs } from "../support/policy.ts";
import { answersEverywhere, type Case } from "./support.ts";

const whole = { type: "integer", minimum: -100, maximum: 100 };
const schema = {
  ...inputs({
    a: { type: "string" },
    b: { type: "string" },
    maybe: { type: ["string", "null"] },
    n: whole,
    m: whole,
    size: { type: "integer", minimum: 0, maximum: 2 ** 32 },
    day: { type: "string", format: "date" },
    numbers: { type: "array", items: whole },
    words: { type: "array", items: { type: "string" } },
    people: { type: "array", items: { $ref: "#/$defs/Person" } },
    person: { $ref: "#/$defs/Person" },
    scores: { type: "object", additionalProperties: whole },
  }),
  $defs: { Person: inputs({ name: { type: "string" }, age: whole }) },
};

const ofText = (expression: string, ...pairs: [string, unknown][]): Case => [
  expression,
  ...pairs.map(([a, answer]): [object, unknown] => [{ a }, answer]),
];
const ofTexts = (expression: string, ...rows: [string, string, unknown][]): Case => [
  expression,
  ...rows.map(([a, b, answer]): [object, unknown] => [{ a, b }, answer]),
];

const TEXT: Case[] = [
  ofText("upper case(a)", ["", ""], ["az{`é", "AZ{`É"], ["straße ǆ ﬃ", "STRASSE Ǆ FFI"], ["𐐨😀\0ā", "𐐀😀\0Ā"]),
  ofText("lower case(a)", ["AZ[@É", "az[@é"], ["ΟΔΟΣ ΣΑΣ Σ", "οδος σας σ"], ["İ", "i̇"]),
  ofText("trim(a)", ["", ""], [" \t\n", ""], ["\u00a0 a b\r\n", "a b"], ["é", "é"]),
  ofTexts("substring before(a, b)", ["a.b.c", ".", "a"], ["abc", "x", ""], ["abc", "", ""], ["a^]\\b", "^]\\", "a"]),
  ofTexts(
    "substring after(a, b)",
    ["a.b.c", ".", "b.c"],
    ["abc", "x", ""],
    ["abc", "", "abc"],
    ["aaa", "aa", "a"],
    ["x\ny z", " ", "z"],
    ["é😀\0z", "\0", "z"],
  ),
  ofText('split(a, "/")', ["/a//b/", ["", "a", "", "b", ""]], ["", [""]], ["1\n2", ["1\n2"]]),
  ofText('split(a, ".")', ["2.10.0", ["2", "10", "0"]]),
  ofText('split(a, "\\s*[,;]\\s*")', ["a , b;c,", ["a", "b", "c", ""]], ["", [""]]),
  ofText('split(a, "")', ["a😀b", ["a", "😀", "b"]]),
  ofText('matches(a, "^/users/[^/]+$")', ["/users/é😀", true], ["/users/7/x", false], ["x/users/7", false]),
  ofText('matches(a, "^\\d+$")', ["12", true], ["12\n", false], ["١٢", false]),
  ofText('matches(a, "^b $", "mix")', ["a\nB\nc", true], ["ab", false]),
  ofText('matches(a, "(?i)^\\p{L}[\\w-.]\\@$")', ["ж-@", true], ["1-@", false]),
  ofText('matches(a, "sk-[\\w-]{48}")', [`sk-sk-${"x".repeat(45)}`, true], [`a sk-${"x".repeat(47)}.`, false]),
  ofText('matches(a, "^.{2,3000}$")', ["x".repeat(3000), true], ["x".repeat(3001), false]),
  ofText('matches(a, "select.{1,100}from")', ["select select * from", true], ["selectfrom", false]),
  ofText('matches(a, "a.c", "q")', ["a.c", true], ["abc", false]),
  ofText('matches(a, "^(a+)+$")', [`${"a".repeat(3000)}!`, false]),
  ofText('replace(a, "(\\d+)-(\\d+)", "$2\\$$1$0")', ["x1-23 4-5y", "x23$11-23 5$44-5y"], ["none", "none"]),
  ofText('replace(a, "^0*", "")', ["007", "7"], ["7", "7"]),
  ofText('replace(input: a, replacement: "<$0>", pattern: "\\.")', ["a.b", "a<.>b"]),
  ofTexts('replace(a, "\\{\\w+\\}", b)', ["hi {name}!", "$0\\", "hi $0\\!"]),
  ['[upper case(maybe), trim(maybe), replace(maybe, "a+", "")]', [{}, [null, null, null]]],
];

// The order in section 11 of SemVer 2.0.0, and on from there.
const VERSIONS =
  "0.9.99 1.0.0-2 1.0.0-10 1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-alpha-1 1.0.0-beta 1.0.0-beta.2 1.0.0-beta.11 1.0.0-rc.1 1.0.0 2.9.0 2.10.0 99999999999999999998.0.0 99999999999999999999.0.0".split(
    " ",
  );

const IDENTIFIERS: Case[] = [
  ofTexts(
    "compare versions(a, b)",
    ...VERSIONS.flatMap((a, i) => VERSIONS.map((b, j): [string, string, unknown] => [a, b, Math.sign(i - j)])),
    ["1.0.0+a-1", "1.0.0+b", 0],
    ["v2.9", "2.9.0", 0],
    ...["", "latest", "1.02.0", "1.2.3.4", "1.0.0-01", "1.0.0-"].map((a): [string, string, unknown] => [a, "1", null]),
  ),
  ofText(
    'cidr contains("10.20.0.0/14", a)',
    ["10.19.255.255", false],
    ["10.20.0.0", true],
    ["10.23.255.255", true],
    ["10.24.0.0", false],
    ["::ffff:10.21.0.1", true],
    ["::a14:1", false],
    ["010.20.0.1", null],
    ["10.20.0", null],
    ["10.20.0.256", null],
  ),
  ofText(
    'cidr contains("2001:db8::/33", a)',
    ["2001:DB8:7fff::1", true],
    ["2001:db8:8000::", false],
    ["32.1.13.184", false],
    ["2001:db8::1::", null],
    ["2001:db8::1%eth0", null],
  ),
  ofTexts(
    "cidr contains(a, b)",
    ["0.0.0.0/0", "255.255.255.255", true],
    ["::/0", "1.2.3.4", false],
    ["10.1.2.3/8", "10.9.9.9", true],
    ["::1", "0:0:0:0:0:0:0:1", true],
    ["::ffff:10.0.0.0/104", "10.1.1.1", true],
    ["10.0.0.0/33", "10.0.0.0", null],
    ["10.0.0.0/", "10.0.0.0", null],
  ),
  // The published values of MurmurHash3_x86_32 with seed 0, and one from Python's mmh3.
  [
    "bucket(a, size)",
    [{ a: "", size: 2 ** 32 }, 0],
    [{ a: "test", size: 2 ** 32 }, 0xba6bd213],
    [{ a: "Hello, world!", size: 2 ** 32 }, 0xc0363e43],
    [{ a: "The quick brown fox jumps over the lazy dog", size: 2 ** 32 }, 0x2e4ff723],
    [{ a: "\0\0\0\0", size: 2 ** 32 }, 0x2362f9de],
    [{ a: "é€😀x", size: 2 ** 32 }, 2349565238],
    [{ a: "test", size: 100 }, 0xba6bd213 % 100],
    [{ a: "test", size: 0 }, null],
  ],
];

const [ann, bob, cy] = [
  { name: "Ann", age: 30 },
  { name: "Bob", age: 20 },
  { name: "Cy", age: 30 },
];
const many = Array.from({ length: 150 }, (_, at) => ((at * 37) % 61) - 30);
const at = (n: number, answer: unknown): [object, unknown] => [{ numbers: [1, 2, 3], n }, answer];

const LISTS: Case[] = [
  ["sort(numbers, function(x, y) x > y)", [{ numbers: [] }, []], [{ numbers: many }, many.toSorted((x, y) => y - x)]],
  ["sort(people, function(x, y) x.age > y.age).name", [{ people: [bob, cy, ann] }, ["Cy", "Ann", "Bob"]]],
  ["sort(people, function(x, y) y.age > x.age).name", [{ people: [cy, bob, ann] }, ["Bob", "Cy", "Ann"]]],
  ["sort(people, elder).name", [{ people: [bob, cy, ann] }, ["Ann", "Cy", "Bob"]]],
  ["sort(list: numbers, precedes: function(x: number, y: number) abs(x - n) < abs(y - n))", at(3, [3, 2, 1])],
  ["insert before(numbers, n, 0.5)", at(1, [0.5, 1, 2, 3]), at(-1, [1, 2, 0.5, 3]), at(0, null), at(4, null)],
  ["remove(numbers, n)", at(2, [1, 3]), at(-3, [2, 3]), at(4, null)],
  ["list replace(numbers, n, null)", at(-1, [1, 2, null]), at(0, null)],
  ["list replace(numbers, function(item, new) item < new, n)", at(2, [2, 2, 3])],
  ["union(numbers, [3, 4.5, 1])", at(0, [1, 2, 3, 4.5]), [{ numbers: many }, [...new Set(many), 4.5]]],
  ["distinct values(words)", [{ words: many.map(String) }, [...new Set(many.map(String))]]],
  ["for i in n..m return i * 2", [{ n: -1, m: 1 }, [-2, 0, 2]], [{ n: 1, m: 0 }, [2, 0]], [{ n: 4, m: 4 }, [8]]],
  [
    "for i in 1..n, j in i..2 return [i, j]",
    [
      { n: 2 },
      [
        [1, 1],
        [1, 2],
        [2, 2],
      ],
    ],
  ],
  ["n in (for i in 1..3 return i * i)", [{ n: 4 }, true], [{ n: 2 }, false]],
  ["some i in 2..9 satisfies modulo(n, i) = 0", [{ n: 49 }, true], [{ n: 11 }, false]],
  ['for d in @"2024-02-28"..@"2024-03-01" return d > day', [{ day: "2024-02-29" }, [false, false, true]]],
  ["n in [[1..3), 7, (10..12]]", [{ n: 2 }, true], [{ n: 3 }, false], [{ n: 7 }, true], [{ n: 12 }, true]],
  ["flatten(for x in numbers return if x = n then null else [x, x])", at(2, [1, 1, null, 3, 3])],
  ["for x in numbers, y in (if x = n then null else [x]) return y", at(2, null), at(0, [1, 2, 3])],
  ["sublist(length: 1, list: numbers, start position: n)", at(2, [2])],
];

const of = (numbers: number[], answer: unknown): [object, unknown] => [{ numbers }, answer];

const STATISTICS: Case[] = [
  ["median(numbers)", of([8, 2, 5], 5), of([8, 2, 5, 1], 3.5), of([], null)],
  ["median(for x in numbers return x / 3) * 3", of([9, 3, 6, 30], 7.5)],
  ["median(n, 0.5, 2)", [{ n: 1 }, 1]],
  ["mode(numbers)", of([3, 6, 1, 6, 3], [3, 6]), of([], [])],
  ["mode(1, n, 1.0, null)", [{ n: 1 }, null]],
  ["product(numbers)", of([2, -3, 4], -24), of(Array(10).fill(100), 1e20), of([], null)],
  ["stddev(numbers)", of([1, 3, 5], 2), of([7, 7], 0), of([7], null), of([0, 2], Math.SQRT2)],
  ofText("number(a)", ["-12.50", -12.5], ["007", 7], ["", null], ["1,5", null], ["1 ", null]),
  ofText('number(a, ".", ",")', ["1.234.567,8", 1234567.8], ["1,2,3", null]),
];

const CONTEXTS: Case[] = [
  ['context put(person, "age", "old")', [{ person: ann }, { name: "Ann", age: "old" }]],
  ['context put({p: person}, ["p", "n"], n)', [{ person: ann, n: 1 }, { p: { ...ann, n: 1 } }]],
  [
    "context put(scores, a, 0.5)",
    [
      { scores: { x: 1, y: 2 }, a: "x" },
      { x: 0.5, y: 2 },
    ],
    [{ scores: {}, a: "" }, { "": 0.5 }],
  ],
  ["context merge([person, {age: 1, tall: true}])", [{ person: ann }, { name: "Ann", age: 1, tall: true }]],
  ["get entries(context merge([{x: 9, z: 9}, scores])).value", [{ scores: { x: 1, y: 2 } }, [1, 2, 9]]],
  ["context merge(people)", [{ people: [ann, bob] }, bob]],
  [
    "context(for p in people return {key: p.name, value: p.age})",
    [{ people: [bob, ann] }, { Ann: 30, Bob: 20 }],
    [{ people: [ann, ann] }, null],
  ],
  ['context([{key: "x", value: n}]).x', [{ n: 3 }, 3]],
  [
    "get entries({y: n, x: 2})",
    [
      { n: 1 },
      [
        { key: "y", value: 1 },
        { key: "x", value: 2 },
      ],
    ],
  ],
  [
    "[maybe instance of string, n instance of string, people instance of list<Person>, person instance of context<age: number>, day instance of date and time, null instance of Any]",
    [{ n: 1, people: [], person: ann, day: "2026-01-01" }, [false, false, true, true, false, false]],
  ],
  ["if maybe instance of string then string length(maybe) else 0", [{ maybe: "ab" }, 2]],
];

const elder = {
  parameters: { x: null, y: null },
  table: "row | x.age - y.age || first\nolder | > 0 || true\ntwin | 0 || x.name < y.name\nyounger | < 0 || false",
};

describe("text, lists and contexts", () => {
  answersEverywhere(schema, [...TEXT, ...IDENTIFIERS, ...LISTS, ...STATISTICS, ...CONTEXTS], { elder });
});

test("the prover tells ranges of addresses and of versions apart", () => {
  const table = (...cells: string[]) => ({
    table: ["row | a || n", ...cells.map((cell, at) => `r${at} | ${cell} || ${at}`), "otherwise | - || -1"].join("\n"),
  });
  const net = table(
    ...["10.0.0.0/9", "10.128.0.0/9", "2001:db8::/33", "2001:db8:8000::/33", "10.1.0.0/16"].map(
      (range) => `cidr contains("${range}", ?)`,
    ),
  );
  const age = table('compare versions(?, "2.9.0") <= 0', 'compare versions(?, "2.10.0") >= 0');
  const found = examine(compile(schema, { decisions: { net, age }, accept_null: ["net", "age"] }));
  expect(found.map(({ message }) => message)).toEqual([
    expect.stringMatching(/rows "r0" and "r4" both match .*"10\.1\./),
  ]);
});

test("ordering text against a version gets a hint", () => {
  const table = 'row | a || old\nyes | < "2.9.0" || true\notherwise | - || false';
  const decisions = { old: { table }, fine: 'a < "m" or a = "2.9.0" or compare versions(a, "2.9.0") = 0' };
  const notes = verify(compile(schema, { decisions })).filter(({ help }) => help?.includes("compare versions"));
  expect(notes.map(({ span }) => span.file.text.slice(span.start, span.end))).toEqual([
    expect.stringContaining("2.9.0"),
  ]);
});
