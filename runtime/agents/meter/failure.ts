/** The one place that says why a job failed. */
import { stripVTControlCharacters } from "node:util";
import type { Classification, ErrorClass } from "../classify/classify.ts";
import { loadClassifier } from "../classify/load.ts";
import type { Marks } from "./marks.ts";

/** How a job's process ended. */
export interface Exit {
  /** Null after a signal. */
  readonly code: number | null;
  readonly stdoutTail: string;
  readonly stderrTail: string;
  /** Whether the tails hold all of the output. */
  readonly whole: boolean;
}

/** The ways to end that are no provider's error, or that only the agent's own format tells apart. */
export type Mishap = "own-budget" | "no-conversation" | "history-refused" | "hook-refused" | "interrupted";

/** It holds no text of the job's, so it can be stored and sent. */
export interface Failure {
  readonly kind: Exclude<ErrorClass, "other"> | Mishap;
  /** The classifier's rule. */
  readonly rule: string | null;
  readonly resetAtMs: number | null;
  /** The family, such as "opus", of a limit on one model. */
  readonly model: string | null;
  /** Whether the agent reported it as its own error, in its events. */
  readonly own: boolean;
}

const MAX_REFUSAL_LINES = 4;
const MAX_REFUSAL_LENGTH = 1000;
/** How a refusal begins and a sentence about one does not. */
const REFUSAL_OPENING = new RegExp(
  String.raw`^\W*(?:${[
    String.raw`(?:\w+ ){0,2}(?:error|failed|disconnected|required)(?: \w+){0,4}\W*:|(?:type\W+)?error"|4(?:29|02)\b`,
    String.raw`your \w+ is out of|exceeded retry limit,`,
    "you(?:['’]ve| have| are|['’]re)? (?:hit|reached|exceeded|exhausted|used|run out|out of)",
    String.raw`(?:[\w-]+ ){0,3}(?:limit|quota|balance|credits|resource)(?: has been| is| was)? (?:reached|exceeded|exhausted|too low)(?! (?!for |on |until )[a-z])`,
  ].join("|")})`,
  "i",
);

function failureOf({ class: kind, rule, resetAtMs, model }: Classification, own: boolean): Failure | null {
  return kind === "other" ? null : { kind, rule, resetAtMs, model, own };
}

/** A wrapper may lose its agent's exit code, so that the refusal is all that shows. */
async function bareRefusal({ stdoutTail, stderrTail, whole }: Exit, nowMs: number): Promise<Failure | null> {
  if (!whole || !(stdoutTail || stderrTail)) return null;
  const output = stripVTControlCharacters(`${stderrTail}\n${stdoutTail}`).trim();
  const short = output.length <= MAX_REFUSAL_LENGTH && output.split(/\n\s*/).length <= MAX_REFUSAL_LINES;
  if (!short || !REFUSAL_OPENING.test(output)) return null;
  const classify = await loadClassifier();
  // A line that is neither the refusal nor its advice shows that the job went on.
  const goesOn = output
    .split(/\n\s*/)
    .some(
      (line) =>
        classify(line, { nowMs }).class !== "quota" && !/reset|retry|try again|upgrade|usage|https?:/i.test(line),
    );
  const found = classify(output, { nowMs });
  return found.class === "quota" && !goesOn ? failureOf(found, false) : null;
}

/** `mishap` is what the agent's own format says. */
export async function whyFailed(
  exit: Exit,
  marks: Marks,
  mishap: Mishap | undefined,
  nowMs: number,
): Promise<Failure | null> {
  const marked = marks.standing ? failureOf(marks.standing, true) : null;
  if (marked?.kind === "quota" && (exit.code === 0 || marked.resetAtMs !== null)) return marked;
  if (mishap && !(mishap === "history-refused" && marked?.kind === "quota"))
    return { kind: mishap, rule: null, resetAtMs: null, model: null, own: true };
  if (exit.code === 0) {
    if (marked && marks.endedTurn) return marked;
    return marks.succeeded ? null : bareRefusal(exit, nowMs);
  }
  const tails = [exit.stderrTail, exit.stdoutTail].filter((tail) => tail.trim() !== "");
  if (tails.length === 0) return marked;
  const classify = await loadClassifier();
  const printed = tails.flatMap((tail) => failureOf(classify(tail, { nowMs }), false) ?? []);
  const quotas = printed.filter(({ kind }) => kind === "quota");
  const quota = quotas.find(({ resetAtMs }) => resetAtMs !== null) ?? quotas[0];
  if (marked?.kind === "quota") return { ...marked, resetAtMs: quota?.resetAtMs ?? null };
  // The agent's verdict on its turn outranks what it logged on the way there.
  if (marked && marks.endedTurn) return marked;
  return quota ?? marked ?? printed[0] ?? null;
}
