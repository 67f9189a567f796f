/** Generated TypeScript on tables of 10 to 10,000 rows, input checks included, beside two engines. */
import { join } from "node:path";
import { ZenEngine } from "@gorules/zen-engine";
import { LogicEngine } from "json-logic-engine";
import { Random } from "../../generator/fuzz/values.ts";
import { type Contender, importGenerated, nanosPerCall } from "../in-process.ts";
import { CLI, execute, printTable, scratchFolder } from "../measure.ts";
import { importPolicy } from "../table-dmn.ts";
import {
  cellTexts,
  type Input,
  jsonLogic,
  makeShape,
  randomInputs,
  SHAPES,
  type Shape,
  scan,
  writePolicy,
} from "../table-shapes.ts";
import { zenTable } from "../zen.ts";

const TARGET_BY_ROWS = new Map([
  [10, 8],
  [100, 50],
  [1000, 3000],
  [10_000, 1000],
]);

const CASES = Object.keys(SHAPES).flatMap((name) => [
  { title: name, name, write: writePolicy },
  { title: `${name}, from DMN`, name, write: importPolicy },
]);

function peers(shape: Shape): Contender<Input>[] {
  const names = shape.columns.map(({ name }) => name);
  const rows = [...shape.rows.map((row, at) => [...cellTexts(row, ""), String(at)]), [...names.map(() => ""), "-1"]];
  const decision = new ZenEngine().createDecision(zenTable(names, rows));
  const zen = { name: "ZEN", async: true, ask: async (input: Input) => (await decision.evaluate(input)).result.out };
  try {
    const ask = new LogicEngine().build(jsonLogic(shape)) as Contender<Input>["ask"];
    ask(randomInputs(shape, 1, new Random(0))[0] as Input);
    return [{ name: "json-logic", ask }, zen];
  } catch (error) {
    // It compiles a table to one nested expression, which a large one overflows the stack with.
    if (error instanceof RangeError) return [zen];
    throw error;
  }
}

export async function run(): Promise<void> {
  const results = [];
  for (const { title, name, write } of CASES) {
    for (const [count, target] of TARGET_BY_ROWS) {
      const [shape, out] = [makeShape(name, count), scratchFolder()];
      execute(process.execPath, [CLI, "build", write(shape, out), "--out", out, "--target", "ts"]);
      const { answer } = await importGenerated<{ answer(input: Input): number }>(join(out, "ts/table.ts"));
      const inputs = randomInputs(shape, 4096, new Random(7));
      const nanos = await nanosPerCall(
        [{ name: "policygen", ask: answer }, ...peers(shape)],
        inputs,
        inputs.map((input) => scan(shape, input)),
      );
      const [own = 0, logic, zen = 0] = ["policygen", "json-logic", "ZEN"].map((contender) => nanos.get(contender));
      results.push({
        shape: title,
        rows: String(count),
        "policygen ns": own,
        "json-logic-engine ns": logic ?? "overflows",
        "ZEN ns": zen,
        "times the fastest peer": Math.min(logic ?? zen, zen) / own,
        target,
      });
    }
  }
  printTable(results);
}
