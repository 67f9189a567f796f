import { stripVTControlCharacters } from "node:util";
import { parseJsonObject } from "../../system/lines.ts";
import { errorText, isAgentEvent } from "./events.ts";

/** Only the end of a longer text is read. */
export const MAX_CHARACTERS = 64 << 10;

/** What is left of an agent's event whose start was cut off. Its text is prose or a tool's output. */
const EVENT_END = /"(?:session_id|parent_tool_use_id|uuid|exit_code)":.{0,400}\}\s?$/;
/** An indented line, a closing bracket or a bullet goes on with the message above it. */
const CONTINUATION = /^(?:\s+[^\s⎿]|[\]})*])/;

function withoutProse(line: string, index: number, lines: readonly string[]): string {
  const event = parseJsonObject(line);
  if (event) return isAgentEvent(event) ? (errorText(event) ?? "") : line;
  return index === 0 && lines[1] && !line.startsWith("{") && EVENT_END.test(line) ? "" : line;
}

/** Undoes what JSON, even JSON inside JSON, and terminals do to words. */
function plain(text: string): string {
  return text
    .replace(/\\{1,8}(?:u([\da-f]{4})|[nrt]|(["'/]))/gi, (_, code: string | undefined, quoted: string | undefined) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (quoted ?? " "),
    )
    .replace(/\bhttps?:\/\/[^\s"')]*/g, " ")
    .replace(/[‘’`]/g, "'")
    .replace(/[\s\p{Cc}¶─-╿⎿]+/gu, " ")
    .trim();
}

/** Splits raw output into its messages, each as one line of plain text. */
export function splitMessages(output: string): string[] {
  const messages: string[] = [];
  // Full-screen programs move the cursor instead of printing a space.
  const spaced = output.slice(-MAX_CHARACTERS).replace(/\p{Cc}\[\d{0,3}[CG]/gu, " ");
  const lines = spaced.split(/\r\n|[\r\n]/).map((line) => line.replace(/[^\s\p{Cc}]{2000}/gu, "$& "));
  for (const line of lines.map(stripVTControlCharacters).map(withoutProse)) {
    const text = plain(line);
    if (text === "") continue;
    if (messages.length > 0 && CONTINUATION.test(line)) messages[messages.length - 1] += ` ${text}`;
    else messages.push(text);
  }
  return messages;
}
