// The solver's verdicts on random policies and their mutants, before two judges that share nothing with it.
import { isDeepStrictEqual } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { init, killThreads, Z3_error_code, Z3_lbool } from "z3-solver";
import { decisionDiffs } from "../../generator/diff/decisions.ts";
import { Random } from "../../generator/fuzz/values.ts";
import { decodeFields, encode } from "../../generator/interpret/codec.ts";
import { callFunc, GapError, rowMatches } from "../../generator/interpret/evaluate.ts";
import { Explorer } from "../../generator/prove/explorer.ts";
import { counterexample } from "../../generator/prove/invariants.ts";
import { tableProofs } from "../../generator/prove/prove.ts";
import { seeds } from "./small-tables.ts";
import { declarations, equal, KINDS, MAX_ITEMS, SIZES, twinPolicy } from "./twin-policies.ts";

const MUTANTS = 4;

/** Whether some input does a thing, as the solver has it (undefined if it cannot tell) and as each judge is asked. */
interface Question {
  what: string;
  verdict: boolean | undefined;
  smt: string;
  holdsOn(input: object): boolean;
}

const named = (all, name) => all.find((one) => one.name === name);
const answer = ({ func, inputs }, input, hooks?) =>
  encode(func.result, callFunc(func, decodeFields(inputs, input), hooks));

function tableQuestions(policy, { hit, rows }): Question[] {
  const { table, diagnostics, deadRows, hasGap, overlaps } = tableProofs(policy).find(
    (one) => one.table.name === "loose",
  );
  const seen = new Map();
  const matching = (input) => {
    const onTable = (func, scope) =>
      func === table &&
      seen.set(
        input,
        table.body.rows.map((row) => rowMatches(row, scope)),
      );
    try {
      if (!seen.has(input)) answer(named(policy.decisions, "loose"), input, { onTable });
    } catch (error) {
      if (!(error instanceof GapError)) throw error;
    }
    return seen.get(input);
  };
  const unless = (words, verdict) => (diagnostics.some(({ message }) => words.test(message)) ? undefined : verdict);
  const matches = rows.map((row) => row.matches);
  const before = (all, at) => (hit === "FIRST" ? all.slice(0, at) : []);
  const overlap = {
    what: "overlap",
    verdict: unless(/could not decide whether rows/, overlaps.length > 0),
    smt: `(< 1 (+ ${matches.map((one) => `(ite ${one} 1 0)`).join(" ")}))`,
    holdsOn: (input) => matching(input).filter(Boolean).length > 1,
  };
  return [
    {
      what: "gap",
      verdict: unless(/could not decide whether loose has a gap/, hasGap),
      smt: `(not (or ${matches.join(" ")}))`,
      holdsOn: (input) => !matching(input).includes(true),
    },
    ...(hit === "UNIQUE" ? [overlap] : []),
    ...rows.map(({ name }, at) => ({
      what: `row ${name}`,
      verdict: unless(new RegExp(`could not decide whether row "${name}"`), !deadRows.includes(name)),
      smt: `(and ${matches[at]} (not (or false ${before(matches, at).join(" ")})))`,
      holdsOn: (input) => matching(input)[at] && !before(matching(input), at).includes(true),
    })),
  ];
}

function claimQuestions(policy, claims): Question[] {
  const explorer = new Explorer(policy);
  return claims.map(({ name, broken }) => {
    const invariant = named(policy.invariants, name);
    const verdict = counterexample(invariant, explorer);
    return {
      what: `claim ${name}`,
      verdict: verdict === "unknown" ? undefined : verdict !== "none",
      smt: broken,
      holdsOn: (input) => !answer(invariant, input),
    };
  });
}

function mutantQuestions(twin, mutant): Question[] {
  const versions = [twin.sound(), mutant.sound()];
  const diffs = [...decisionDiffs(versions[0], versions[1], 1)];
  return twin.answers.map((one, at) => {
    const diff = named(diffs, one.name);
    return {
      what: `change of ${one.name} in\n${mutant.text}`,
      verdict: diff ? diff.regions.length > 0 || undefined : false,
      smt: `(not ${equal(one, mutant.answers[at])})`,
      holdsOn: (input) => !isDeepStrictEqual(...versions.map(({ decisions }) => answer(decisions[at], input))),
    };
  });
}

/** Puts each question that the solver has answered to the judge, who may not know either. */
async function hear(size, count, judge: (question: Question, smt: string) => Promise<boolean | undefined>) {
  const heard = new Map();
  let asked = 0;
  for (const seed of seeds(count)) {
    const twin = twinPolicy(seed, size);
    const random = new Random(seed);
    const slips = new Set(random.times(MUTANTS, MUTANTS, () => random.int(0, twin.places - 1)));
    const mutants = Array.from(slips, (slip) => twinPolicy(seed, size, slip));
    const policy = twin.whole();
    const smt = [declarations(SIZES[size]), twin.smt, ...mutants.map((mutant) => mutant.smt)].join("\n");
    for (const question of [
      ...tableQuestions(policy, twin.loose),
      ...claimQuestions(policy, twin.claims),
      ...mutants.flatMap((mutant) => mutantQuestions(twin, mutant)),
    ]) {
      asked++;
      const truth = question.verdict === undefined ? undefined : await judge(question, smt);
      if (truth === undefined) continue;
      expect(question.verdict, `seed ${seed}: ${question.what} of\n${twin.text}`).toBe(truth);
      const kind = `${question.what.split(" ")[0]} ${truth}`;
      heard.set(kind, (heard.get(kind) ?? 0) + 1);
    }
  }
  for (const kind of ["row", "claim", "change"])
    expect([...heard.keys()]).toEqual(expect.arrayContaining([`${kind} true`, `${kind} false`]));
  expect([...heard.values()].reduce((a, b) => a + b) / asked).toBeGreaterThan(0.8);
  if (process.env.POLICYGEN_TABLES) console.log(size, asked, heard);
}

describe("the solver's gaps, overlaps, dead rows, invariants and changes", { timeout: 3_600_000 }, () => {
  test("are those that the interpreter finds by trying every input", async () => {
    const from = ([min, max]) => Array.from({ length: max - min + 1 }, (_, at) => min + at);
    const { a, b, cents, item } = SIZES.small;
    // No rule here hangs on the order of the items, so sorted lists stand for all.
    const lists = from([0, MAX_ITEMS]).flatMap((length) =>
      from([0, length]).map((low) => Array.from({ length }, (_, at) => item[Number(at >= low)])),
    );
    const domains = {
      a: from(a),
      b: [null, ...from(b)],
      price: from(cents).map((one) => one / 100),
      kind: KINDS,
      xs: lists,
    };
    const inputs = Object.entries(domains).reduce(
      (all, [name, values]) => all.flatMap((input) => values.map((value) => ({ ...input, [name]: value }))),
      [{}],
    );
    await hear("small", 6, async ({ holdsOn }) => inputs.some(holdsOn));
  });

  let z3: Awaited<ReturnType<typeof init>>;
  beforeAll(async () => {
    z3 = await init();
  }, 120_000);
  afterAll(() => killThreads(z3.em));

  test.each(["large", "wide"])("are those that Z3 finds, over %s ranges", async (size) => {
    const { Z3 } = z3;
    Z3.global_param_set("rlimit", "300000");
    const context = Z3.mk_context_rc(Z3.mk_config());
    await hear(size, 6, async ({ smt }, definitions) => {
      const solver = Z3.mk_simple_solver(context);
      Z3.solver_inc_ref(context, solver);
      Z3.solver_from_string(context, solver, `${definitions}\n(assert ${smt})`);
      expect(Z3.get_error_code(context)).toBe(Z3_error_code.Z3_OK);
      const said = await Z3.solver_check(context, solver);
      Z3.solver_dec_ref(context, solver);
      return said === Z3_lbool.Z3_L_UNDEF ? undefined : said === Z3_lbool.Z3_L_TRUE;
    });
  });
});
