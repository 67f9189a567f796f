import { join } from "node:path";
import { expect, test } from "vitest";
import { loadPolicy } from "../../generator/compile.ts";
import { fixtureFile, synthesizeFixtures } from "../../generator/fixtures/fixtures.ts";
import { enter } from "../../generator/interpret/enter.ts";
import { examine } from "../../generator/verify.ts";
import { ROOT } from "../support/cli.ts";
import { compile } from "../support/policy.ts";
import { PRICES, SCHEMA, table } from "./parcels.ts";

const cases = (decisions: string, name = "price") =>
  synthesizeFixtures(compile(SCHEMA, decisions)).filter(({ decision }) => decision === name);
const pairs = (all) => all.map(({ input, expect: value, refused }) => [input, refused ? "refused" : value]);

test("each boundary has the inputs on its two sides, and each input its refusals", () => {
  const all = cases(table("UNIQUE", PRICES));
  expect(all.slice(0, 4).map(({ id }) => id)).toEqual([
    "price/light",
    'price/light/zone = "abroad"',
    "price/light/weight = 9.999",
    "price/light/weight = 10",
  ]);
  expect(pairs(all)).toEqual(
    expect.arrayContaining([
      [{ zone: "home", weight: 9.999 }, 4.5],
      [{ zone: "home", weight: 10 }, 9],
      [{ zone: "home", weight: 30.001 }, "refused"],
      [{ zone: "home", weight: null }, "refused"],
      [{ zone: "home ", weight: 0 }, "refused"],
      [{ zone: "home" }, "refused"],
    ]),
  );
});

test("a boundary that an earlier row hides at first is tried where it shows", () => {
  const all = cases(
    table("FIRST", [
      "row | count | weight || out",
      "first | < 5 | > 3 || 1",
      "second | - | < 10 || 2",
      "rest | - | - || 3",
    ]),
  );
  const at = (weight) => all.find(({ id }) => id === `price/second/weight = ${weight}`);
  expect([at(9.999).expect, at(10).expect, at(9.999).input.count]).toEqual([2, 3, at(10).input.count]);
});

test("boundaries that are other inputs, or lie behind other decisions, get their pairs too", () => {
  const variable = pairs(
    cases(table("UNIQUE", ["row | weight || out", "under | <= count || 1", "over | > count || 2"])),
  );
  expect(variable).toEqual(
    expect.arrayContaining([
      [{ weight: 0, count: 0 }, 1],
      [{ weight: 0.001, count: 0 }, 2],
    ]),
  );
  const behind = pairs(
    cases(
      table(
        "UNIQUE",
        ["row | grams || out", "light | < 2750 || 1", "heavy | >= 2750 || 2"],
        "  grams: weight * 1000 + 250\n",
      ),
    ),
  );
  expect(behind).toEqual(
    expect.arrayContaining([
      [{ weight: 2.499 }, 1],
      [{ weight: 2.5 }, 2],
    ]),
  );
});

test("the number of cases grows in step with the rows", () => {
  const count = (rows) =>
    cases(
      table("UNIQUE", [
        "row | weight || out",
        ...Array.from({ length: rows }, (_, at) => `r${at} | [${at / 100}..${(at + 1) / 100}) || ${at}`),
        "otherwise | - || 0",
      ]),
    ).length;
  expect(count(1000) - count(100)).toBe(2 * 900);
});

test("entry points get real files in every state, which reach every row that files can", () => {
  const load = () => loadPolicy(join(ROOT, "schema/spend-cap"));
  const policy = load();
  const all = synthesizeFixtures(policy);
  for (const entry of ["spend_cap_status", "spend_cap_gate"]) {
    for (const document of ["codex_rules", "claude_rules", "reading"]) {
      for (const state of ["empty", "wrong type", "BOM and CRLF"])
        expect(all.map(({ id }) => id)).toContain(`${entry}/${document}/${state}`);
    }
  }
  const fired = new Set();
  const onTable = ({ name }, _, rows) => name === "cap_status" && fired.add(rows[0].name);
  const entry = policy.bindings.entries.find(({ name }) => name === "spend_cap_status");
  for (const fixture of all.filter((one) => one.entry === entry.name)) enter(policy, entry, fixture, { onTable });
  expect(fired).toEqual(
    new Set(policy.tables.find(({ name }) => name === "cap_status").body.rows.map(({ name }) => name)),
  );

  const examined = load();
  examine(examined);
  expect(fixtureFile(examined).text).toBe(fixtureFile(policy).text);
});
