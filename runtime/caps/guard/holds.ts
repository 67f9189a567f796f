import type { Attempts } from "../readings/attempts.ts";
import type { Verdict } from "../router/verdict.ts";
import { cappedText } from "../words.ts";
import type { Hold } from "./guard.ts";

/** Why a job that prints its events still shows no share, and what can be done. */
export const NO_SHARE = {
  cause: "its agent answered without a usage share, as it does with an API key, a gateway or a cloud provider",
  remedy: "log in with a subscription, give the account a refresh command, or clear its caps",
};

export const noShareText = (slug: string): string => `${slug} is unmeasurable: ${NO_SHARE.cause}; ${NO_SHARE.remedy}`;

function silentText(slug: string, boundS: number): string {
  const remedy =
    "let the agent's JSON events (such as stream-json) reach the job's stdout, or give the account a refresh command";
  return `${slug} is unmeasurable: its probe gave no reading of each capped window in ${boundS} s; ${remedy}`;
}

/** The hold that a verdict names, if it names one. `probeFailure` is why the account's last probe was stopped. */
export function holdIn(
  slug: string,
  verdict: Verdict,
  probeFailure: Attempts["probe_failure"],
  reason: Verdict["answer"]["admit"] = verdict.answer.admit,
): Hold | null {
  if (reason === "start" || reason === "probe") return null;
  const { held, until } = verdict.answer;
  const messages = {
    "spend-cap": `${slug} is ${cappedText(held)}`,
    "stale-health": `${slug} has a cap and no fresh reading`,
    "unreadable-rules": "a rules file is broken, so no held work is released",
    unmeasurable: probeFailure === "no-share" ? noShareText(slug) : silentText(slug, verdict.rules.bound_s),
  };
  return { reason, windows: held.map(({ key }) => key), resetAt: until, message: messages[reason] };
}
