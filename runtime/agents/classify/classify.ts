import { clampReset } from "../../../generated/ts/run-budget.ts";
import { SECOND_MS } from "../../system/duration.ts";
import { splitMessages } from "./messages.ts";
import { limitedModel } from "./model.ts";
import { type Clock, findReset } from "./reset.ts";
import { type ErrorClass, RULES, type Rule } from "./rules.ts";

export type { ErrorClass };

export interface Classification {
  readonly class: ErrorClass;
  /** The name of the rule that matched. */
  readonly rule: string | null;
  /** For `quota` alone: the stated reset, which is in the future, a whole second, and clamped. */
  readonly resetAtMs: number | null;
  /** For `quota` alone: the family, such as "opus", where the limit is on one model and leaves the others usable. */
  readonly model: string | null;
}

/** The policy takes no later instant. */
const LATEST_MS = Date.UTC(9999, 11, 31);

/** How many messages before a refusal may state its reset. */
const LOOK_BACK = 6;

/** Starts each message in the text that is searched. A pattern can cross it, as terminals wrap long lines. */
const BREAK = "¶";
const WITHIN_SENTENCE = String.raw`(?:[^.!?${BREAK}]|\.(?=\w)){0,50}?`;

const MATCHERS = RULES.map((rule) => {
  const source = rule.patterns.join("|").replace(/ \??/g, `[ _${BREAK}-]?`).replaceAll("…", WITHIN_SENTENCE);
  return { rule, regex: new RegExp(source, "gi") };
});

/** The rule that decides each message, where one does. A match belongs to the message in which it ends. */
function rulesByMessage(messages: readonly string[]): (Rule | undefined)[] {
  const text = BREAK + messages.join(BREAK);
  const decided: (Rule | undefined)[] = messages.map(() => undefined);
  for (const { rule, regex } of MATCHERS) {
    // Compiling a rule takes far longer than matching it.
    if (decided.every(Boolean)) break;
    let [message, messageEnd] = [-1, 0];
    for (const { 0: matched, index } of text.matchAll(regex)) {
      // A break that ends the match starts the next message, and is no part of it.
      const end = index + matched.length - (matched.endsWith(BREAK) ? 1 : 0);
      while (messageEnd < end) messageEnd += BREAK.length + (messages[++message]?.length ?? 0);
      decided[message] ??= rule;
    }
  }
  return decided;
}

/** Classifies one error message, or the end of an agent's raw output. Of several errors the last decides. */
export function classify(output: string, clock: Clock): Classification {
  const messages = splitMessages(output);
  const rules = rulesByMessage(messages);
  const firm = rules.findLastIndex((rule) => rule && !rule.weak);
  const at = firm >= 0 ? firm : rules.findLastIndex(Boolean);
  const rule = rules[at];
  if (rule?.class !== "quota")
    return { class: rule?.class ?? "other", rule: rule?.name ?? null, resetAtMs: null, model: null };

  // One refusal is often told twice, or wrapped, with its reset in the first part.
  let first = at;
  while (first > Math.max(0, at - LOOK_BACK) && (rules[first - 1]?.class ?? "quota") === "quota") first--;
  while (rules[first] === undefined) first++;
  // A bare 429 can retell any refusal.
  const retold = rule.name === "rate-limit" || rules.slice(first, at).every((one) => !one || one === rule);
  const earlier = { text: messages.slice(first, at).join(" "), retold };
  const resetMs = findReset(messages.slice(at).join(" "), earlier, clock);
  const nowMs = Math.floor(clock.nowMs / SECOND_MS) * SECOND_MS;
  const clampedMs = resetMs && clampReset({ reset_ms: Math.min(resetMs, LATEST_MS), now_ms: nowMs });
  return { class: "quota", rule: rule.name, resetAtMs: clampedMs, model: limitedModel(messages[at] ?? "") };
}
