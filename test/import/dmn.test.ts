import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { column, decision, imported, input, literal, model, refusals, rule, table, text } from "./support.ts";

const DINNER = readFileSync(new URL("dinner.dmn", import.meta.url), "utf8");
const dmn = (...elements: string[]) => imported("m.dmn", model(...elements));
const requires = (id: string) => `<informationRequirement><requiredDecision href="#${id}"/></informationRequirement>`;

describe("a model as Camunda saves it", () => {
  test("takes its inputs from its expressions, and knows decisions by id or by output", () => {
    const { ask, inputs, notes, decisions } = imported("m.dmn", DINNER);
    expect(Object.keys(inputs)).toEqual(["season", "party", "starts"]);
    expect(inputs.party.properties.guests.type).toEqual(["integer", "null"]);
    expect(ask({ season: "Winter", party: { guests: 8 } }, "Menu")).toEqual({ dish: "Roast", price: 24.5 });
    expect(ask({ season: "Spring", party: { guests: 9 } }, "Menu")).toEqual({ dish: "Stew", price: null });
    expect(ask({ season: "Spring", party: { guests: 2 } }, "Menu")).toBeNull();
    expect(ask({ season: "Winter", party: { guests: 2 }, starts: "2026-08-06T19:00:00" })).toEqual(["Wine", "Water"]);
    expect(ask({})).toEqual(["Water"]);
    expect(notes).toContain('3:3 "Number of guests" is only a label');
    expect(decisions).toMatch(/rule-1 .*\/\/ Small parties\n +crowd /);
  });

  const current = "https://www.omg.org/spec/DMN/20191111/MODEL/";
  test.for<[string, string | Uint8Array]>([
    [
      "DMN 1.1",
      DINNER.replace(current, "http://www.omg.org/spec/DMN/20151101/dmn.xsd").replaceAll('Ref="s', 'Ref="feel:s'),
    ],
    ["DMN 1.2", DINNER.replace(current, "http://www.omg.org/spec/DMN/20180521/MODEL/")],
    ["DMN 1.4", DINNER.replace("20191111", "20211108")],
    ["DMN 1.5", DINNER.replace("20191111", "20230324")],
    ["a prefix", DINNER.replaceAll(/<(\/?)(?=[a-z])/g, "<$1semantic:").replace("xmlns=", "xmlns:semantic=")],
    ["a byte order mark and CRLF", `\ufeff${DINNER.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${DINNER.replace("UTF-8", "UTF-16")}`, "utf16le")],
    [
      "a declared encoding",
      Buffer.from(DINNER.replace("UTF-8", "ISO-8859-1").replace('"Dinner"', '"Dîner"'), "latin1"),
    ],
  ])("reads the same as %s", ([, content]) => {
    expect(imported("m.dmn", content).decisions).toBe(imported("m.dmn", DINNER).decisions);
  });

  test("--decision takes one decision and what it requires", () => {
    expect(imported("m.dmn", DINNER, { decision: ["menu"] }).policy.decisions.map(({ name }) => name)).toEqual([
      "Menu",
    ]);
  });
});

describe("tables", () => {
  const defaulted = (attributes: string) =>
    dmn(
      decision(
        "d",
        table(
          attributes,
          column("x"),
          `<output><defaultOutputEntry>${text("7")}</defaultOutputEntry></output>`,
          rule(["> 0"], "2"),
        ),
      ),
    );

  test.for([
    ['hitPolicy="UNIQUE"', 2],
    ['hitPolicy="COLLECT" aggregation="SUM"', 2],
    ['hitPolicy="COLLECT" aggregation="COUNT"', 1],
  ] as const)("a default stands in under %s", ([attributes, matched]) => {
    expect([1, -1].map((x) => defaulted(attributes).ask({ x }))).toEqual([matched, 7]);
  });

  test("a gap that another's null opens is closed too", () => {
    const { ask, notes } = dmn(
      decision("a", table("", column("x"), "<output/>", rule(["> 0"], "true"), rule(["<= 0"], "false"))),
      decision("b", requires("a"), table("", column("a"), "<output/>", rule(["true"], "1"), rule(["false"], "2"))),
    );
    expect([ask({ x: 1 }), ask({ x: null })]).toEqual([1, null]);
    expect(notes.match(/an otherwise row/g)).toHaveLength(2);
  });

  test("a table with no gap gains no row", () => {
    const body = table('hitPolicy="FIRST"', column("x"), "<output/>", rule(["> 0"], "1"), rule(["-"], "2"));
    expect(dmn(decision("d", body)).decisions).not.toContain("otherwise");
  });

  test("a forbidden overlap is a finding at its rule", () => {
    const body = table("", column("x"), "<output/>", rule(["> 0"], "1"), rule(["> 5"], "2"));
    expect(dmn(decision("d", body)).findings).toEqual([expect.stringMatching(/^5:1 .*rule-1/)]);
  });

  test("null, empty text and a negated list", () => {
    const rules = [rule(["null"], '"null"'), rule(['""'], '"empty"'), rule(['not("a", "b")'], '"other"')];
    const { ask } = dmn(decision("d", table('hitPolicy="FIRST"', column("x", "string"), "<output/>", ...rules)));
    expect([{}, { x: "" }, { x: "c" }, { x: "b" }].map((one) => ask(one))).toEqual(["null", "empty", "other", null]);
  });

  test("allowed values hold for inputs, and rank outputs", () => {
    const { ask } = dmn(
      `<itemDefinition name="tRisk"><typeRef>string</typeRef><allowedValues>${text('"high", "low"')}</allowedValues></itemDefinition>`,
      input("age", "number"),
      decision(
        "d",
        '<variable name="d" typeRef="tRisk"/>',
        table(
          'hitPolicy="PRIORITY"',
          column("age", "", `<inputValues>${text("[0..18), >= 18")}</inputValues>`),
          "<output/>",
          rule(["-"], '"low"'),
          rule(["< 25"], '"high"'),
        ),
      ),
    );
    expect([20, 30, -1].map((age) => ask({ age }))).toEqual([
      "high",
      "low",
      { error: expect.stringContaining("0 or more") },
    ]);
  });
});

test("a list of one is its item where the result is declared so, and the other way round", () => {
  const { ask } = dmn(
    '<itemDefinition name="tNames" isCollection="true"><typeRef>string</typeRef></itemDefinition>',
    input("names", "tNames"),
    decision("one", '<variable name="one" typeRef="string"/>', literal('names[starts with(item, "B")]')),
    decision("many", '<variable name="many" typeRef="tNames"/>', literal('one + "!"')),
  );
  expect(ask({ names: ["Al", "Bo"] }, "one")).toBe("Bo");
  expect(ask({ names: ["Al", "Bo"] }, "many")).toEqual(["Bo!"]);
  expect(ask({ names: ["Ben", "Bo"] }, "many")).toBeNull();
});

test("a built-in takes a list of one for its item, and a value for a list", () => {
  const formula = (feel: string) => dmn(decision("d", literal(feel)));
  const shout = formula('upper case(names[starts with(item, "B")])');
  expect(
    [
      ["Al", "Bo"],
      ["Ben", "Bo"],
    ].map((names) => shout.ask({ names })),
  ).toEqual(["BO", null]);
  expect(formula('append("a", "b")').ask({})).toEqual(["a", "b"]);
});

test("instance of knows the model's own types", () => {
  const type =
    '<itemDefinition name="tPet"><itemComponent name="legs"><typeRef>number</typeRef></itemComponent></itemDefinition>';
  const feel = '[[{legs: 4}] instance of list<tPet>, {legs: "four"} instance of tPet]';
  expect(dmn(type, decision("d", literal(feel))).ask({})).toEqual([true, false]);
});

test("a null that silently decides a test is accepted, and listed", () => {
  const { ask, decisions, notes } = dmn(decision("d", literal('if debt / income > 0.4 then "no" else "yes"')));
  expect(ask({ debt: 1, income: 0 })).toBe("yes");
  expect(decisions).toContain("accept_null:\n  - debt / income\n");
  expect(notes).toMatch(/^2:55 debt \/ income is null on the input .*accept_null/);
});

test("a cell that is a condition decides by itself", () => {
  const { ask } = dmn(decision("d", table("", column("x"), "<output/>", rule(["x > 5"], "1"), rule(["5"], "2"))));
  expect([4, 5, 6].map((x) => ask({ x }))).toEqual([null, 2, 1]);
});

describe("allowed values that no schema states", () => {
  const typed = (type: string, values: string) =>
    model(
      `<itemDefinition name="t"><typeRef>${type}</typeRef><allowedValues>${text(values)}</allowedValues></itemDefinition>`,
      input("x", "t"),
      decision("d", literal("x")),
    );

  test.for([
    ["number", "[1..5], [10..12]"],
    ["string", 'not("")'],
    ["date", '>= date("2020-01-01")'],
    ["boolean", "true"],
  ] as const)("a %s held to %s is refused, or named with --loose", ([type, values]) => {
    expect(refusals("m.dmn", typed(type, values))).toEqual([
      expect.stringMatching(/^2:\d+ the values allowed for "x"/),
    ]);
    expect(imported("m.dmn", typed(type, values), { loose: true }).notes).toContain("not enforced");
  });

  test("whole numbers in several ranges are listed", () => {
    const { ask } = imported("m.dmn", typed("integer", "[1..3), (9..11], 20"));
    expect([1, 2, 3, 9, 10, 11, 20].filter((x) => ask({ x }) === x)).toEqual([1, 2, 10, 11, 20]);
  });

  test("those of a computed column or an output are named", () => {
    const { notes } = dmn(
      decision(
        "d",
        table(
          "",
          column("x + 1", "number", `<inputValues>${text("[0..10]")}</inputValues>`),
          `<output><outputValues>${text('"a"')}</outputValues></output>`,
          rule(["-"], '"z"'),
        ),
      ),
    );
    expect(notes).toContain("the values allowed for the column x + 1 are not enforced");
    expect(notes).toContain('"z" is given as it is');
  });
});

describe("boxed expressions", () => {
  const entry = (name: string, value: string) =>
    `<contextEntry>${name && `<variable name="${name}"/>`}${value}</contextEntry>`;

  test("a knowledge model, a context and an invocation", () => {
    const logic = `<context>${entry("Per year", literal("Pay-rate * 12"))}${entry("", literal("Per year + bonus"))}</context>`;
    const { ask } = dmn(
      `<businessKnowledgeModel name="Yearly pay"><encapsulatedLogic><formalParameter name="Pay-rate" typeRef="number"/><formalParameter name="bonus"/>${logic}</encapsulatedLogic></businessKnowledgeModel>`,
      decision(
        "d",
        `<invocation>${literal("Yearly pay")}<binding><parameter name="Pay-rate"/>${literal("monthly")}</binding><binding><parameter name="bonus"/>${literal("0.5")}</binding></invocation>`,
      ),
    );
    expect(ask({ monthly: 100 })).toBe(1200.5);
  });

  test("a knowledge model that nothing calls can be asked", () => {
    const logic = `<encapsulatedLogic><formalParameter name="n"/>${literal("n > 2")}</encapsulatedLogic>`;
    expect(dmn(`<businessKnowledgeModel name="big">${logic}</businessKnowledgeModel>`).ask({ n: 3 })).toBe(true);
  });

  test("relations, lists, conditionals, loops and filters", () => {
    const inner = table("", column("x"), "<output/>", rule(["> 0"], '"up"'));
    const { ask } = dmn(
      decision(
        "fees",
        `<relation><column name="kind"/><column name="fee"/><row>${literal('"a"')}${literal("1")}</row><row>${literal('"b"')}${literal("x")}</row></relation>`,
      ),
      decision(
        "dear",
        requires("fees"),
        `<filter><in>${literal("fees")}</in><match>${literal("fee > 1")}</match></filter>`,
      ),
      decision(
        "twice",
        `<for iteratorVariable="n"><in><list>${literal("1")}${literal("x")}</list></in><return>${literal("n + n")}</return></for>`,
      ),
      decision(
        "way",
        `<conditional><if>${literal("x != 0")}</if><then>${inner}</then><else>${literal('"flat"')}</else></conditional>`,
      ),
      decision("flat", literal('flatten([[["a"]], "b", if x > 0 then null else ["c"]])')),
    );
    expect(["dear", "twice", "way", "flat"].map((name) => ask({ x: 4 }, name))).toEqual([
      [{ kind: "b", fee: 4 }],
      [2, 8],
      "up",
      ["a", "b", null],
    ]);
  });

  test("a service takes its input decisions as given", () => {
    const { ask } = dmn(
      decision("base", literal("1")),
      decision("more", requires("base"), literal("base + 1")),
      '<decisionService name="s"><outputDecision href="#more"/><inputDecision href="#base"/></decisionService>',
    );
    expect([ask({}, "more"), ask({ base: 5 }, "s")]).toEqual([2, 6]);
  });

  test("a service takes its input data before its input decisions", () => {
    const { ask } = dmn(
      input("gross", "number"),
      decision("tax", literal("0")),
      decision("net", requires("tax"), literal("gross - tax")),
      '<decisionService name="s"><outputDecision href="#net"/><inputDecision href="#tax"/><inputData href="#gross"/></decisionService>',
      decision("d", literal("s(50, 8)")),
    );
    expect(ask({}, "d")).toBe(42);
  });

  test("a model that two others import has one set of inputs", () => {
    const importing = (name: string) =>
      `<import name="${name}" namespace="urn:${name}" importType="https://www.omg.org/spec/DMN/20191111/MODEL/"/>`;
    const needs = (name: string, id: string) => requires(id).replace("#", `urn:${name}#`);
    const named = (name: string, ...elements: string[]) => [
      `${name}.dmn`,
      model(...elements).replace("urn:m", `urn:${name}`),
    ];
    const beside = [
      named(
        "c",
        input("x", "number"),
        decision("base", '<informationRequirement><requiredInput href="#x"/></informationRequirement>', literal("x")),
      ),
      ...["a", "b"].map((name) => named(name, importing("c"), decision("v", needs("c", "base"), literal("c.base")))),
    ];
    const main = model(
      importing("a"),
      importing("b"),
      decision("d", needs("a", "v"), needs("b", "v"), literal("a.v + b.v")),
    );
    expect(imported("m.dmn", main, {}, Object.fromEntries(beside)).ask({ "a.c.x": 4 }, "d")).toBe(8);
  });

  test("a model imports another from its own folder", () => {
    const other = model(
      decision("base", literal("2")),
      decision("more", requires("base"), literal("base + 1")),
    ).replace("urn:m", "urn:other");
    const main = model(
      '<import name="lib" namespace="urn:other" importType="http://www.omg.org/spec/DMN1-2Alpha/20160929/MODEL"/>',
      decision("d", requires("more").replace("#", "urn:other#"), literal("lib.more * 10")),
    );
    expect(imported("m.dmn", main, {}, { "other.dmn": other }).ask({}, "d")).toBe(30);
    expect(refusals("m.dmn", main)).toEqual(['2:1 the imported model "lib" is not found']);
  });
});

describe("numbers", () => {
  const formula = (feel: string) => dmn(decision("d", literal(feel)));

  test("have no range and are not rounded, whatever their names", () => {
    const { ask, inputs } = formula("amount * rate * years");
    expect(Object.values(inputs)).toEqual(Array(3).fill({ type: ["number", "null"] }));
    expect(ask({ amount: 2.5e14, rate: 0.000000031, years: 20_000 })).toBe(1.55e11);
    expect(formula("a > 0.00000001").ask({ a: 0.00000002 })).toBe(true);
  });

  test("keep their places inside a range that the source gives", () => {
    const type = `<itemDefinition name="t"><typeRef>number</typeRef><allowedValues>${text("[0..1]")}</allowedValues></itemDefinition>`;
    expect(dmn(type, input("p", "t"), decision("d", literal("p * 1000"))).ask({ p: 0.000000125 })).toBe(0.000125);
  });

  test("are whole where they make an exponent or a position, through functions and fields", () => {
    const logic = `<encapsulatedLogic><formalParameter name="deal"/>${literal("deal.base ** -(deal.years * 2)")}</encapsulatedLogic>`;
    const { ask, notes } = dmn(
      input("n", "number"),
      `<businessKnowledgeModel name="f">${logic}</businessKnowledgeModel>`,
      decision("power", literal("f(loan)")),
      decision("letter", literal('substring("abc", n + 1, 1)')),
      decision("flat", literal("flatten(lists)[n]")),
    );
    expect(ask({ loan: { base: 0.5, years: 2 } }, "power")).toBe(16);
    expect(ask({ loan: { base: 0.5, years: 2.5 } }, "power")).toHaveProperty("error");
    expect(ask({ n: 1 }, "letter")).toBe("b");
    expect(notes).toContain('"loan.years" makes an exponent');
  });
});

describe("declared types", () => {
  const variable = (type: string) => `<variable name="d" typeRef="${type}"/>`;
  const TYPES = `<itemDefinition name="tGrade"><typeRef>string</typeRef><allowedValues>${text('"A", "B"')}</allowedValues></itemDefinition>
<itemDefinition name="tScore"><typeRef>number</typeRef><allowedValues>${text("[0..10]")}</allowedValues></itemDefinition>
<itemDefinition name="tScores" isCollection="true"><typeRef>tScore</typeRef></itemDefinition>
<itemDefinition name="tPupil"><itemComponent name="grade"><typeRef>tGrade</typeRef></itemComponent></itemDefinition>`;
  const taking = (type: string, feel: string) =>
    `<businessKnowledgeModel name="f"><encapsulatedLogic><formalParameter name="p" typeRef="${type}"/>${literal(feel)}</encapsulatedLogic></businessKnowledgeModel>`;

  test.for([
    ["string", "2 * 3", "it is a number"],
    ["tScores", '["x"]', "an item of it is text"],
    ["tPupil", "{age: 3}", 'it has no field "grade"'],
    ["tPupil", "{grade: true}", 'its field "grade" is a boolean'],
  ] as const)("a result that is never a %s is refused, or taken with --loose", ([type, feel, cause]) => {
    const source = model(TYPES, decision("d", variable(type), literal(feel)));
    expect(refusals("m.dmn", source)).toEqual([`6:27 "d" is declared as ${type}, but ${cause}`]);
    expect(imported("m.dmn", source, { loose: true }).ask({})).not.toBeNull();
  });

  test("a result outside its allowed values is null", () => {
    const typed = (type: string, feel: string) => dmn(TYPES, decision("d", variable(type), literal(feel)));
    expect([4, 6].map((x) => typed("tScores", "[1, x * 2]").ask({ x }))).toEqual([[1, 8], null]);
    const pupil = typed("tPupil", '{grade: if x then "A" else "F"}');
    expect([true, false].map((x) => pupil.ask({ x }))).toEqual([{ grade: "A" }, null]);
    expect(typed("tGrade", 'if x then "A" else "B"').decisions).not.toContain("unchecked");
  });

  test("an argument is held to its parameter's type", () => {
    const calling = (type: string, feel: string, call: string) =>
      model(TYPES, taking(type, feel), decision("d", literal(call)));
    const scored = imported("m.dmn", calling("tScore", "p + 1", "f(x)"));
    expect([10, 11].map((x) => scored.ask({ x }))).toEqual([11, null]);
    expect(imported("m.dmn", calling("string", 'p + "!"', 'f(["a"])')).ask({})).toBe("a!");
    expect(imported("m.dmn", calling("tScores", "count(p)", "f(p: 7)")).ask({})).toBe(1);
    expect(refusals("m.dmn", calling("string", "p = null", "f(1)"))).toEqual([
      expect.stringContaining('the parameter "p" is declared as string, but it is a number'),
    ]);
  });
});

test.for<[string, string, string]>([
  ["a power that is not whole", model(decision("d", literal("x ** 0.5"))), "the exponent has to be a whole number"],
  ["a loop's own results", model(decision("d", literal("for i in [1] return partial"))), "partial"],
  ...["[1..5]", "(1..5]", "]1..5]", "(< 5)"].map((range): [string, string, string] => [
    `the range ${range}`,
    model(decision("d", literal(`${range}.start`))),
    "a range as a value is not supported",
  ]),
  ["an external function", model(decision("d", literal("function(a) external {java: 1}"))), "an external function"],
  ["an unknown function", model(decision("d", literal("1 + now()"))), '2:56 the function "now" is not defined'],
  [
    "a script",
    model(decision("d", `<literalExpression expressionLanguage="groovy">${text("a + b")}</literalExpression>`)),
    "in groovy",
  ],
  [
    "a Java function",
    model('<businessKnowledgeModel name="f"><encapsulatedLogic kind="Java"/></businessKnowledgeModel>'),
    "2:34 a Java function",
  ],
  [
    "a recursive type",
    model(
      '<itemDefinition name="t"><itemComponent name="next"><typeRef>t</typeRef></itemComponent></itemDefinition>',
      input("x", "t"),
    ),
    '2:1 the type "t" contains itself',
  ],
  [
    "a short rule",
    model(decision("d", table("", column("x"), "<output/>", rule([], "1")))),
    "4:1 this rule has 0 input",
  ],
  ["a hit policy", model(decision("d", table('hitPolicy="BEST"', "<output/>"))), '2:27 "BEST" is no hit policy'],
  ["a broken link", model(decision("d", requires("gone"), literal("1"))), '"d" requires "#gone"'],
  ["two names for one function", model(decision("Risk", literal("1")), decision("risk", literal("2"))), "3:1"],
  ["entities", `<!DOCTYPE d [\n<!ENTITY a "b">]>${model()}`, "2:1 entity declarations are not accepted"],
  ["deep nesting", model(`${"<a>".repeat(100_000)}${"</a>".repeat(100_000)}`), "nested deeper than 200 levels"],
  ["a cut-off file", DINNER.slice(0, 700), "not well-formed XML"],
  ["a BPMN file", '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"/>', "1:1 this is not a DMN model"],
])("refuses %s by name and position", ([, content, message]) => {
  expect(refusals("m.dmn", content)).toEqual([expect.stringContaining(message)]);
});
