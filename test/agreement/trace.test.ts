import { expect, test } from "vitest";
import { synthesizeFixtures } from "../../generator/fixtures/fixtures.ts";
import { Random } from "../../generator/fuzz/values.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { publicPolicy } from "../../generator/ir/public.ts";
import { compareWithTarget, describeDisagreement, randomFixtures } from "../../generator/run/agreement.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { verify } from "../../generator/verify.ts";
import { policygen, scratch } from "../support/cli.ts";
import { compile, firedRows, inputs, policyFiles } from "../support/policy.ts";
import { availableTargets } from "../support/targets.ts";

const DIGIT = { type: "integer", minimum: 0, maximum: 9 };
const SCHEMA = inputs({ n: DIGIT, ns: { type: "array", items: DIGIT, maxItems: 6 } });
const CODES = Array.from({ length: 30 }, (_, code) => `      code-${code} | ${code} || ${code % 2}`).join("\n");

const RULES = `
functions:
  size:
    parameters: { k: null }
    hit: FIRST
    table: |
      row   | k   || size
      small | < 3 || 1
      twin  | < 5 || 1
      large | -   || 2
decisions:
  agreed:
    hit: ANY
    table: |
      row  | n    || ok
      low  | <= 6 || true
      high | >= 4 || true
  ranked:
    hit: PRIORITY
    outputs: { level: { priority: [high, low] } }
    table: |
      row | n   || level
      any | -   || "low"
      big | > 5 || "high"
  fees:
    hit: COLLECT SUM
    table: |
      row       | size(n) | n   || fee
      one       | 1       | > 0 || size(n + 2)
      even      | -       | 2,4 || 5
      otherwise | -       | -   || size(9 - n)
  coded:
    table: |
      row | n + 4 * count(ns) || parity
${CODES}
      otherwise | - || size(n)
  branch: if size(n) = 1 and size(n + 1) = 1 or size(0) = 2 then size(7) else 0
  filtered: for k in ns[size(item) = 1] return size(k + 2)
  searched: some k in ns satisfies size(k) = 2
  sorted: sort(ns, function(a, b) size(a) < size(b))
  no table: n + 1
  all of it:
    context:
      inner:
        table: |
          row | agreed || x
          yes | -      || fees
    result: '{ x: inner, level: ranked, found: searched }'
`;

const policy = compile(SCHEMA, `trace: true\n${RULES}`);
const random = () => randomFixtures(publicPolicy(policy, "all"), 40, new Random(1));

test("a traced decision gives the plain one's value, and the rows that the interpreter sees fire", () => {
  const seen = new Set<string>();
  for (const { decision: name, input, expect: value, refused } of random()) {
    const decision = policy.decisions.find((one) => one.name === name);
    if (!decision || refused) continue;
    const rows = name === "sorted" ? [] : firedRows(decision, input);
    expect(decide(policy.traces.get(decision), input), name).toEqual({ value: { value, rows } });
    if (rows.length > 0) seen.add(name);
  }
  expect(policy.decisions.map(({ name }) => name).filter((name) => !seen.has(name))).toEqual(["sorted", "no table"]);
});

test.each(await availableTargets())("%s gives the same rows", async (target) => {
  verify(policy);
  const fixtures = [...synthesizeFixtures(policy), ...random()];
  expect(fixtures.map(({ id }) => id)).toContainEqual(expect.stringMatching(/^coded_traced\/code-27/));
  await withTarget(target, [policy], async (prepared, folder) => {
    const { cases, disagreements } = await compareWithTarget({ target, prepared, folder }, policy, fixtures);
    expect(disagreements.slice(0, 1).map(describeDisagreement)).toEqual([]);
    expect(cases).toBe(fixtures.length);
  });
});

test("only a policy that asks has them, and only for what is public", () => {
  const ask = (head: string, name: string) =>
    policygen(["eval", scratch(policyFiles(SCHEMA, head + RULES)), name, "--target", "ts"], { input: '{"n": 5}' });
  const head = "trace: true\nexport: [agreed]\n";
  expect(JSON.parse(ask(head, "agreed_traced").stdout)).toEqual({
    value: true,
    rows: [{ table: "agreed", row: "low" }],
  });
  expect(ask(head, "ranked_traced").stderr).toContain("ranked_traced is not public in ts");
  expect(ask("", "agreed_traced").stderr).toContain('has no decision "agreed_traced"');
});
