/** What Claude Code's stream tells besides usage: its shares, and how it ended. */
import { asObject, type JsonObject } from "../../system/lines.ts";
import { errorText } from "../classify/events.ts";
import type { Exit, Mishap } from "../meter/failure.ts";
import type { Run, Source } from "../meter/source.ts";
import type { Spend } from "../meter/usage.ts";
import { epochOf } from "../sightings.ts";

const HOOK_REFUSED = /^UserPromptSubmit operation blocked by hook:/;
const OWN_BUDGET = /^Error: Exceeded USD budget/;
const NO_CONVERSATION = /^No conversation found with session ID/m;
/** A history holds signed and encrypted parts, which a provider may refuse from another login. */
const HISTORY_REFUSED = /\b400\b.{0,300}(?:signature|thinking|encrypted)/is;

function mishapOf(result: JsonObject, responded: boolean): Mishap | undefined {
  const reason = String(result.terminal_reason);
  if (result.subtype === "error_max_budget_usd") return "own-budget";
  if (reason.startsWith("aborted_")) return "interrupted";
  if (reason === "hook_stopped") return "hook-refused";
  if (responded) return undefined;
  const error = errorText(result);
  if (error === undefined) return HOOK_REFUSED.test(String(result.result)) ? "hook-refused" : undefined;
  if (NO_CONVERSATION.test(error)) return "no-conversation";
  return HISTORY_REFUSED.test(error) ? "history-refused" : undefined;
}

export class ClaudeStream implements Source {
  private readonly run: Run;
  private responded = false;
  private lastResponse: unknown;
  private ending: Mishap | undefined;

  constructor(run: Run) {
    this.run = run;
  }

  event(line: JsonObject): void {
    const { shares } = this.run;
    const message = line.type === "assistant" && errorText(line) === undefined ? asObject(line.message) : undefined;
    const isNew = message !== undefined && (message.id === undefined || message.id !== this.lastResponse);
    // A response's share follows its last line, so only what comes after that shows that there was none.
    if (this.responded && (isNew || line.type === "user" || line.type === "result")) shares.responded();
    if (isNew) {
      [this.responded, this.lastResponse, this.ending] = [true, message.id, undefined];
      shares.confirm(epochOf(line.timestamp) ?? undefined);
    }
    if (line.type === "result") this.ending = mishapOf(line, this.responded);
  }

  spends(): Spend[] {
    return [];
  }

  mishap({ code, stdoutTail, stderrTail, whole }: Exit): Mishap | undefined {
    if (this.ending || this.responded) return this.ending;
    // Without a stream it says the same in plain text.
    if (code === 0) return whole && HOOK_REFUSED.test(stdoutTail) ? "hook-refused" : undefined;
    if (OWN_BUDGET.test(stdoutTail)) return "own-budget";
    return NO_CONVERSATION.test(stderrTail) ? "no-conversation" : undefined;
  }
}
