import { parkCause } from "../../../generated/ts/spend-cap.ts";
import { parseResetAt } from "../../agents/classify/instant.ts";
import { asObject, type JsonObject, parseJsonObject } from "../../system/lines.ts";
import type { Guard, Hold } from "../guard/guard.ts";
import type { ChildResult } from "./child.ts";

/** Why an attempt is followed by a park. */
export interface Park {
  /** Which counter it is on. */
  readonly cause: "cap" | "rate-limit";
  readonly reason: Hold["reason"] | "rate-limit";
  readonly windows: readonly string[];
  /** When the limit ends, if that is known. */
  readonly resetAtMs: number | null;
  readonly message: string;
}

const instantOf = (text: unknown): number | null => (typeof text === "string" ? parseResetAt(text) : null);

export function parkOn({ reason, windows, resetAt, message }: Hold): Park {
  return { cause: "cap", reason, windows, resetAtMs: instantOf(resetAt), message };
}

/** The last refusal, as wrappers print it: bare, or under `status`. */
function lastRefusal({ stdoutTail, stderrTail }: ChildResult): JsonObject | undefined {
  return `${stderrTail}\n${stdoutTail}`
    .split("\n")
    .map(parseJsonObject)
    .map((line) => asObject(line?.status) ?? line)
    .findLast((status) => status?.resume_at !== undefined || status?.detail === "rate-limited");
}

/** The provider's own word that the quota is gone, in the end of the output or in a fresh reading. */
async function quotaOf(
  result: ChildResult,
  guard: Guard | undefined,
): Promise<{ readonly resetAtMs: number | null } | null> {
  // Loaded late: its date parser is large, and most jobs succeed.
  const { classify } = await import("../../agents/classify/classify.ts");
  const said = [result.stderrTail, result.stdoutTail]
    .map((text) => classify(text, { nowMs: Date.now() }))
    .filter((found) => found.class === "quota");
  const signs = [guard?.exhaustion?.(), ...said].flatMap((sign) => sign ?? []);
  return signs.find((sign) => sign.resetAtMs !== null) ?? signs[0] ?? null;
}

/** Gathers how an attempt ended, and asks the policy whether it parks. `hold` is what stopped it, if a guard did. */
export async function parkAfter(
  result: ChildResult,
  hold: Hold | null,
  guard: Guard | undefined,
): Promise<Park | null> {
  const stoppedBy = result.abortedByCap ? "cap" : result.killedByBudget ? "budget" : result.cancelled ? "user" : null;
  const failed = stoppedBy === null && result.code !== 0 && !result.error;
  const refusal = failed ? lastRefusal(result) : undefined;
  const resumeAtMs = instantOf(refusal?.resume_at);
  const reason = typeof refusal?.reason === "string" ? refusal.reason : null;
  // A refusal says "rate-limited" itself, which is no error of the provider's.
  const quota = failed && !refusal ? await quotaOf(result, guard) : failed ? (guard?.exhaustion?.() ?? null) : null;
  const ending = {
    stopped_by: stoppedBy,
    code: result.code,
    resumable: resumeAtMs !== null,
    reason,
    out_of_quota: quota !== null,
  } as const;
  const cause = parkCause({ ending });
  if (cause === null) return null;
  if (hold && result.abortedByCap) return parkOn(hold);
  const resetAtMs = resumeAtMs ?? quota?.resetAtMs ?? null;
  if (cause === "cap")
    return { cause, reason: "spend-cap", windows: [], resetAtMs, message: "the job's own gate refused it" };
  const message = resumeAtMs === null ? "the provider's quota is used up" : "the job asked to be tried later";
  return { cause, reason: "rate-limit", windows: [], resetAtMs, message };
}
