import type { Command } from "commander";
import { readReport } from "../../runtime/budgets/views/read.ts";
import { unknownHarness } from "../../runtime/budgets/words.ts";
import { print, printJson, warn } from "../../runtime/system/terminal.ts";
import { daemonNotes, fleetLines, harnessLines } from "../../runtime/ui/harnesses.ts";
import { type HarnessOptions, withHarnessOptions } from "../harness-commands.ts";

export function define(command: Command): void {
  withHarnessOptions(command)
    .argument("[harness]", "without one, the budget that all harnesses share")
    .action(async (name: string | undefined, options: HarnessOptions) => {
      const report = await readReport(options.config);
      const harness = report.harnesses.find((one) => one.name === name);
      if (name !== undefined && !harness)
        throw unknownHarness(
          name,
          report.harnesses.map((one) => one.name),
        );
      if (options.json) printJson(harness ?? report);
      else print((harness ? harnessLines(report, harness) : fleetLines(report)).join("\n"));
      for (const note of daemonNotes(report)) warn(note);
    });
}
