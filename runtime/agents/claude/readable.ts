import { asObject, type JsonObject } from "../../system/lines.ts";
import { errorText } from "../classify/events.ts";
import { firstLineOf, listOf } from "../readable-text.ts";

/** The field of a tool's input that says most about a call. */
const SUBJECTS = ["command", "file_path", "pattern", "url", "query", "description"];

function blockText(block: JsonObject): string | undefined {
  if (block.type === "text") return typeof block.text === "string" ? block.text : undefined;
  if (block.type !== "tool_use") return undefined;
  const input = asObject(block.input) ?? {};
  return `> ${firstLineOf(block.name)} ${firstLineOf(SUBJECTS.map((key) => input[key]).find(Boolean))}`.trimEnd();
}

function resultText({ type, is_error, content }: JsonObject): string | undefined {
  if (type !== "tool_result") return undefined;
  const text = firstLineOf(typeof content === "string" ? content : listOf(content)[0]?.text);
  return is_error === true ? `  failed: ${text}` : text ? `  ${text}` : undefined;
}

function ending(event: JsonObject): string {
  const { total_cost_usd: usd, terminal_reason: reason } = event;
  const cost = typeof usd === "number" ? `, $${usd.toFixed(2)} for the conversation` : "";
  if (typeof reason === "string" && reason.startsWith("aborted_")) return `-- interrupted${cost}`;
  if (event.is_error !== true) return event.num_turns === 0 ? `-- ${firstLineOf(event.result)}` : `-- finished${cost}`;
  return `-- failed${cost}: ${firstLineOf(event.result ?? [event.errors].flat()[0] ?? event.subtype)}`;
}

/** The lines to show for one of Claude Code's events, or undefined if it is none of them. */
export function readableClaudeEvent(event: JsonObject): (string | undefined)[] | undefined {
  const blocks = listOf(asObject(event.message)?.content);
  switch (event.type) {
    case "system":
      if (event.subtype === "api_retry") return [`-- retrying after ${errorText(event)}`];
      return event.subtype === "init"
        ? [`-- conversation ${firstLineOf(event.session_id)}, ${firstLineOf(event.model)}`]
        : [];
    case "assistant":
      // The result line tells of an error again.
      return errorText(event) === undefined ? blocks.map(blockText) : [];
    case "user":
      return blocks.map(resultText);
    case "result":
      return [ending(event)];
    case "stream_event":
    case "rate_limit_event":
    case "tool_progress":
      return [];
    default:
      return undefined;
  }
}
