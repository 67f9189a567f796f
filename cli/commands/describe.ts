import type { Command } from "commander";
import { readReport } from "../../runtime/budget/read.ts";
import { daemonNotes, fleetLines, harnessLines } from "../../runtime/budget/text.ts";
import { unknownHarness } from "../../runtime/budget/words.ts";
import { print, printJson, warn } from "../../runtime/terminal.ts";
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
