/** The five everyday policies of examples/, beside GoRules ZEN and feelin, and through the other targets. */
import { join } from "node:path";
import { ZenEngine } from "@gorules/zen-engine";
import { evaluate } from "feelin";
import { Random } from "../../generator/fuzz/values.ts";
import { camelCase } from "../../generator/words.ts";
import { EXAMPLES, type Example, type Input } from "../example-peers.ts";
import { type Contender, importGenerated, nanosPerCall } from "../in-process.ts";
import { CLI, execute, printTable, ROOT, scratchFolder } from "../measure.ts";
import { zenSteps } from "../zen.ts";

const INPUTS = 2000;
/** How often each target is sent the inputs, so that its start is a small part of the time. */
const REPEATS = { ts: 100, go: 100, py: 20, sh: 2 };

function peersOf({ zen, feel, facts }: Example): Contender<Input>[] {
  const given = (peer: "zen" | "feel", input: Input): Input => {
    const more = facts?.[peer];
    return more ? { ...input, ...more(input) } : input;
  };
  const graph = new ZenEngine().createDecision(zenSteps(zen));
  return [
    { name: "ZEN", async: true, ask: async (input) => (await graph.evaluate(given("zen", input))).result.out },
    { name: "feelin", ask: (input) => evaluate(feel, given("feel", input)).value },
  ];
}

/** Microseconds for one more line of `eval`, JSON in and out. */
function perLine(args: readonly string[], lines: string, answers: string, repeats: number): number {
  const timed = (times: number): number => {
    const start = performance.now();
    const output = execute(process.execPath, args, { input: lines.repeat(times) });
    const ms = performance.now() - start;
    if (output !== answers.repeat(times)) throw new Error(`${args.join(" ")} gave a wrong answer`);
    return ms;
  };
  // The first run fills Go's build cache.
  const few = Math.min(timed(1), timed(1));
  return ((timed(repeats + 1) - few) * 1000) / (INPUTS * repeats);
}

export async function run(): Promise<void> {
  const [inProcess, byTarget] = [[], []] as [Record<string, string | number>[], Record<string, string | number>[]];
  for (const [name, example] of Object.entries(EXAMPLES)) {
    const [folder, out] = [join(ROOT, "examples", name), scratchFolder()];
    const random = new Random(1);
    const lines = Array.from({ length: INPUTS }, () => `${JSON.stringify(example.input(random))}\n`);
    const ask = [CLI, "eval", folder, example.decision];
    const answers = execute(process.execPath, ask, { input: lines.join("") });

    execute(process.execPath, [CLI, "build", folder, "--out", out]);
    const policy = await importGenerated<Record<string, (input: Input) => unknown>>(join(out, `ts/${name}.ts`));
    const nanos = await nanosPerCall(
      [
        { name: "policygen", ask: policy[camelCase(example.decision)] as (input: Input) => unknown },
        ...peersOf(example),
      ],
      lines.map((line) => JSON.parse(line)),
      answers
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line)),
    );
    const [own = 0, ...others] = nanos.values();
    inProcess.push({ policy: name, ...Object.fromEntries(nanos), "times faster": Math.min(...others) / own });
    const cells = Object.entries(REPEATS).map(([target, repeats]) => [
      target,
      perLine([...ask, "--target", target], lines.join(""), answers, repeats),
    ]);
    byTarget.push({ policy: name, ...Object.fromEntries(cells) });
  }
  console.log("Nanoseconds per call in TypeScript. Target: 20 times faster than the faster peer.\n");
  printTable(inProcess);
  console.log("Microseconds per line of `eval --target`, JSON in and out.\n");
  printTable(byTarget);
}
