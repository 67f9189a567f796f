import { type Command, InvalidArgumentError, Option } from "commander";
import { readJobReport } from "../../runtime/budgets/report/report.ts";
import { GROUPINGS, type Grouping, type JobReport } from "../../runtime/budgets/report/types.ts";
import { DAY_MS, parseDurationMs } from "../../runtime/system/duration.ts";
import { print, warn } from "../../runtime/system/terminal.ts";
import { MOST_JOBS } from "../../runtime/ui/report.ts";
import { reportText } from "../../runtime/ui/report-lines.ts";
import { ExitCode } from "../exit.ts";
import { type HarnessOptions, withHarnessOptions } from "../harness-commands.ts";

const JOBS_PER_WRITE = 100;

function parseSince(text: string): number {
  const [, date, time = "00:00"] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d.*))?$/i.exec(text.trim()) ?? [];
  // Date.parse would take 30 February for a day in March.
  const isDate = date !== undefined && new Date(date).toJSON()?.startsWith(date);
  const ms = isDate ? Date.parse(`${date}T${time}`) : Date.now() - (parseDurationMs(text) ?? Number.NaN);
  if (ms <= Date.now()) return Math.max(0, Math.floor(ms));
  throw new InvalidArgumentError(
    "Give a duration such as 12h or 7d, or a past time such as 2026-09-22 or 2026-09-22T18:00.",
  );
}

/** In parts, as a year's jobs in one string would take more memory than all the rest. */
function printReport({ jobs, ...rest }: JobReport): void {
  print(`${JSON.stringify(rest).slice(0, -1)},"jobs":[`, "");
  for (let from = 0; from < jobs.length; from += JOBS_PER_WRITE) {
    const end = from + JOBS_PER_WRITE;
    print(JSON.stringify(jobs.slice(from, end)).slice(1, -1), end < jobs.length ? "," : "");
  }
  print("]}");
}

export function define(command: Command): void {
  withHarnessOptions(command)
    .option("--since <time>", "how far back, such as 12h, or from when, such as 2026-09-22 (default: 24h)", parseSince)
    .addOption(new Option("--by <what>", "add the jobs up").choices(GROUPINGS))
    .action(async ({ since, by, config, json }: HarnessOptions & { since?: number; by?: Grouping }) => {
      const report = await readJobReport({
        sinceMs: since ?? Date.now() - DAY_MS,
        by,
        latest: json ? undefined : MOST_JOBS,
        configPath: config,
      });
      if (json) printReport(report);
      else print(reportText(report));
      for (const line of report.problems.flatMap((problem) => `policygen: ${problem}`.split("\n"))) warn(line);
      if (report.problems.length > 0) process.exitCode = ExitCode.found;
    });
}
