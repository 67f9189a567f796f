import { describe, expect, test } from "vitest";
import { imported, refusals } from "./support.ts";

const sheet = (heading: string, cells: string[]) =>
  `${heading},out\n${cells.map((cell, index) => `"${cell}",r${index + 1}`).join("\n")}\n`;
const rowsFor = (cells: string[], values: unknown[], heading = "x") => {
  const { ask } = imported("t.csv", sheet(heading, cells));
  return values.map((x) => Number(String(ask({ x })).slice(1)) || null);
};

describe("a range in a cell", () => {
  test.for([
    ["0-3 lb", "3-8\u00a0lbs", "8+ lb"],
    ["0lb – 3lb", "3lb to 8lb", "over 8 lb"],
    ["up to 3", "between 3 and 8", "more than 8"],
    ["3 or less", "over 3 up to 8", "above 8"],
    ["At most 3", ">3-8", "8 and over"],
    ["<= 3 m²", "> 3 m² and <= 8 m²", "> 8 m²"],
    ["$0-$3", "from $3 to $8", "$8+"],
    ["0-300%", "300%-800%", "800%+"],
  ])("%s, %s, %s", (cells) => {
    expect(rowsFor(cells, [0.5, 3, 3.01, 8, 8.01])).toEqual([1, 1, 2, 2, 3]);
  });

  test("leaves out an end where its words do", () => {
    expect(rowsFor(["under 3", "3 to <8", "at least 8"], [2.9, 3, 7.9, 8])).toEqual([1, 2, 2, 3]);
    expect(rowsFor(["-10--5", "-4 to 4 °C", "7 °C"], [-7, 0, 7, 6])).toEqual([1, 2, 3, null]);
  });

  test("with a decimal comma", () => {
    const { ask } = imported("t.csv", "x;y\n0,5-2,5 kg;a\nover 2,5 kg;b\n");
    expect([0, 0.5, 2.5, 2.6].map((x) => ask({ x }))).toEqual([null, "a", "a", "b"]);
  });

  test.for([
    ["07:00-19:00", "19:00-07:00"],
    ["7:00 - 18:59", "19:00 - 6:59"],
    ["7am-7pm", "7 PM to 7 AM"],
    ["07:00-19:00", "19:00-24:00, 00:00-07:00"],
  ])("of times: %s and %s", (cells) => {
    const times = ["00:00:00", "06:59:30", "07:00:00", "18:59:30", "19:00:00", "23:59:59"];
    expect(rowsFor(cells, times)).toEqual([2, 2, 1, 1, 2, 2]);
  });

  test("of times is text in an output", () => {
    expect(imported("t.csv", "x,hours\n1,09:00-17:00\n").ask({ x: 1 })).toBe("09:00-17:00");
  });

  test("of dates", () => {
    const cells = ["before 2030-03-01", "2030-03-01 - 2030-03-31", "from 1 Apr 2030"];
    expect(rowsFor(cells, ["2030-02-28", "2030-03-01", "2030-03-31", "2030-04-01"])).toEqual([1, 2, 2, 3]);
  });

  test("of codes compares their text", () => {
    expect(rowsFor(["0100-0499", "0500", "1000-4999"], ["0100", "0500", "0501", "4999"])).toEqual([1, 2, null, 3]);
    expect(imported("t.csv", sheet("x", ["0100-0499"])).ask({ x: "02" })).toHaveProperty("error");
    expect(rowsFor(["00-09", "10-23"], [9, 10], "x (integer)")).toEqual([1, 2]);
  });

  test("is a label where the heading says so, or among many labels", () => {
    expect(rowsFor(["18-24", "25+", "unknown"], ["18-24", "25+"], "x (text)")).toEqual([1, 2]);
    expect(rowsFor(["7-11", "Aldi", "Under Armour", "Spar"], ["7-11", "Under Armour"])).toEqual([1, 3]);
  });

  test("long identifiers stay themselves", () => {
    const ids = ["9007199254740992", "9007199254740993"];
    expect(rowsFor(ids, ids)).toEqual([1, 2]);
  });

  test.for<[string[], string]>([
    [["0-500 g", "1-2 kg"], "3:1 this column has both g and kg"],
    [["500g-1kg"], "2:1 this column has both g and kg"],
    [["0-50k", "50k+"], "2:1 the k in 0-50k may be a unit or a multiplier"],
    [["0-5", "6-9", "heavy"], '4:1 "heavy" is text'],
    [["1000-1999", "02000-02999"], "2:1 1000 is shorter than other codes"],
    [["Mon-Fri", "Sat"], "2:1 Mon-Fri may be a range or a label"],
    [["Nov 1 - Feb 28", "1 Mar to 31 Oct"], "2:1 Nov 1 - Feb 28 may be a range or a label"],
    [["1 Mar - 9 Mar"], "2:1 1 Mar - 9 Mar may be a range or a label"],
    [["3.0.0", "< 2.10.0"], "3:1 < 2.10.0 may be a range or a label"],
    [["v4.1.0+"], "2:1 v4.1.0+ may be a range or a label"],
    [["99-50", "49-0"], "2:1 99-50 may be a range or a label"],
    [["99 - 50", "49 - 0"], "2:1 99 - 50 may be a range or a label"],
    [["up to 5 Mio", "over 5 Mio"], "2:1 the Mio in up to 5 Mio may be a unit or a multiplier"],
    [["0-5 excl.", "5-9 excl."], "2:1 0-5 excl. does not say which end is left out"],
    [["A-M", "N-Z"], "2:1 A-M may be a range or a label"],
  ])("%j stops", ([cells, message]) => {
    expect(refusals("t.csv", sheet("x", cells))).toEqual([expect.stringContaining(message)]);
  });

  test("of times to minute 59 takes all of it, though no other range follows", () => {
    expect(rowsFor(["06:00-21:59"], ["21:59:30", "22:00:00"])).toEqual([1, null]);
  });

  test("in an output is a label, not a difference", () => {
    expect(imported("t.csv", "zone,days\nnear,1 - 2\nfar,3 - 5\n").ask({ zone: "far" })).toBe("3 - 5");
  });

  test("a gap between bands is named, unless the input is whole", () => {
    expect(imported("t.csv", sheet("x", ["1-10", "11-50"])).notes).toContain("leave a gap for x between 10 and 11");
    expect(imported("t.csv", sheet("x", ["< 10", "> 10"])).notes).toContain("leave a gap for x = 10");
    expect(imported("t.csv", sheet("x (integer)", ["1-10", "11-50"])).notes).not.toContain("leave a gap");
  });
});

describe("a range in two columns", () => {
  test.for([
    ["Min Score,Max Score", "Score"],
    ["score_min,score_max", "score"],
    ["minCreditScore,maxCreditScore", "creditScore"],
    ["Score From,Score To", "Score"],
    ["Score (min),Score (max)", "Score"],
    ["Lower Limit,Upper Limit", "value"],
  ])("%s", ([headings, name]) => {
    const { ask, inputs } = imported("t.csv", `${headings},grade\n,49,C\n50,< 80,B\n80,no limit,A\n`);
    expect(Object.keys(inputs)).toEqual([name]);
    expect([-3, 49, 50, 79.5, 80].map((score) => ask({ [name as string]: score }))).toEqual([..."CCBBA"]);
  });

  test("of dates, and of times past midnight", () => {
    const { ask } = imported(
      "t.csv",
      "Valid From,Valid Until,Start Time,End Time,fee\n2030-01-01,2030-06-30,22:00,05:00,3\n2030-07-01,,,,4\n",
    );
    const at = (Valid: string, Time: string) => ask({ Valid, Time });
    expect([at("2030-06-30", "01:00:00"), at("2030-06-30", "12:00:00"), at("2031-01-01", "12:00:00")]).toEqual([
      3,
      null,
      4,
    ]);
  });

  test("from an effective date to an expiry date", () => {
    const { ask } = imported("t.csv", "Effective Date,Expiry Date,fee\n2030-01-01,2030-06-30,3\n");
    expect(["2030-03-01", "2030-07-01"].map((day) => ask({ Date: day }))).toEqual([3, null]);
  });

  test("places stay two inputs, and numbered ones are asked about", () => {
    expect(imported("t.csv", "From,To,fare\nOslo,Rome,9\n").ask({ From: "Oslo", To: "Rome" })).toBe(9);
    const zones = "From Zone,To Zone,fare\n1,1,2\n1,2,3\n2,2,4\n";
    expect(refusals("t.csv", zones)).toEqual(['1:1 "From Zone" and "To Zone" may be one range or two inputs']);
    expect(imported("t.csv", zones, { input: ["From Zone"] }).ask({ "From Zone": 1, "To Zone": 2 })).toBe(3);
  });

  test("a limit by itself, or ends the wrong way round, stop", () => {
    const tiers = "Min Order,off\n100,5\n500,10\n";
    expect(refusals("t.csv", tiers)).toEqual([expect.stringContaining('1:1 "Min Order" may hold limits')]);
    expect(imported("t.csv", tiers, { input: ["Min Order"] }).ask({ "Min Order": 500 })).toBe(10);
    expect(refusals("t.csv", "Min,Max,y\n9,1,a\n")).toEqual([expect.stringMatching(/^2:1 .*hold nothing between/)]);
  });
});

describe("a matrix", () => {
  const body = "0-10,1.50,2.50,3.50\nover 10,4.50,,6.50\n";

  test.for<[string, object, unknown[]]>([
    ["Size,Tier 1,Tier 2,Tier 3", {}, [1, 2, 3]],
    ["Size,Tier A,Tier B,Tier C", {}, [..."ABC"]],
    ["Size \\ Tier,1,2-4,5+", {}, [1, 3, 9]],
    ["Size,Basic,Plus,Top", { across: "Tier" }, ["Basic", "Plus", "Top"]],
  ])("headed %s", ([header, options, tiers]) => {
    const { ask } = imported("t.csv", `${header}\n${body}`, options);
    expect([4, 11].flatMap((Size) => tiers.map((Tier) => ask({ Size, Tier })))).toEqual([
      1.5,
      2.5,
      3.5,
      4.5,
      null,
      6.5,
    ]);
  });

  test("stops where its headings do not name the input across", () => {
    const priced = "Size,Basic,Plus,Top\n0-10,1,2,3\nover 10,4,5,6\n";
    expect(refusals("t.csv", priced)).toEqual([expect.stringContaining('1:6 "Basic" may be an input, an output')]);
    expect(refusals("t.csv", `Size,0-1,2-4,5+\n${body}`)).toEqual([
      expect.stringContaining("1:6 these headings are values"),
    ]);
    expect(imported("t.csv", priced, { output: ["Basic", "Plus", "Top"] }).ask({ Size: 1 })).toEqual({
      Basic: 1,
      Plus: 2,
      Top: 3,
    });
  });

  test("a price before the last column is not taken for an input", () => {
    expect(refusals("t.csv", "dish,small,large\nsoup,3,5\nrice,4,6\nfish,8,12\n")).toHaveLength(1);
    expect(refusals("t.csv", "plan,price,support\nfree,0.00,none\npro,9.99,mail\n")).toEqual([
      expect.stringContaining('"price" may be an input, an output'),
    ]);
  });
});

describe("columns of limits", () => {
  test("take a default row", () => {
    const { ask } = imported("t.csv", "Min x,Max x,fee\n0,5,1\notherwise,,2\n");
    expect([ask({ x: 5 }), ask({ x: 6 })]).toEqual([1, 2]);
  });

  test.for([
    ["Min x,Max x,fee\n5,or less,1\n6,9,2\n10,20,3\n", '2:1 ">= 5 and <= or less" is text'],
    ["Weight not over,fee\n2,1\n5,2\n", '1:1 "Weight not over" may hold limits'],
  ])("%j stops", ([text, message]) => {
    expect(refusals("t.csv", text)).toEqual([expect.stringContaining(message)]);
  });
});
