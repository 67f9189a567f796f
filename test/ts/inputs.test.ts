import { join } from "node:path";
import { expect, test } from "vitest";
import { prepareOnce } from "../support/agreement.ts";
import { compile, inputs } from "../support/policy.ts";

const count = { type: "integer", minimum: 0, maximum: 9 };
const policy = compile(
  inputs({
    stock: { type: "object", additionalProperties: count },
    parcel: { type: "object", properties: { weight: count } },
  }),
  { decisions: { kinds: "count(get entries(stock))", weight: "parcel.weight" } },
);
const ready = prepareOnce("ts", [policy]);
const load = () => import(join(ready.folder, "ts/sample.ts"));

test.each(
  [new Date(0), Promise.resolve({}), new Set(["a"]), new Uint8Array(1), /a/, new Error("a"), []].map((one) => [one]),
)("a %o is no map and no record", async (value) => {
  const { evaluate } = await load();
  expect(() => evaluate("kinds", { stock: value })).toThrow(/^stock must be an object/);
  expect(() => evaluate("weight", { parcel: value })).toThrow(/^parcel must be an object/);
  expect(() => evaluate("weight", value)).toThrow(/^must be an object/);
});

test("a Map, an instance of a class and an object with no prototype are both", async () => {
  const { evaluate } = await load();
  class Parcel {
    weight = 3;
  }
  for (const value of [new Map([["weight", 3]]), new Parcel(), Object.assign(Object.create(null), { weight: 3 })]) {
    expect([evaluate("kinds", { stock: value }), evaluate("weight", { parcel: value })]).toEqual([1, 3]);
  }
});
