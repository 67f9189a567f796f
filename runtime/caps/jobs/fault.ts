/** Why a process failed, from all that is known: its meter, a wrapper's refusal, and its account's reading. */
import { type Ending, refusalKind } from "../../../generated/ts/run-budget.ts";
import { parseResetAt } from "../../agents/classify/instant.ts";
import type { Failure } from "../../agents/meter/meter.ts";
import { asObject, type JsonObject, parseJsonObject } from "../../system/lines.ts";
import type { Tails } from "../../system/process/piped.ts";
import type { Guard } from "../guard/guard.ts";

/** It holds a class and a rule, and never any of the process's text. */
export interface Fault extends Omit<Failure, "kind"> {
  readonly kind: NonNullable<Ending["failure"]>;
}

/** The exit code that means "held: try later". */
export const HELD = 75;

/** The rule of a process that exits 75 with a time at which to try again. */
const ASKED_FOR_LATER = "asked-for-later";

/** The last refusal, as wrappers print it: bare, or under `status`. */
function lastRefusal({ stdoutTail, stderrTail }: Tails): JsonObject | undefined {
  return `${stderrTail}\n${stdoutTail}`
    .split("\n")
    .map(parseJsonObject)
    .map((line) => asObject(line?.status) ?? line)
    .findLast((status) => status?.resume_at !== undefined || status?.detail === "rate-limited");
}

export function faultOf(code: number | null, tails: Tails, metered: Failure | null, guard?: Guard): Fault | null {
  const refusal = code === 0 ? undefined : lastRefusal(tails);
  const resetAtMs = typeof refusal?.resume_at === "string" ? parseResetAt(refusal.resume_at) : null;
  const reason = typeof refusal?.reason === "string" ? refusal.reason : null;
  const kind = refusal && refusalKind({ code, reason, has_time: resetAtMs !== null });
  if (kind) return { kind, rule: kind === "gate" ? reason : ASKED_FOR_LATER, resetAtMs, model: null, own: false };
  // A refusal says "rate-limited" itself, which is no error of the provider's.
  const said = refusal && !metered?.own ? null : metered;
  const isOpen = said ? said.kind === "quota" || !said.own : code !== 0;
  const exhausted = isOpen ? guard?.exhaustion?.() : null;
  if (!exhausted) return said;
  // A reading has the reset to the second, which an error's text may not.
  const quota = said?.kind === "quota" ? said : { rule: "usage-limit", resetAtMs: null, own: false };
  return { ...quota, kind: "quota", resetAtMs: exhausted.resetAtMs ?? quota.resetAtMs, model: null };
}

/** The word for a fault in records and events, such as `transport:overloaded`. */
export const causeOf = ({ kind, rule }: Fault): string => (rule === null ? kind : `${kind}:${rule}`);

/** The word for a failure that no fault explains. */
export function causeOfExit({
  code,
  signal,
  error,
}: {
  code: number | null;
  signal: string | null;
  error?: Error;
}): string {
  return error ? "cannot_start" : signal ? `signal:${signal}` : `exit:${code}`;
}

const WORDS: Readonly<Record<Fault["kind"], string>> = {
  quota: "the provider's quota is used up",
  gate: "the job's own gate refused it",
  auth: "the login has expired or was refused; log in again",
  transport: "the provider could not be reached, or was overloaded",
  timeout: "a request to the provider timed out",
  "own-budget": "the agent reached its own budget",
  "no-conversation": "the agent did not find the conversation",
  "history-refused": "this login refused the conversation's history",
  "hook-refused": "a hook refused the prompt, so the agent did nothing",
  interrupted: "the agent was interrupted before it had finished",
};

export const faultText = ({ kind, rule }: Fault): string =>
  rule === ASKED_FOR_LATER ? "the job asked to be tried later" : WORDS[kind];
