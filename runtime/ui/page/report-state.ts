import { z } from "zod";
import { readJobReport } from "../../budgets/report/report.ts";
import { GROUPINGS } from "../../budgets/report/types.ts";
import { HOUR_MS } from "../../system/duration.ts";
import { latestJobs, MOST_JOBS } from "../report.ts";
import type { Followed } from "./budgets-state.ts";
import { localZone, REPORT_HOURS, type ReportState } from "./state.ts";

export const reportQuery = z.object({
  hours: z.coerce.number().pipe(z.literal(REPORT_HOURS)),
  by: z.enum(GROUPINGS),
});

export async function reportState(config: Followed, { hours, by }: z.infer<typeof reportQuery>): Promise<ReportState> {
  // A daemon that does not answer is named among the report's problems.
  await config.ask().catch(() => {});
  const report = await readJobReport({
    sinceMs: Date.now() - hours * HOUR_MS,
    by,
    latest: MOST_JOBS,
    configPath: config.path,
  });
  return { ...report, jobs: latestJobs(report), zone: localZone() };
}
