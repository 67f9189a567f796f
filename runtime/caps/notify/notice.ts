/** What the operator is told. It is made of names, classes and rules alone: no job's text can reach it. */
import { dayAndTimeText, formatInstant } from "../../system/instant.ts";

export type NoticeKind =
  "near-cap" | "capped" | "parked" | "resumed" | "failed" | "login-expired" | "degraded" | "test";

export interface Notice {
  readonly event: NoticeKind;
  /** A class and a rule, such as `spend-cap:7d` or `transport:overloaded`. */
  readonly cause: string;
  readonly account?: string | null | undefined;
  readonly harness?: string | null | undefined;
  readonly job?: string | undefined;
  /** The program of a `policygen run`, without its arguments. */
  readonly command?: string | undefined;
  /** When it ends by itself, if that is known. */
  readonly untilMs?: number | null | undefined;
  /** Our own figures, such as "$16.00 of $20.00 today". */
  readonly figures?: string | undefined;
}

const VERBS: Readonly<Record<NoticeKind, string>> = {
  "near-cap": "is near a cap",
  capped: "is at a cap",
  parked: "is parked",
  resumed: "has resumed",
  failed: "has failed",
  "login-expired": "needs a new login",
  degraded: "is not fully guarded; see policygen doctor",
  test: "can reach you",
};

/** The line of JSON that the command gets, and the sentence in it. */
export function render(notice: Notice, host: string): { json: string; message: string } {
  const { event, cause, account = null, harness = null, job = null, command, untilMs, figures } = notice;
  const subject = harness ? `Harness ${harness}` : command ? `A run of ${command}` : account && `Account ${account}`;
  const on = account && (harness || command) ? ` on ${account}` : "";
  const facts = [cause, figures, untilMs && `until ${dayAndTimeText(untilMs / 1000)}`];
  const message = `${subject ?? (cause.startsWith("budget") ? "The shared budget" : "policygen")}${on} ${VERBS[event]} (${facts.filter(Boolean).join(", ")})`;
  const [at, until] = [formatInstant(Date.now()), untilMs ? formatInstant(untilMs) : null];
  return {
    json: JSON.stringify({ v: 1, event, at, host, account, harness, job, cause, until, message }),
    message: message.replace(/\p{Cc}/gu, " "),
  };
}
