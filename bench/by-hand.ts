/** One target's generated code beside hand-written code, both called within one process of that language. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { TargetId } from "../generator/emit/target.ts";
import { Random } from "../generator/fuzz/values.ts";
import { EXAMPLES, type Example, type Input } from "./example-peers.ts";
import { handPlan, type Plan } from "./hand-tree.ts";
import { CLI, execute, median, printTable, ROOT, scratchFolder } from "./measure.ts";
import { makeShape, randomInputs, SHAPES, type Shape, scan, writePolicy } from "./table-shapes.ts";

export interface Workload {
  /** The policy's name: `table`, or that of an example. */
  readonly policy: string;
  readonly decision: string;
  /** For a table, the code to print as the hand-written peer. */
  readonly plan?: Plan;
  readonly columns?: Shape["columns"];
}

export interface Language {
  readonly target: TargetId;
  /** How many times the hand-written code's time the generated code may take. */
  readonly goal: number;
  /**
   * `out` holds the target's code and `inputs.json`, an array. Returns a JSON object with, for the generated code and
   * then for each peer, its `answers` to the inputs and the `nanos` that a call took in each round.
   */
  time(workload: Workload, out: string): string;
}

interface Prepared extends Workload {
  readonly folder: string;
  readonly inputs: readonly Input[];
  readonly answers: readonly unknown[];
}

type Timings = Record<string, { readonly answers: readonly unknown[]; readonly nanos: readonly number[] }>;
type Source = Pick<Example, "decision" | "input">;

const INPUTS = 2000;
const SEED = Number(process.env.POLICYGEN_SEED ?? 7);

const shipping: Source = {
  decision: "quote",
  input: (random) => ({
    zone: random.pick(["home", "home", "europe", "world"]),
    ordered_on: new Date(Date.UTC(2027, 0, random.int(1, 730))).toISOString().slice(0, 10),
    ...(random.chance(0.3) && { express: random.chance(0.5) }),
    items: random.times(1, 8, () => ({
      euros: random.int(50, 4000) / 100,
      // In steps of 200 grams no price is a tie, which the peers would round in other ways.
      kilos: random.int(1, 12) / 5,
      ...(random.chance(0.3) && { tags: ["fragile", "battery", "gift"].filter(() => random.chance(0.4)) }),
    })),
  }),
};

function table(name: string, count: number): Prepared {
  const shape = makeShape(name, count);
  const inputs = randomInputs(shape, INPUTS, new Random(SEED));
  const answers = inputs.map((input) => scan(shape, input));
  const folder = writePolicy(shape, scratchFolder());
  return {
    policy: "table",
    decision: "answer",
    plan: handPlan(shape),
    columns: shape.columns,
    folder,
    inputs,
    answers,
  };
}

function example(policy: string, { decision, input }: Source): Prepared {
  const [folder, random] = [join(ROOT, "examples", policy), new Random(SEED)];
  const inputs = Array.from({ length: INPUTS }, () => input(random));
  const lines = inputs.map((one) => `${JSON.stringify(one)}\n`).join("");
  const printed = execute(process.execPath, [CLI, "eval", folder, decision], { input: lines });
  return { policy, decision, folder, inputs, answers: JSON.parse(`[${printed.trimEnd().replaceAll("\n", ",")}]`) };
}

function workloads(): [string, () => Prepared][] {
  const tables = Object.keys(SHAPES).flatMap((name) =>
    [10, 100, 1000].map((count): [string, () => Prepared] => [`${name}, ${count} rows`, () => table(name, count)]),
  );
  const examples = Object.entries<Source>({ ...EXAMPLES, shipping }).map(([name, source]): [string, () => Prepared] => [
    name,
    () => example(name, source),
  ]);
  const only = new RegExp(process.env.POLICYGEN_ONLY ?? "");
  return [...tables, ...examples].filter(([name]) => only.test(name));
}

/** POLICYGEN_ONLY is a pattern that picks workloads by name, and POLICYGEN_SEED draws other inputs. */
export function compareWithHand({ target, goal, time }: Language): void {
  const rows = workloads().map(([name, prepare]) => {
    const [workload, out] = [prepare(), scratchFolder()];
    execute(process.execPath, [CLI, "build", workload.folder, "--out", out, "--target", target]);
    writeFileSync(join(out, "inputs.json"), JSON.stringify(workload.inputs));
    const timings: Timings = JSON.parse(time(workload, out));
    const cells = Object.entries(timings).map(([contender, { answers, nanos }]) => {
      const wrong = workload.answers.findIndex((answer, at) => !isDeepStrictEqual(answers[at], answer));
      if (wrong >= 0)
        throw new Error(
          `${contender} answers ${JSON.stringify(answers[wrong])} to ${JSON.stringify(workload.inputs[wrong])}`,
        );
      return [contender, median(nanos)] as const;
    });
    const [own = 0, ...peers] = cells.map(([, nanos]) => nanos);
    return { policy: name, ...Object.fromEntries(cells), times: own / Math.min(...peers) };
  });
  console.log(`Nanoseconds per call. Target: within ${goal} times the fastest hand-written code.\n`);
  printTable(rows);
}
