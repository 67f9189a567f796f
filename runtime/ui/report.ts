/** A report in words, for the terminal and the page alike. */
import {
  type Group,
  type Grouping,
  JOB_STATES,
  type Job,
  type JobReport,
  type Sum,
  type Usage,
  type WindowUse,
} from "../budgets/report/types.ts";
import { dollars } from "../budgets/words.ts";
import { capText, countText, usedText } from "./status/words.ts";

export const MOST_JOBS = 50;
const NO_KEY = { account: "(no account)", harness: "(policygen run)", model: "(no model)", day: "" } as const;

/** The jobs that are listed: the latest of each state, with those that need a look first. */
export const latestJobs = ({ jobs }: JobReport): Job[] =>
  JOB_STATES.flatMap((state) => jobs.filter((job) => job.state === state).slice(-MOST_JOBS));

export const groupName = ({ key }: Group, by: Grouping): string => key ?? NO_KEY[by];

/** All four kinds, as the provider counts them. */
export const tokenCount = ({ tokens }: Usage): number =>
  tokens.input + tokens.output + tokens.cache_write + tokens.cache_read;

/** "1,234,567", or "-" for none. Not through Intl, which is slow to start. */
export const tokensText = (usage: Usage): string =>
  tokenCount(usage) === 0 ? "-" : String(tokenCount(usage)).replace(/\B(?=(\d{3})+$)/g, ",");

/** "$1.20", "at most $2.00", "$1.20 + unknown", "unknown", or "-" where no usage was reported. */
export function costText(usage: Usage): string {
  const { cost_usd, cost_unknown, cost_bound } = usage;
  if (cost_usd === null) return cost_unknown ? "unknown" : "-";
  if (cost_usd === 0 && tokenCount(usage) === 0) return "-";
  return `${cost_bound && !cost_unknown ? "at most " : ""}${dollars(cost_usd)}${cost_unknown ? " + unknown" : ""}`;
}

/** "3 jobs: 1 failed, 2 finished". */
export function countsText(sum: Sum): string {
  const counts = JOB_STATES.filter((state) => sum[state] > 0).map((state) => `${sum[state]} ${state}`);
  return `${countText(sum.jobs, "job")}${counts.length > 0 ? `: ${counts.join(", ")}` : ""}`;
}

/** "nightly", or "run claude in shop". */
export const jobName = ({ harness, command, cwd }: Job): string =>
  harness ?? `run ${command} in ${cwd?.split("/").at(-1) || "/"}`;

/** Its cause, when it is released, and how often it was started. */
export function jobNotes({ cause, held_until, attempts }: Job, when: (instant: string) => string): string[] {
  const notes = [cause, held_until && `until ${when(held_until)}`, attempts > 1 && `${attempts} attempts`];
  return notes.flatMap((note) => note || []);
}

/** "12% used (from 70% to 82%), stop at 10% left". */
export function windowText({ from_pct, to_pct, used_pct, resets, cap_pct }: WindowUse): string {
  const path = `from ${usedText(from_pct)} to ${usedText(to_pct)}${resets > 0 ? `, ${countText(resets, "reset")}` : ""}`;
  return `${usedText(used_pct)} used (${path})${cap_pct === null ? "" : `, ${capText(cap_pct)}`}`;
}
