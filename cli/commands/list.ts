import type { Command } from "commander";
import { readReport } from "../../runtime/budgets/views/read.ts";
import { print, printJson, warn } from "../../runtime/system/terminal.ts";
import { daemonNotes, listLines } from "../../runtime/ui/harnesses.ts";
import { type HarnessOptions, withHarnessOptions } from "../harness-commands.ts";

export function define(command: Command): void {
  withHarnessOptions(command).action(async (options: HarnessOptions) => {
    const report = await readReport(options.config);
    // The present only: `describe` adds the history.
    if (options.json) printJson(report.harnesses.map(({ last_run, decisions, ...present }) => present));
    else print(listLines(report, process.stdout.isTTY && process.stdout.hasColors()).join("\n"));
    for (const note of daemonNotes(report)) warn(note);
  });
}
