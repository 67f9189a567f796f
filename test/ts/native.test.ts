import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import Big from "big.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { spendCapStatus } from "../../generated/ts/spend-cap.node.ts";
import { banner } from "../../generator/emit/banner.ts";
import { prepareOnce } from "../support/agreement.ts";
import { policygen, ROOT, scratch } from "../support/cli.ts";
import { BARE_ES2020 } from "../support/native.ts";
import { compile, inputs, policyFiles } from "../support/policy.ts";

const money = { type: "number", minimum: -1e9, maximum: 1e9, "x-scale": 2 };
const schema = inputs({
  price: money,
  cents: { type: "number", minimum: 0, maximum: 100, multipleOf: 0.01 },
  count: { type: "integer", minimum: 0, maximum: Number.MAX_SAFE_INTEGER },
  open: { type: "number" },
  share: { type: "number", exclusiveMinimum: 0 },
  day: { type: "string", format: "date" },
  at: { type: "string", format: "date-time" },
  clock: { type: "string", format: "time" },
  lines: {
    type: "array",
    maxItems: 9,
    items: inputs({ price: money, due: { type: ["string", "null"], format: "date" } }),
  },
});
const decisions = {
  decisions: {
    ...Object.fromEntries(Object.keys(schema.properties).map((name) => [`the ${name}`, name])),
    digits: "string(open)",
    hour: "at.hour",
    band: { table: "row | share || band\nlow | < 0.3 || 1\nedge | 0.3 || 2\nhigh | > 0.3 || 3\n" },
  },
};
const ready = prepareOnce("ts", [compile(schema, decisions)]);
const load = () => import(join(ready.folder, "ts/sample.ts"));

describe("decimal text", () => {
  test("is rounded half to even from its own digits, which a double may not hold", async () => {
    const { thePrice } = await load();
    const texts = ["19.99", "0.125", "0.135", "0.12500000000000000001", "-0.13499999999999999999", "+.5", "1999E-2"];
    expect(texts.map((price) => thePrice({ price }))).toEqual([19.99, 0.12, 0.14, 0.13, -0.13, 0.5, 19.99]);
    const tail = fc.constantFrom("", "5", "50000000000000000000001", "49999999999999999999999", "500", "6");
    fc.assert(
      fc.property(fc.integer({ min: -99e9, max: 99e9 }), tail, (cents, rest) => {
        const price = (cents / 100).toFixed(2) + rest;
        expect(thePrice({ price })).toBe(new Big(price).round(2, Big.roundHalfEven).toNumber() + 0);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  test("keeps 34 digits where the type has no places, and a table sees them", async () => {
    const { digits, band } = await load();
    expect(digits({ open: "12345678901234567890.123456789" })).toBe("12345678901234567890.123456789");
    expect(digits({ open: `0.${"6".repeat(40)}` })).toBe(`0.${"6".repeat(33)}7`);
    expect(digits({ open: "-19.990" })).toBe("-19.99");
    const shares = ["0.29999999999999999999", "0.300", "0.30000000000000000001", "1e300"];
    expect(shares.map((share) => band({ share }))).toEqual([1, 2, 3, 3]);
  });

  test.each([
    ["price", ["", " 1", "1,000", "0x10", "NaN", "Infinity", "1.", "1000000000.006", "1e999", "0".repeat(1001)]],
    ["cents", ["19.999", "19.99000000000000000001", "1e-400"]],
    ["count", ["1.5", "-1", "9007199254740993"]],
    ["open", ["1e309", "-1e309", "one"]],
    ["share", ["0", "-1e-30"]],
  ])("is refused where %s does not take that number", async (name, texts) => {
    const { evaluate } = await load();
    for (const text of texts) expect(() => evaluate(`the ${name}`, { [name]: text }), text).toThrow(`${name} must be`);
  });

  test("is no number in JSON, as in every other target", async () => {
    const { evaluate, evaluateJson } = await load();
    expect(evaluateJson("the price", '{"price": 19.99}')).toBe(19.99);
    expect(() => evaluateJson("the price", '{"price": "19.99"}')).toThrow("price must be a number");
    expect(evaluate("the price", { price: "19.99" })).toBe(19.99);
  });
});

describe("a Date", () => {
  test("is an instant in UTC", async () => {
    const { theAt, hour } = await load();
    const at = new Date("2027-01-04T23:30:00.250-08:00");
    expect([theAt({ at }), hour({ at })]).toEqual(["2027-01-05T07:30:00.250Z", 7]);
    expect(() => theAt({ at: new Date("+010000-01-01T00:00:00Z") })).toThrow("at must be a date and time");
  });

  test("is a day only at midnight UTC, and never a time", async () => {
    const { theDay, theClock, theLines } = await load();
    expect(theDay({ day: new Date("1969-07-20") })).toBe("1969-07-20");
    expect(() => theDay({ day: new Date("2027-01-04T00:00:00+01:00") })).toThrow(
      "day is a Date that is not at midnight",
    );
    expect(() => theClock({ clock: new Date(0) })).toThrow("clock must be a time");
    expect(theLines({ lines: [{ price: "2.50", due: new Date(0) }] })).toEqual([{ price: 2.5, due: "1970-01-01" }]);
  });

  test("that is invalid is an InputError, even where null is taken", async () => {
    const { theLines, InputError } = await load();
    const ask = () => theLines({ lines: [{ price: 1, due: new Date("soon") }] });
    expect(ask).toThrow(InputError);
    expect(ask).toThrow("lines.0.due is an invalid Date");
  });
});

test("the modules' folder compiles alone, with types that say what is taken, and an older test file leaves it", () => {
  const files = policyFiles(schema, decisions);
  const folder = scratch({
    "sample/schema.json": files["schema.json"],
    "sample/decisions.yaml": files["decisions.yaml"],
    "out/ts/sample.test.ts": `// ${banner({ name: "sample" })}\nimport "vitest";\n`,
    "caller.ts": `import { theClock, theLines, thePrice } from "./out/ts/sample.js";
      export const price: number = thePrice({ price: "19.99" });
      export const due: string | null | undefined = theLines({ lines: [{ price: "1", due: new Date(0) }] })?.[0]?.due;
      // @ts-expect-error
      theClock({ clock: new Date(0) });`,
    "tsconfig.json": {
      compilerOptions: BARE_ES2020,
      include: ["caller.ts", "out/ts"],
    },
  });
  expect(policygen(["build", "sample", "--out", "out", "--target", "ts"], { cwd: folder })).toMatchObject({ code: 0 });
  expect(readdirSync(join(folder, "out/ts"))).toEqual(["sample.ts"]);
  expect(existsSync(join(folder, "out/ts-tests/sample.test.ts"))).toBe(true);
  const checked = spawnSync(join(ROOT, "node_modules/.bin/tsc"), ["-p", folder], { encoding: "utf8" });
  expect(checked).toMatchObject({ stdout: "", status: 0 });
});

test("an entry point takes a Date for its time", () => {
  const folder = scratch({
    "routing_rules.json": { account_caps: { work: { "7d": 10 } } },
    "health_cache.json": { work: { secondary_used_pct: 95, checked_at: 1_786_000_000 } },
  });
  const statusAt = (iso: string) => spendCapStatus("work", folder, new Date(iso)).status;
  expect(["2026-08-06T07:06:41Z", "2026-08-09T00:00:00Z"].map(statusAt)).toEqual(["capped", "stale"]);
  expect(() => statusAt("never")).toThrow("now must be");
});
