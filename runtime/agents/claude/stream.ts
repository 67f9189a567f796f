/** What Claude Code's stream tells besides usage: its shares, and how it ended. */
import { asObject, type JsonObject } from "../../system/lines.ts";
import { errorText } from "../classify/events.ts";
import type { Exit, Mishap } from "../meter/failure.ts";
import type { Run, Source } from "../meter/source.ts";
import type { Spend } from "../meter/usage.ts";
import { reportedEpoch } from "../sightings.ts";
import { resumesSession } from "./arguments.ts";

const HOOK_REFUSED = /^UserPromptSubmit operation blocked by hook:/;
const OWN_BUDGET = /^Error: Exceeded USD budget/;
const NO_CONVERSATION = /^No conversation found with session ID/m;
/** It asks for the flag, or is an older build than the one that began the session and does not know it. */
const OTHER_OWNER = /(?:add |unknown option ')--allow-account-switch/;

function mishapOf(result: JsonObject, responded: boolean, resumed: boolean): Mishap | undefined {
  const reason = String(result.terminal_reason);
  if (result.subtype === "error_max_budget_usd") return "own-budget";
  if (reason.startsWith("aborted_")) return "interrupted";
  if (reason === "hook_stopped") return "hook-refused";
  if (responded) return undefined;
  const error = errorText(result);
  if (error === undefined) return HOOK_REFUSED.test(String(result.result)) ? "hook-refused" : undefined;
  if (NO_CONVERSATION.test(error)) return "no-conversation";
  // A history holds signed parts, which a provider may refuse from another login. Its words for that are not known.
  return (resumed && result.api_error_status === 400) || OTHER_OWNER.test(error) ? "history-refused" : undefined;
}

export class ClaudeStream implements Source {
  private readonly run: Run;
  private responded = false;
  /** The ids of the latest response, and of the latest that was no subagent's. */
  private lastResponse: unknown;
  private lastMain: unknown;
  private ending: Mishap | undefined;

  constructor(run: Run) {
    this.run = run;
  }

  event(line: JsonObject): void {
    const { shares } = this.run;
    const partial = line.type === "stream_event" ? asObject(line.event) : undefined;
    const isResponse = line.type === "assistant" && errorText(line) === undefined;
    const message = isResponse ? asObject(line.message) : undefined;
    const isNew = message !== undefined && (message.id === undefined || message.id !== this.lastResponse);
    // A share follows the end of its response. A tool's result or a subagent's response can come before that end.
    const goesOn =
      (isNew || partial?.type === "message_start") && !line.parent_tool_use_id && message?.id !== this.lastMain;
    if (this.responded && (goesOn || line.type === "result" || line.type === "rate_limit_event")) shares.responded();
    if (message?.stop_reason || partial?.type === "message_stop") shares.awaitShare();
    if (isNew) {
      [this.responded, this.lastResponse, this.ending] = [true, message.id, undefined];
      if (!line.parent_tool_use_id) this.lastMain = message.id ?? null;
      shares.confirm(reportedEpoch(line.timestamp) ?? undefined);
    }
    if (line.type === "result") this.ending = mishapOf(line, this.responded, resumesSession(this.run.args));
  }

  spends(): Spend[] {
    return [];
  }

  mishap({ code, stdoutTail, stderrTail, whole }: Exit): Mishap | undefined {
    if (this.ending || this.responded) return this.ending;
    // Without a stream it says the same in plain text.
    if (code === 0) return whole && HOOK_REFUSED.test(stdoutTail) ? "hook-refused" : undefined;
    if (OWN_BUDGET.test(stdoutTail)) return "own-budget";
    if (OTHER_OWNER.test(stderrTail)) return "history-refused";
    return NO_CONVERSATION.test(stderrTail) ? "no-conversation" : undefined;
  }
}
