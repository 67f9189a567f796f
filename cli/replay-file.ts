import { statSync } from "node:fs";
import { suggest } from "../generator/diagnostic.ts";
import { type Comparison, ofReplay } from "../generator/diff/comparison.ts";
import { Replay } from "../generator/diff/replay.ts";
import type { Policy } from "../generator/ir/policy.ts";
import type { Json } from "../generator/ir/type.ts";
import { counted } from "../generator/limits.ts";
import { ExitCode } from "./exit.ts";
import { inputLines } from "./json-lines.ts";

/** A file in another format would otherwise be named line by line. */
const LINES_NAMED = 10;

interface Options {
  readonly decision: string | undefined;
  readonly regions: number;
  progress(doing: string): void;
}

/** Reads the recorded inputs once, for every pair of versions. A line that is no input is named, and sets the exit code. */
export async function replayFile(
  path: string,
  pairs: ReadonlyMap<string, readonly [Policy, Policy]>,
  { decision, regions, progress }: Options,
): Promise<Map<string, Comparison>> {
  const known = [...pairs.values()].flat().flatMap(({ decisions }) => decisions.map(({ name }) => name));
  if (decision !== undefined && !known.includes(decision))
    throw new Error(`no decision is named ${JSON.stringify(decision)}; ${suggest(decision, known) ?? "name another"}`);
  const file = path === "-" ? undefined : path;
  if (file !== undefined && statSync(file, { throwIfNoEntry: false })?.isDirectory() !== false)
    throw new Error(`${file}: no such file; give --inputs a file with a JSON object of inputs on each line`);

  const replays = new Map([...pairs].map(([name, pair]) => [name, new Replay(...pair, decision)]));
  let [good, bad] = [0, 0];
  for await (const batch of inputLines(file)) {
    for (const { number, json, problem } of batch) {
      if (problem) {
        if (++bad <= LINES_NAMED) console.error(`policygen: ${file ?? "stdin"} line ${number}: ${problem}`);
        continue;
      }
      good++;
      for (const replay of replays.values()) replay.add(json as Json, number);
    }
    progress(`replayed ${counted(good)} lines`);
  }
  if (good === 0) throw new Error(`${file ?? "stdin"} has no inputs; give one JSON object on each line, in UTF-8`);
  if (bad > LINES_NAMED) console.error(`policygen: ${counted(bad)} lines in all were left out`);
  if (bad > 0) process.exitCode = ExitCode.bad;
  return new Map([...replays].map(([name, replay]) => [name, ofReplay(replay.result(), regions)]));
}
