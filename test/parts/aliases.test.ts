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
const policyWith = (columns: string) => ({
  "p/schema.json": schema,
  "p/decisions.yaml": `decisions:
  fee:
    hit: FIRST
    columns: ${columns}
    table: |
      row     | Net (EUR) | zone   || fee
      unknown | null      | -      || 9
      small   | < 10      | "home" || 100 / (10 - Net (EUR))
      rest    | -         | -      || Net (EUR) + 1
`,
});
const COLUMNS = "{ Net (EUR): order.net total, zone: lower case(order.zone) }";

test("an alias stands for its expression, hides an outer name, and is narrowed by its cells", () => {
  const policy = fromFiles(policyWith(COLUMNS));
  const fee = (order: object) => ask(policy, "fee", { order });
  expect([fee({ zone: "HOME", "net total": 6 }), fee({ zone: "x", "net total": 6 }), fee({ zone: "x" })]).toEqual([
    25, 7, 9,
  ]);
  expect(policy.decisions[0]?.func.result.nullable).toBe(false);
  expect(policy.tables[0]?.body.columns.map(({ label }) => label)).toEqual(["Net (EUR)", "zone"]);
  expect(problems(policyWith(COLUMNS))).toEqual([]);
});

test("a faulty or unused alias is reported once, where it is written", () => {
  expect(problems(policyWith(COLUMNS.replace("order.zone", "ordr.zone")))).toEqual([
    'p/decisions.yaml:4 | nothing here is named "ordr"',
  ]);
  expect(problems(policyWith(COLUMNS.replace("}", ", spare: 1 }")))).toEqual([
    'p/decisions.yaml:4 | the table does not use "spare"',
  ]);
});
