import { expect, test } from "vitest";
import { diagnosticJson } from "../../generator/diagnostic.ts";
import { faultsOf, inputs } from "../support/policy.ts";

const REST = `
  price:
    table: |
      row | size   || out
      low | [1..5) || 2
examples:
  one: { decision: price, given: { size: 1 }, expect: 2 }
`;

const told = (lines) =>
  faultsOf(inputs({}), `decisions:\n  ${lines}${REST}`)
    .diagnostics.map(diagnosticJson)
    .map(({ line, column, message }) => `${line}:${column} ${message}`);

test.each([
  ["d: [10, 20][size]", /^2:14 not valid YAML/],
  ["d: [1..5)", /^2:6 not valid YAML: this \[ has no \] to close it/],
  ["d: {a: [1], b: 2", /^2:6 not valid YAML: this \{ has no \} to close it/],
  ['d: "size + 1', /^2:6 not valid YAML: this " has no " to close it/],
  ["d:\n\texpression: 1", /^3:1 not valid YAML: Tabs/],
])("one slip gives one error, where it is: %j", (line, message) => {
  expect(told(line)).toEqual([expect.stringMatching(message)]);
});

test("slips that the parser gets past are each reported", () => {
  expect(told('d: "a" + size\n  e: f(x: 1)').map((one) => one.split(" ")[0])).toEqual(["2:10", "3:6"]);
});
