import { expect, test } from "vitest";
import { ask } from "../support/policy.ts";
import { fromFiles, MONEY, problems } from "./support.ts";

const schema = {
  properties: {
    order: { type: "object", properties: { "net total": MONEY, zone: { type: "string" } }, required: ["zone"] },
    zone: { type: "boolean" },
  },
  required: ["order"],
};
const files = {
  "p/schema.json": schema,
  "p/decisions.yaml": `decisions:
  fee:
    hit: FIRST
    columns: { Net (EUR): order.net total, zone: lower case(order.zone) }
    table: |
      row     | Net (EUR) | zone   || fee
      unknown | null      | -      || 9
      small   | < 10      | "home" || 100 / (10 - Net (EUR))
      rest    | -         | -      || Net (EUR) + 1
`,
};

test("an alias stands for its expression, hides an outer name, and is narrowed by its cells", () => {
  const policy = fromFiles(files);
  const fee = (order: object) => ask(policy, "fee", { order });
  expect([fee({ zone: "HOME", "net total": 6 }), fee({ zone: "x", "net total": 6 }), fee({ zone: "x" })]).toEqual([
    25, 7, 9,
  ]);
  expect(policy.decisions[0]?.func.result.nullable).toBe(false);
  expect(policy.tables[0]?.body.columns.map(({ label }) => label)).toEqual(["Net (EUR)", "zone"]);
  expect(problems(files)).toEqual([]);
});
