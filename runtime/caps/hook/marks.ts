// How a hook, which an agent starts, and the policygen that started the agent know of each other.
import { mkdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "../../system/paths.ts";

/** Set in every supervised job, to its id. */
export const JOB_VARIABLE = "POLICYGEN_JOB";
/** Set by `exec --over-cap`, to the account whose reserve may be spent. */
export const OVER_CAP_VARIABLE = "POLICYGEN_OVER_CAP";

const markOf = (job: string): string => join(stateFolder(), "refused", `job-${encodeURIComponent(job)}`);

/** An agent exits 0 after a hook's refusal, and a script around it may hide what it said. So the hook leaves a mark. */
export function noteRefusal(job: string): void {
  try {
    mkdirSync(markOf(job), { recursive: true, mode: 0o700 });
  } catch {
    // The refusal stands without it.
  }
}

/** Whether a hook has refused a prompt of this job since this was last asked. */
export function takeRefusal(job: string): boolean {
  try {
    rmdirSync(markOf(job));
    return true;
  } catch {
    return false;
  }
}
