import { asObject, type JsonObject } from "../../system/lines.ts";
import { firstLineOf, listOf } from "../readable-text.ts";

function itemLines(item: JsonObject): (string | undefined)[] {
  switch (item.type) {
    case "agent_message":
      return typeof item.text === "string" ? [item.text] : [];
    case "command_execution": {
      const output = firstLineOf(item.aggregated_output);
      const failed = typeof item.exit_code === "number" && item.exit_code !== 0;
      return [
        `> ${firstLineOf(item.command)}`,
        failed ? `  exit ${item.exit_code}: ${output}` : output && `  ${output}`,
      ];
    }
    case "file_change":
      return listOf(item.changes).map(({ kind, path }) => `> ${firstLineOf(kind)} ${firstLineOf(path)}`);
    case "mcp_tool_call":
      return [`> ${firstLineOf(item.server)} ${firstLineOf(item.tool)}`];
    case "web_search":
      return [`> search ${firstLineOf(item.query)}`];
    case "error":
      return [`-- warning: ${firstLineOf(item.message)}`];
    default:
      return [];
  }
}

/** The lines to show for one of Codex's events, or undefined if it is none of them. */
export function readableCodexEvent(event: JsonObject): (string | undefined)[] | undefined {
  switch (event.type) {
    case "thread.started":
      return [`-- conversation ${firstLineOf(event.thread_id)}`];
    case "item.completed":
      return itemLines(asObject(event.item) ?? {});
    case "turn.completed":
      return ["-- finished"];
    case "turn.failed":
      return [`-- failed: ${firstLineOf(asObject(event.error)?.message)}`];
    case "error":
      return typeof event.message === "string" ? [`-- error: ${firstLineOf(event.message)}`] : undefined;
    case "turn.started":
    case "item.started":
    case "item.updated":
      return [];
    default:
      return undefined;
  }
}
