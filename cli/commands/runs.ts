import { type Command, InvalidArgumentError } from "commander";
import { readReport, readRuns } from "../../runtime/budgets/views/read.ts";
import { unknownHarness } from "../../runtime/budgets/words.ts";
import { print, printJson, warn } from "../../runtime/system/terminal.ts";
import { runLines } from "../../runtime/ui/harnesses.ts";
import { type HarnessOptions, withHarnessOptions } from "../harness-commands.ts";

const MAX_LIMIT = 100_000;

function parseCount(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

export function define(command: Command): void {
  withHarnessOptions(command)
    .argument("[harness]")
    .option("--limit <n>", "how many of the latest records (default: 50, or 10000 with --json)", parseCount)
    .option("--before <id>", "only records older than this one", parseCount)
    .action(async (harness: string | undefined, options: HarnessOptions & { limit?: number; before?: number }) => {
      const limit = Math.min(options.limit ?? (options.json ? 10_000 : 50), MAX_LIMIT);
      const found = await readRuns(options.config, { harness, before: options.before, limit: limit + 1 });
      if (harness !== undefined && found.length === 0 && options.before === undefined) {
        const names = (await readReport(options.config)).harnesses.map((one) => one.name);
        if (!names.includes(harness)) throw unknownHarness(harness, names);
      }
      const records = found.slice(-limit);
      if (options.json) printJson(records);
      else print(runLines(records, Date.now()).join("\n"));
      if (found.length > limit) warn(`there are older records; --before ${records[0]?.id} shows them`);
    });
}
