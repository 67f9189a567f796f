// The policy gives causes and windows. These are the words for them.
import {
  type AccountQuotaResult,
  type AccountRoutingResult,
  type AccountStandingResult,
  describeHolds,
} from "../../generated/ts/spend-cap.ts";

type Shown = AccountStandingResult["shown"];
type Held = Shown["held"];

/** "capped(7d=8% left <= 10%)". */
export const cappedText = (holds: Held): string => describeHolds({ holds });

/** What makes an account's state capped or exhausted, or else empty text. */
export function heldByText({ state, held }: Shown): string {
  if (state === "capped") return cappedText(held);
  return state === "exhausted" ? `used up(${held.map(({ key }) => key).join(", ")})` : "";
}

/** The line that the policy's advice stands for. `warning` is that of the account's status. */
export function adviceText(tell: Shown["tell"], slug: string, warning: string | null): string | null {
  if (tell === "idle") return `spend-cap: stale: ${slug} has no fresh reading; its next job or session takes one`;
  return tell && warning;
}

function exhaustedText({ exhausted, threshold_pct }: AccountQuotaResult): string {
  const parts = exhausted.map(({ key, used_pct }) => `${key}=${used_pct}% used >= ${threshold_pct}%`);
  return `quota-exhausted(${parts.join(", ")})`;
}

/** How the router describes an account. */
export function routingText(cause: AccountRoutingResult["cause"], held: Held, quota: AccountQuotaResult): string {
  switch (cause) {
    case "capped":
      return cappedText(held);
    case "stale":
      return "stale-health";
    case "exhausted":
      return exhaustedText(quota);
    case "unknown":
      return "missing-health";
    case null:
      return "available";
  }
}
