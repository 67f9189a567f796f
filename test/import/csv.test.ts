import { describe, expect, test } from "vitest";
import { imported, refusals } from "./support.ts";

const CLEAN = `tier,amount,member,since,rate
gold,>= 1500.5,true,>= 2024-01-25,0.15
gold,< 1500.5,true,>= 2024-01-25,0.1
"silver, café",[100..2000),-,< 2024-01-25,0.05
`;
const rows = (decisions: string) => decisions.slice(decisions.indexOf("table: |"));
const semicolons = CLEAN.replaceAll(/,(?! café)/g, ";");

describe("a sheet as people save it", () => {
  test("gives its answers, under the file's name", () => {
    const { ask, notes, inputs } = imported("Loyalty rate.csv", CLEAN);
    expect(ask({ tier: "gold", amount: 1500.5, member: true, since: "2024-01-25" }, "Loyalty rate")).toBe(0.15);
    expect(ask({ tier: "gold", amount: 1500.499999, member: true, since: "2024-01-25" })).toBe(0.1);
    expect(ask({ tier: "café", amount: 100, since: "2024-01-24" })).toBe(0.05);
    expect(ask({})).toBeNull();
    expect(inputs.amount).toEqual({ type: ["number", "null"] });
    expect(notes).toContain('1:26 "rate" is taken for the only output');
    expect(notes).toMatch(/no row matches .*; an otherwise row now gives null/);
  });

  test.for<[string, string | Uint8Array, object?]>([
    ["a byte order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
    ["CR alone, and no last newline", CLEAN.trim().replaceAll("\n", "\r")],
    ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["windows-1252", Buffer.from(CLEAN, "latin1"), { encoding: "windows-1252" }],
    ["semicolons", semicolons],
    ["tabs", semicolons.replaceAll(";", "\t")],
    ["a sep= line", `sep=;\n${semicolons}`],
    ["decimal commas", semicolons.replaceAll(/(\d)\.(\d)/g, "$1,$2")],
    ["thousands", CLEAN.replace(">= 1500.5", '">= 1,500.5"').replace("[100..2000)", '"[100..2,000)"')],
    [
      "a title and empty rows",
      `Rates,,,,\nExported,2024-02-01,,,\n,,,,\n\n${CLEAN.replace("0.1\n", "0.1\n,,,,\n")}\n\n`,
    ],
    ["empty columns", CLEAN.replaceAll(/^(.+)$/gm, ",$1,,")],
    ["spaces around cells", CLEAN.replaceAll(/,(?! café)/g, " , ").replace('" ,', '",')],
    ["TRUE and True", CLEAN.replace("true", "TRUE").replace("true", "True")],
    ["quoted text", CLEAN.replaceAll("gold", '"""gold"""')],
    ["an empty cell for -", CLEAN.replace(",-,", ",,")],
    ["percentages", CLEAN.replace("0.15", "15%").replace("0.1\n", "10%\n").replace("0.05", "5.0%")],
    ["day first", CLEAN.replaceAll("2024-01-25", "25/01/2024")],
    ["month first", CLEAN.replaceAll("2024-01-25", "1/25/24")],
    ["dotted dates", CLEAN.replaceAll("2024-01-25", "25.01.2024")],
    ["month names", semicolons.replace("2024-01-25", "25-Jan-24").replaceAll("2024-01-25", "January 25, 2024")],
    ["typographic operators", CLEAN.replaceAll(">=", "≥")],
    ["marked headings", CLEAN.replace("tier", "in:tier").replace("rate", "rate (output)")],
    ["a row of marks", `Input,,,,Output\n${CLEAN}`],
  ])("reads the same with %s", ([, content, options]) => {
    const [variant, clean] = [imported("t.csv", content, options), imported("t.csv", CLEAN)];
    expect(rows(variant.decisions)).toBe(rows(clean.decisions));
    expect(variant.schema).toBe(clean.schema);
  });
});

describe("conventions", () => {
  test("overlapping rows make it FIRST, unless a hit policy is named", () => {
    const sheet = "age,band\n< 18,minor\n-,adult\n";
    const first = imported("t.csv", sheet);
    expect([first.ask({ age: 3 }), first.ask({ age: 30 })]).toEqual(["minor", "adult"]);
    expect(first.notes).toContain("the hit policy is FIRST");
    expect(imported("t.csv", sheet, { hit: "UNIQUE" }).findings).toEqual([expect.stringMatching(/^3:1 .*rule-1/)]);
    expect(imported("t.csv", `Hit policy: collect\n${sheet}`).ask({ age: 3 })).toEqual(["minor", "adult"]);
    expect(imported("t.csv", sheet, { hit: "PRIORITY", priority: "adult,minor" }).ask({ age: 3 })).toBe("adult");
    expect(imported("t.csv", "C+,age,points\n1,< 18,2\n2,-,3\n").ask({ age: 3 })).toBe(5);
  });

  test("a column that is only called like a hit policy stays an input", () => {
    expect(imported("t.csv", "A,B,out\n5,1,x\n7,1,y\n").ask({ A: 7, B: 1 })).toBe("y");
  });

  test("an id names the rows only if it counts them", () => {
    expect(imported("t.csv", "id,x,y\nR1,5,a\nR2,7,b\n").ask({ x: 7 })).toBe("b");
    expect(imported("t.csv", "id,x,y\n40,7,a\n41,7,b\n").ask({ id: 41, x: 7 })).toBe("b");
    expect(imported("t.csv", "when,condition,action\nday,wet,stay\n").ask({ when: "day", condition: "wet" })).toBe(
      "stay",
    );
  });

  test("several outputs, row names, notes and a default", () => {
    const sheet = "rule,zone,price,days,notes\nnear,home,4.5,1-2,by van\notherwise,,19,5-9,\n";
    const { ask, decisions } = imported("t.csv", sheet, { output: ["price", "days"] });
    expect(ask({ zone: "home" })).toEqual({ price: 4.5, days: "1-2" });
    expect(ask({ zone: "far" })).toEqual({ price: 19, days: "5-9" });
    expect(decisions).toMatch(/near +\| "home" .*\/\/ by van/);
    expect(imported("t.csv", "a,out:x,out:y\n1,2,3\n").ask({ a: 2 })).toBeNull();
  });

  test("the default row's name may have a capital, as a spreadsheet gives it", () => {
    const { ask } = imported("t.csv", "Hit policy: C+\nRule,zone,fee\nNear,home,4\nOtherwise,,19\n");
    expect([ask({ zone: "home" }), ask({ zone: "far" })]).toEqual([4, 19]);
  });

  test("cells may use other columns and FEEL", () => {
    const { ask } = imported(
      "t.csv",
      'Net (€),limit,code,tax\n<= limit,-,"starts with(?, ""A"")",limit - 3\n> limit,-,-,1.5 + 0.1\n',
    );
    expect(ask({ "Net (€)": 1, limit: 3.27183, code: "AB" })).toBe(0.27183);
    expect(ask({ "Net (€)": 9_999_999_999, limit: 3 })).toBe(1.6);
  });

  test("amounts as people type them", () => {
    const { ask } = imported("t.csv", 'x,y\n1,"$1,200.50"\n2,(7.25)\n3,7.25-\n4,１．５\n5,1.5E+3\nany,0\n');
    expect([1, 2, 3, 4, 5, 6].map((x) => ask({ x }))).toEqual([1200.5, -7.25, -7.25, 1.5, 1500, 0]);
    expect(imported("t.csv", "x,y (text)\n1,1.50\n2,n/a\n").ask({ x: 1 })).toBe("1.50");
  });

  test("a list of numbers is no decimal comma", () => {
    expect(imported("t.csv", "x;y\n1,2,3;low\n4,5;high\n").ask({ x: 5 })).toBe("high");
  });

  test("ranges as people type them", () => {
    const { ask } = imported("t.csv", "age,band\n0-17,minor\n18 to 64,adult\n65+,senior\n");
    expect([17, 18, 64, 65].map((age) => ask({ age }))).toEqual(["minor", "adult", "adult", "senior"]);
  });

  test("codes, odd text and names of columns stay text", () => {
    const sheet =
      'zip,age,why\n01234,< 18,age\n10115,-,=SUM(A1)\n<none>,-,"a | b // $(c) `d` ""e""\nf"\n__proto__,-,n/a\n';
    const { ask } = imported("t.csv", sheet);
    expect(["01234", "10115", "<none>", "__proto__"].map((zip) => ask({ zip, age: 3 }))).toEqual([
      "age",
      "=SUM(A1)",
      'a | b // $(c) `d` "e"\nf',
      "n/a",
    ]);
  });

  test("a row that can never fire is kept, and listed", () => {
    const { decisions, notes } = imported("t.csv", "x,y\n< 10,a\n< 5,b\n");
    expect(decisions).toContain('unreachable: ["rule-2"]');
    expect(notes).toMatch(/3:1 .*never fire/);
  });
});

test.for<[string, string | Uint8Array, string]>([
  ["a date with two readings", "d,y\n< 01/02/2024,a\n", "2:1 01/02/2024 may have its day or its month first"],
  ["a number with two readings", "x;y\n< 1,234;a\n", "2:1 1,234 can be read in two ways"],
  ["a typo among numbers", "x,y\n< 10,a\n>= 1O,b\n", '3:1 ">= 1O" is text, unlike the other cells of its column'],
  ["a day that does not exist", "d,y\n< 2023-02-30,a\n", '2:1 "2023-02-30" is no valid date'],
  ["a spreadsheet's error", "x,y\n1,5\n2,#DIV/0!\n", '3:3 "#DIV/0!" is text, unlike'],
  ["a word among amounts", "x,y\n1.5,a\nabout 2,b\n", '3:1 "about 2" is text, unlike'],
  ["a cut-off row", "x,z,y\n1,2,a\n3,4\n", "3:1 this row has no output"],
  ["a stray cell", "x,y\n1,a\n2,b\n3,c,d\n", "4:5 this cell's column has no heading"],
  ["an open quote", 'x,y\n1,a\n"2,b\n3,c\n', "3:1 a quote in this row is never closed"],
  ["no header", "< 5,a\n>= 5,b\n", "1:1 this row reads like a rule"],
  ["no rules", "x,y\n", "1:1 the table has no rules"],
  ["nothing", "", "1:1 found no header"],
  ["another encoding", Buffer.from("x,y\n1,café\n", "latin1"), "2:6 the file is not text in utf-8"],
  ["too many columns", `${"x,".repeat(200)}y\n`, "1:1 the sheet has more than 100 columns"],
  ["too many rows", `x,y\n${"1,a\n".repeat(50_001)}`, "the limit is 50000"],
])("refuses %s, with its position", ([, content, message]) => {
  expect(refusals("t.csv", content)).toEqual([expect.stringContaining(message)]);
});

test("an option settles each ambiguity", () => {
  expect(imported("t.csv", "d,y\n01/02/2024,a\n", { dates: "dmy" }).ask({ d: "2024-02-01" })).toBe("a");
  expect(imported("t.csv", "x;y\n1;1,234\n", { decimal: "," }).ask({ x: 1 })).toBe(1.234);
  expect(imported("t.csv", "x;y\n1;1,234\n", { decimal: "." }).ask({ x: 1 })).toBe(1234);
});

test("a row of totals is refused, and a rule for the value Total is kept", () => {
  const head = "loss,region,share\nPartial,north,0.25\nMinor,south,0.1\n";
  for (const last of ["Total,,0.35", "Total,-,0.35", "Total,,2", "Sum,-,=SUM(C2:C3)"])
    expect(refusals("t.csv", head + last)).toEqual(["4:1 this row looks like a total, not a rule"]);
  for (const last of ["Total,-,1", '"""Total""",,1'])
    expect(imported("t.csv", head + last).ask({ loss: "Total" })).toBe(1);
});

test.each([",-", "---,---"])("%s under the header is no rule", (line) => {
  expect(imported("t.csv", `tier,rate\n${line}\ngold,0.1\n`).ask({ tier: "gold" })).toBe(0.1);
});
