import { expect, test } from "vitest";
import { examine } from "../../generator/verify.ts";
import { compile, inputs } from "../support/policy.ts";

const schema = inputs({
  open: { type: "number" },
  price: { type: "number", minimum: 0 },
  fee: { type: "number", minimum: 0, "x-scale": 2 },
  yearly: { type: "number", minimum: 0, maximum: 100_000, "x-scale": 2 },
  parts: { type: "integer", minimum: 1, maximum: 12 },
});

const findings = (policy: object) =>
  examine(compile(schema, policy)).map(({ message, help }) => `${message} / ${help}`);
const bands = (column: string, ...cells: string[]) => ({
  table: [`row | ${column} || band`, ...cells.map((cell, at) => `r${at} | ${cell} || ${at}`)].join("\n"),
});

test.each([
  ["open", ["< 0", "[0..5]", ">= 6"], '{"open":5.1}', "(5..6)"],
  ["open", ["<= 0.333333", ">= 0.333334"], '{"open":0.3333331}', "(0.333333..0.333334)"],
  ["yearly / 12", ["< 100", "> 100"], '{"yearly":1200}', "cells 100,"],
])("a gap in %s between %s is found", (column, cells, input, missing) => {
  const [finding, ...more] = findings({ decisions: { d: bands(column, ...cells) } });
  expect([finding, more]).toEqual([expect.stringContaining(input), []]);
  expect(finding).toContain(missing);
});

test("a finding shows a quotient itself, not what stands for it among the cells", () => {
  const [finding] = findings({ decisions: { d: bands("1 / (parts + 2)", "<= 0.3", ">= 0.4") } });
  expect(finding).toContain('{"parts":1}, where 1 / (parts + 2) is 0.3333333333333333 /');
});

test("cells with more digits than a key can hold are still proven", () => {
  const long = "12345678901234567890.5";
  expect(findings({ decisions: { d: bands("open", `< ${long}`, `>= ${long}`) } })).toEqual([]);
  expect(findings({ decisions: { d: bands("open", "< 1e20", "> 1e20") } })).toEqual([
    expect.stringContaining('{"open":100000000000000000000}'),
  ]);
});

test("rows on quotients of a loan payment are all shown to fire", () => {
  const decisions = {
    rate: "0.01 + price / 1000",
    payment: "get or else(decimal(open * rate / (1 - (1 + rate) ** -360), 2), 0)",
    d: {
      table: `row | open / (price + 1) | (payment + fee) / (yearly + 1) || grade
        a | (0.75..0.8] | (0.36..0.45] || 1
        b | (0.8..0.9] | (0.36..0.45] || 2
        otherwise | - | - || 0`,
    },
  };
  expect(findings({ decisions })).toEqual([]);
});

const claiming = (claim: string) => findings({ decisions: { monthly: "yearly / 12" }, invariants: { claim } });

test.each([
  "if yearly >= 12 then monthly >= 1 else monthly < 1",
  "floor(monthly) * 12 <= yearly",
  "abs(decimal(monthly, 2) * 12 - yearly) <= 0.06",
  "yearly / parts <= yearly",
  "price + fee >= fee",
  "open * open >= 0",
  "price * 0.1 <= price",
  "decimal(fee * 1.19, 2) >= fee",
  "if price >= 9 and fee >= 9 then price + fee >= 18 else true",
])("proves %s", (claim) => expect(claiming(claim)).toEqual([]));

test.each(["open + 1 > open", "yearly / 3 * 3 = yearly", "price + fee - fee = price"])(
  "rounding to 34 digits breaks %s",
  (claim) => expect(claiming(claim)).toEqual([expect.stringContaining("fails on the input")]),
);
