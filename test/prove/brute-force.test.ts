import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { conditionText } from "../../generator/diff/conditions.ts";
import { diffPolicies } from "../../generator/diff/diff.ts";
import { synthesizeFixtures } from "../../generator/fixtures/fixtures.ts";
import { Random } from "../../generator/fuzz/values.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { evaluate, GapError, rowMatches } from "../../generator/interpret/evaluate.ts";
import { checkInvariants } from "../../generator/prove/invariants.ts";
import { ambiguities, tableProofs } from "../../generator/prove/prove.ts";
import { ask, compile } from "../support/policy.ts";
import {
  compiled,
  decisionsOf,
  everyInput,
  HITS,
  randomCell,
  randomOutput,
  randomTable,
  SCHEMA,
  type SmallTable,
  seeds,
} from "./small-tables.ts";

const named = (policy, name) => policy.decisions.find((one) => one.name === name);
const inputsOf = (...decisions) => everyInput(decisions.flatMap(({ inputs }) => inputs.map(({ name }) => name)));

/** The rows of `main` that match an input, in the order in which they win, with what each gives. */
function matching(policy, input) {
  let found = [];
  const onTable = ({ name, body }, scope) => {
    if (name === "main")
      found = body.ranked.filter((row) => rowMatches(row, scope)).map((row) => [row.name, evaluate(row.value, scope)]);
  };
  try {
    decide(named(policy, "main"), input, { onTable });
  } catch (error) {
    if (!(error instanceof GapError)) throw error;
  }
  return found;
}

const firing = (hit, rows) => (hit === "FIRST" || hit === "PRIORITY" ? rows.slice(0, 1) : rows).map(([name]) => name);

/** A table that passes the proof, apart from dead rows. */
function sound(table: SmallTable, more = {}) {
  for (const candidate of [table, { ...table, otherwise: "3" }]) {
    const policy = compiled(decisionsOf(candidate, more));
    if (policy && ambiguities(policy).length === 0) return { table: candidate, policy };
  }
  return undefined;
}

test.each(HITS)("the proof of a %s table is what trying every input shows", (hit) => {
  let tried = 0;
  for (const seed of seeds(20)) {
    const table = randomTable(hit, new Random(seed * 100 + HITS.indexOf(hit)));
    const decisions = decisionsOf(table);
    const policy = compiled(decisions);
    if (!policy) continue;
    tried++;
    const where = `seed ${seed}\n${decisions.decisions.main.table}`;
    const all = inputsOf(named(policy, "main")).map((input) => matching(policy, input));
    const fired = new Set(all.flatMap((rows) => firing(hit, rows)));
    const clashes = (rows) =>
      rows.length > 1 && (hit === "UNIQUE" || (hit === "ANY" && new Set(rows.map(([, value]) => value)).size > 1));
    const proof = tableProofs(policy).find((one) => one.table.name === "main");
    expect(
      proof.diagnostics.filter(({ message }) => message.includes("could not decide")),
      where,
    ).toEqual([]);
    expect(proof.hasGap, where).toBe(
      !proof.table.body.multi && !table.otherwise && all.some((rows) => rows.length === 0),
    );
    expect(proof.overlaps.length > 0, where).toBe(all.some(clashes));
    for (const pair of proof.overlaps)
      expect(
        all.some((rows) => clashes(rows.filter(([name]) => pair.includes(name)))),
        where,
      ).toBe(true);
    expect(proof.deadRows.toSorted(), where).toEqual(
      table.rows
        .map((_, at) => `r${at}`)
        .filter((name) => !fired.has(name))
        .sort(),
    );
    for (const { message } of proof.diagnostics.filter((one) => one.message.startsWith("gap"))) {
      expect(matching(policy, JSON.parse(/\{.*?\}/.exec(message)[0])), where).toEqual([]);
    }
  }
  expect(tried).toBeGreaterThan(12);
});

test("an invariant fails exactly when some input breaks it", () => {
  const verdicts = new Set();
  for (const seed of seeds(80)) {
    const random = new Random(seed);
    const hit = random.pick(HITS);
    const value =
      hit === "COLLECT" || hit.endsWith("ORDER")
        ? random.pick(["count(main)", "sum(main)", "main[1]", "main[-1]"])
        : "main";
    const claim = `if a ${random.pick(["<", ">", "="])} ${random.pick(["b", "2", "band"])} then ${value} ${random.pick(["<=", "!=", ">="])} ${random.pick(["a", "1", "3", "a * b"])} else true`;
    const found = sound(randomTable(hit, random), { claim });
    if (!found) continue;
    const policy = compile(SCHEMA, { ...decisionsOf(found.table, { claim }), invariants: { it: claim } });
    const holds = inputsOf(named(policy, "claim")).every((input) => ask(policy, "claim", input) === true);
    const severities = checkInvariants(policy).map(({ severity }) => severity);
    expect(severities, `seed ${seed}`).toEqual(holds ? [] : ["finding"]);
    verdicts.add(holds);
  }
  expect(verdicts.size).toBe(2);
});

function edit(table: SmallTable, random: Random): SmallTable {
  const { rows, columns } = table;
  const at = random.int(0, rows.length - 1);
  const column = random.int(0, columns.length - 1);
  const row = rows[at];
  return random.pick([
    () => ({ ...table, rows: rows.with(at, { ...row, output: randomOutput(table, random) }) }),
    () => ({
      ...table,
      rows: rows.with(at, { ...row, cells: row.cells.with(column, randomCell(columns[column], random, table.plain)) }),
    }),
    () => ({ ...table, rows: rows.length > 1 ? rows.toSpliced(at, 1) : rows }),
    () => ({ ...table, rows: [row, ...rows.toSpliced(at, 1)] }),
    () => ({ ...table, rows: [...rows, row].reverse() }),
    () => randomTable(random.pick([table.hit, "FIRST"]), random),
  ])();
}

test("a diff lists exactly the inputs whose answer changes", () => {
  const outcomes = new Set();
  for (const seed of seeds(100)) {
    const random = new Random(seed);
    const more = { after: "if a > 2 then main else null" };
    const old = sound(randomTable(random.pick(HITS), random), more);
    const now = old && sound(edit(old.table, random), more);
    if (!now) continue;
    const { decisions } = diffPolicies(old.policy, now.policy, undefined, Infinity);
    for (const name of ["main", "after"]) {
      const where = `seed ${seed}: ${name}\n${[old, now].map(({ table }) => decisionsOf(table).decisions.main.table).join("\n\n")}`;
      const { regions = [], rest = "unchanged" } = decisions.find((one) => one.name === name) ?? {};
      if (old.table.rows.length + now.table.rows.length < 20) expect(rest, where).toBe("unchanged");
      // The regions are judged by what they say, read back as expressions.
      const asExpression = (condition) => conditionText(condition).replace(/^(.*) not in (.*)$/, "not($1 in $2)");
      const tests = regions.map((region) => `(${["true", ...region.where.map(asExpression)].join(") and (")})`);
      const reader = compile(SCHEMA, { decisions: { inside: `[${tests}]` } });
      const answers = (input) => [old, now].map(({ policy }) => ask(policy, name, input));
      for (const input of inputsOf(named(old.policy, name), named(now.policy, name))) {
        const [before, after] = answers(input);
        const changes = !isDeepStrictEqual(before, after);
        const inside = ask(reader, "inside", input);
        const here = regions.filter((_, at) => inside[at] === true);
        const right = changes ? here.length > 0 || rest !== "unchanged" : here.every(({ all }) => !all);
        const told = here.every(
          (region) => !region.sameAnswers || isDeepStrictEqual([region.before, region.after], [before, after]),
        );
        if (!right || !told) expect.fail(`${where}\n${JSON.stringify({ input, before, after, regions })}`);
      }
      for (const { example, before, after } of regions) expect(answers(example), where).toEqual([before, after]);
      outcomes.add(regions.length > 0);
    }
  }
  expect(outcomes.size).toBe(2);
});

test("fixtures fire every row that can fire, and have the interpreter's answers", () => {
  for (const seed of seeds(80)) {
    const random = new Random(seed);
    const found = sound(randomTable(random.pick(HITS), random));
    if (!found) continue;
    const { policy, table } = found;
    const main = named(policy, "main");
    const fixtures = synthesizeFixtures(policy).filter(({ decision }) => decision === "main");
    const fired = (all) => new Set(all.flatMap((input) => firing(table.hit, matching(policy, input))));
    expect(fired(fixtures.map(({ input }) => input)), `seed ${seed}`).toEqual(fired(inputsOf(main)));
    for (const { input, expect: value, refused } of fixtures) {
      expect(decide(main, input), `seed ${seed}`).toEqual(refused ? { error: expect.any(String) } : { value });
    }
  }
});
