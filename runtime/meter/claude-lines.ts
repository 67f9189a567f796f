/** The lines of Claude Code's stream and transcripts that carry usage. */
import type Big from "big.js";
import { asObject, parseJsonObject } from "../lines.ts";
import type { JsonObject } from "../store/object.ts";
import { ByModel, type Counts, countOf, noCounts, textOf, usdOf } from "./usage.ts";

/** One line of a model's response. */
export interface Response {
  readonly id: string | undefined;
  readonly model: string | undefined;
  readonly counts: Counts;
  readonly timestamp: string | undefined;
}

/** Claude Code's own running totals for a session. */
export interface Report {
  readonly usd: Big;
  readonly models: ByModel;
}

export function countsOf(value: unknown): Counts {
  const usage = asObject(value);
  return {
    input: countOf(usage?.input_tokens),
    output: countOf(usage?.output_tokens),
    cacheWrite: countOf(usage?.cache_creation_input_tokens),
    cacheRead: countOf(usage?.cache_read_input_tokens),
    cacheWrite1h: countOf(asObject(usage?.cache_creation)?.ephemeral_1h_input_tokens),
  };
}

export function responseOf(line: JsonObject): Response {
  const message = asObject(line.message);
  return {
    id: textOf(message?.id) ?? textOf(line.requestId) ?? textOf(line.uuid),
    model: textOf(message?.model),
    counts: countsOf(message?.usage),
    timestamp: textOf(line.timestamp),
  };
}

export function reportOf(usd: unknown, modelUsage: unknown): Report {
  const models = new ByModel();
  for (const [model, value] of Object.entries(asObject(modelUsage) ?? {})) {
    const usage = asObject(value);
    models.add(model.replace(/\[\w+\]$/, ""), {
      ...noCounts(),
      input: countOf(usage?.inputTokens),
      output: countOf(usage?.outputTokens),
      cacheWrite: countOf(usage?.cacheCreationInputTokens),
      cacheRead: countOf(usage?.cacheReadInputTokens),
    });
  }
  return { usd: usdOf(usd), models };
}

const HEAD_BYTES = 512;
const TAIL_BYTES = 640;
const LONG_TAIL_BYTES = 2048;
const HEAD =
  /"message":\{(?:"role":"user"|"model":"([\w.:@/-]+)","id":"([\w-]+)"|"id":"([\w-]+)","type":"message","role":"assistant","model":"([\w.:@/-]+)")/;
const CACHE_SPLIT = String.raw`,"cache_creation":\{(?:"ephemeral_5m_input_tokens":\d+,)?"ephemeral_1h_input_tokens":(\d{1,15})[,}]`;
const CONTENT_END = String.raw`\],"stop_reason"`;
/** From the end of the content to the end of a line that is whole. */
const TAIL = new RegExp(
  [
    String.raw`${CONTENT_END}:(?:null|"\w+"),(?:"\w+":null,)*"usage":\{"input_tokens":(\d{1,15})`,
    String.raw`,"cache_creation_input_tokens":(\d{1,15}),"cache_read_input_tokens":(\d{1,15})`,
    String.raw`(?:${CACHE_SPLIT}(?:"\w+":\d+\})?)?,"output_tokens":(\d{1,15})(?=[,}])`,
    // A tool's input can look like all of the above, but then the real end of the content follows it.
    String.raw`((?:[^\]]*(?!${CONTENT_END})\])*?[^\]]*),"timestamp":"([\w:.+-]+)"[^\]]*\}$`,
  ].join(""),
);
/** The split of cache writes comes before or after the output count. */
const LATE_SPLIT = new RegExp(CACHE_SPLIT);

const tailOf = (line: Buffer, bytes: number): RegExpExecArray | null =>
  TAIL.exec(line.toString("latin1", Math.max(0, line.length - bytes)));

/** The response on a line laid out as Claude Code writes it, read from the line's two ends alone. */
function skim(line: Buffer, head: RegExpExecArray): Response | undefined {
  const tail = tailOf(line, TAIL_BYTES) ?? tailOf(line, LONG_TAIL_BYTES);
  // An error has no output, and only its whole line tells of it.
  if (!tail || tail[5] === "0") return undefined;
  return {
    id: head[2] ?? head[3],
    model: head[1] ?? head[4],
    counts: {
      input: Number(tail[1]),
      output: Number(tail[5]),
      cacheWrite: Number(tail[2]),
      cacheRead: Number(tail[3]),
      cacheWrite1h: Number(tail[4] ?? LATE_SPLIT.exec(tail[6] ?? "")?.[1] ?? 0),
    },
    timestamp: tail[7],
  };
}

/**
 * Reads a transcript's line. Most of its bytes are prompts, tools' output and content, so the usual layouts are
 * skimmed and only a line in any other is parsed, and given to `onEntry`.
 */
export function readTranscriptLine(
  line: Buffer,
  onResponse: (response: Response) => void,
  onEntry: (entry: JsonObject) => void,
): void {
  const head = HEAD.exec(line.toString("latin1", 0, HEAD_BYTES));
  if (head && !head[1] && !head[3]) return;
  const response = head && skim(line, head);
  if (response) onResponse(response);
  else if (line.includes('assistant"') || line.includes("cost-state")) {
    const entry = parseJsonObject(line);
    if (entry) onEntry(entry);
  }
}
