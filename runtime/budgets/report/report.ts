/** What finished, failed, is held or was lost: the jobs of `policygen run` and of harnesses together. */
import { iso } from "../units.ts";
import { accountUse } from "./accounts.ts";
import { tallyHarnesses } from "./harness-jobs.ts";
import { findSource } from "./source.ts";
import { Tally } from "./tally.ts";
import { tallyTasks } from "./task-jobs.ts";
import type { JobReport, ReportRequest, Skipped } from "./types.ts";

/** It needs no daemon and no harness.toml. A part that cannot be read is named in `problems`. */
export async function readJobReport(request: ReportRequest): Promise<JobReport> {
  const { sinceMs, by, configPath } = request;
  const [nowMs, tally] = [Date.now(), new Tally(request)];
  const problems: string[] = [];
  let skipped: readonly Skipped[] = [];
  const source = await findSource(configPath, problems);
  await source
    .read(async (ledger) => {
      const found = await tallyHarnesses(tally, ledger, sinceMs, nowMs);
      skipped = found.skipped;
      const views = found.held.length > 0 ? await source.harnesses() : [];
      for (const job of found.held) {
        const view = views.find(({ name }) => name === job.harness);
        job.held_until = view?.next_at ?? null;
        if (job.attempts === 0) job.cause = view?.held_by ?? job.cause;
      }
    })
    .catch((error: Error) => problems.push(`the harnesses' jobs are missing: ${error.message}`));
  tallyTasks(tally, sinceMs, source.prices);
  const { totals, groups, jobs } = tally.close();
  const use = accountUse(sinceMs, nowMs);
  return {
    since: iso(sinceMs),
    now: iso(nowMs),
    by: by ?? null,
    totals,
    groups,
    accounts: use.accounts,
    skipped,
    problems: [...problems, ...use.problems],
    jobs,
  };
}
