/** The report as `policygen report` prints it. */
import type { Job, JobReport } from "../budgets/report/types.ts";
import { clockText } from "../budgets/words.ts";
import { columns } from "../system/terminal.ts";
import {
  costText,
  countsText,
  groupName,
  jobName,
  jobNotes,
  latestJobs,
  tokenCount,
  tokensText,
  windowText,
} from "./report.ts";
import { countText } from "./status/words.ts";

const table = (header: readonly string[], rows: readonly (readonly string[])[]): string[] =>
  rows.length > 0 ? columns([header, ...rows]) : [];

function jobLines(report: JobReport, when: (instant: string) => string): string[] {
  const row = (job: Job): string[] => [
    job.state,
    jobName(job),
    job.accounts.join(", "),
    when(job.started_at),
    job.ended_at ? when(job.ended_at) : "",
    tokensText(job),
    costText(job),
    [...jobNotes(job, when), ...job.runs.slice(-1).map((run) => `logs ${run}`)].join("; "),
  ];
  const shown = latestJobs(report);
  const hidden = report.totals.jobs - shown.length;
  return [
    ...table(["STATE", "JOB", "ACCOUNT", "STARTED", "ENDED", "TOKENS", "COST", "NOTES"], shown.map(row)),
    ...(hidden > 0 ? [`and ${countText(hidden, "earlier job")}, which --json lists`] : []),
  ];
}

export function reportText(report: JobReport): string {
  const { by, totals, groups, accounts, skipped } = report;
  const when = (instant: string): string => clockText(Date.parse(instant), Date.parse(report.now));
  const usage = [
    ...(tokenCount(totals) > 0 ? [`${tokensText(totals)} tokens`] : []),
    ...(costText(totals) === "-" ? [] : [`cost ${costText(totals)}`]),
  ];
  const sections = [
    [[`Since ${when(report.since)}, ${countsText(totals)}`, ...usage].join("; ")],
    by
      ? table(
          [by.toUpperCase(), "TOKENS", "COST", "JOBS"],
          groups.map((group) => [groupName(group, by), tokensText(group), costText(group), countsText(group)]),
        )
      : jobLines(report, when),
    table(
      ["SKIPPED", "FIRINGS", "REASON"],
      skipped.map(({ harness, firings, reason }) => [harness, String(firings), reason]),
    ),
    table(
      ["ACCOUNT", "NOW", "WINDOW", "IN THIS PERIOD"],
      accounts.flatMap(({ account, state, windows }) =>
        windows.length > 0
          ? windows.map((window) => [account, state, window.key, windowText(window)])
          : [[account, state, "", "no reading"]],
      ),
    ),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
}
