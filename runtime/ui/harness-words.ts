// How a harness is put into words, in the terminal and on the page alike.
import type { HarnessView, RunRecord } from "../budgets/views/types.ts";
import { dollars } from "../budgets/words.ts";

const STOPPED_WORDS = {
  disabled: "disabled",
  "never-run": "not run yet",
  succeeded: "succeeded",
  dropped: "firing dropped",
  "cut-short": "cut short",
} as const;
const PENDING_WORDS = { interrupted: "interrupted job", "catch-up": "catch-up run", firing: "firing" } as const;

export const stateText = ({ state, stopped_because }: HarnessView): string =>
  stopped_because ? `${state} (${STOPPED_WORDS[stopped_because]})` : state;

export function pendingText({ pending: [first, ...more] }: HarnessView): string {
  return first ? `${PENDING_WORDS[first.kind]}${more.length > 0 ? ` and ${more.length} more` : ""} pending` : "";
}

/** A cost that is not known must not read as nothing. */
export function spentText(usd: number, unknown: boolean): string {
  return unknown ? `${usd > 0 ? `${dollars(usd)} + ` : ""}unknown` : dollars(usd);
}

/** "150000 tokens, $1.00", or empty text with no per-run cap. */
export function perRunText({ max_tokens, max_cost_usd }: HarnessView): string {
  const caps = [max_tokens !== null && `${max_tokens} tokens`, max_cost_usd !== null && dollars(max_cost_usd)];
  return caps.filter(Boolean).join(", ");
}

/** Why a run ended as it did, or empty text if its outcome says all. */
export function reasonText({ reason, outcome, signal, exit_code }: RunRecord): string {
  return reason ?? (outcome === "failed" ? (signal ?? `exit ${exit_code}`) : "");
}
