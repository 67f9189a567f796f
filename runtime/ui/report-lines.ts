/** The report as `policygen report` prints it. */
import { JOB_STATES, type Job, type JobReport } from "../budgets/report/types.ts";
import { clockText } from "../budgets/words.ts";
import { columns } from "../system/terminal.ts";
import { costText, countsText, jobName, tokenCount, tokensText, windowText } from "./report.ts";
import { countText } from "./status/words.ts";

/** Of each state, only so many of the latest jobs get a line. */
const MOST_LINES = 50;
const NO_KEY = { account: "(no account)", harness: "(policygen run)", model: "(no model)", day: "" } as const;

const table = (header: readonly string[], rows: readonly (readonly string[])[]): string[] =>
  rows.length > 0 ? columns([header, ...rows]) : [];

function jobLines({ jobs, totals }: JobReport, when: (instant: string) => string): string[] {
  const row = (job: Job): string[] => [
    job.state,
    jobName(job),
    job.accounts.join(", "),
    when(job.started_at),
    job.ended_at ? when(job.ended_at) : "",
    tokensText(job),
    costText(job),
    [
      job.cause,
      job.held_until && `until ${when(job.held_until)}`,
      job.attempts > 1 && `${job.attempts} attempts`,
      job.runs.length > 0 && `logs ${job.runs.at(-1)}`,
    ]
      .filter(Boolean)
      .join("; "),
  ];
  const shown = JOB_STATES.flatMap((state) => jobs.filter((job) => job.state === state).slice(-MOST_LINES));
  const hidden = totals.jobs - shown.length;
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
          groups.map((group) => [group.key ?? NO_KEY[by], tokensText(group), costText(group), countsText(group)]),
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
