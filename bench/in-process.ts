import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { transform } from "sucrase";
import { median } from "./measure.ts";

export interface Contender<I> {
  readonly name: string;
  readonly ask: (input: I) => unknown;
  /** `ask` returns a promise. */
  readonly async?: boolean;
}

type Loop = (ask: unknown, inputs: readonly unknown[], count: number) => Promise<unknown>;

const ROUND_MS = 40;
const ROUNDS = 7;

/** Each contender gets a loop of its own, or the engine would see one call site with many targets and inline none. */
function makeLoop({ name, async }: Contender<never>): Loop {
  const body = `let last; for (let at = 0, next = 0; at < count; at++) {
    last = ${async ? "await " : ""}ask(inputs[next]); if (last === undefined) throw new Error(${JSON.stringify(name)});
    if (++next === inputs.length) next = 0; } return last; // ${Math.random()}`;
  return new Function(`return ${async ? "async " : ""}function (ask, inputs, count) { ${body}\n}`)();
}

/** Median nanoseconds per call. The contenders take turns, and each has to give `expected` first. */
export async function nanosPerCall<I>(
  contenders: readonly Contender<I>[],
  inputs: readonly I[],
  expected: readonly unknown[],
): Promise<Map<string, number>> {
  const timed = [];
  for (const contender of contenders) {
    const checkUntil = performance.now() + 500;
    for (let at = 0; at < inputs.length && (at < 20 || performance.now() < checkUntil); at++) {
      const answer = await contender.ask(inputs[at] as I);
      if (!isDeepStrictEqual(answer, expected[at]))
        throw new Error(`${contender.name} answers ${JSON.stringify(answer)} to ${JSON.stringify(inputs[at])}`);
    }
    timed.push({ contender, loop: makeLoop(contender), count: 4, samples: [] as number[] });
  }
  for (let round = -ROUNDS; round < ROUNDS; round++) {
    for (const one of timed) {
      const start = performance.now();
      await one.loop(one.contender.ask, inputs, one.count);
      const ms = performance.now() - start;
      if (round >= 0) one.samples.push((ms * 1e6) / one.count);
      else one.count = Math.ceil(one.count * Math.min(30, ROUND_MS / ms));
    }
  }
  return new Map(timed.map(({ contender, samples }) => [contender.name, median(samples)]));
}

/** Loads generated TypeScript as a user's build would, with nothing but its types taken out. */
export function importGenerated<T>(file: string): Promise<T> {
  const { code } = transform(readFileSync(file, "utf8"), { transforms: ["typescript"], disableESTransforms: true });
  return import(`data:text/javascript;base64,${Buffer.from(code).toString("base64")}`);
}
