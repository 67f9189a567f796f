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
const TAIL_BYTES = 1024;
const HEAD =
  /"message":\{(?:"role":"user"|"model":"([\w.:@/-]+)","id":"([\w-]+)"|"id":"([\w-]+)","type":"message","role":"assistant","model":"([\w.:@/-]+)")/;
const USAGE_START = ',"usage":{"input_tokens":';
const CACHE_SPLIT = String.raw`,"cache_creation":\{(?:"ephemeral_5m_input_tokens":\d+,)?"ephemeral_1h_input_tokens":(\d{1,15})[,}]`;
/** From the usage to the end of a line that is whole. The split of cache writes comes before or after the output. */
const TAIL = new RegExp(
  String.raw`(\d{1,15}),"cache_creation_input_tokens":(\d{1,15}),"cache_read_input_tokens":(\d{1,15})(?:${CACHE_SPLIT}(?:"\w+":\d+\})?)?,"output_tokens":(\d{1,15})(?=[,}])`,
  "y",
);
const LATE_SPLIT = new RegExp(CACHE_SPLIT, "g");
const STAMP_START = '"timestamp":"';

/** The response on a line laid out as Claude Code writes it, read from the line's two ends alone. */
function skim(line: Buffer, head: RegExpExecArray): Response | undefined {
  if (line[line.length - 1] !== 125) return undefined;
  const tail = line.toString("latin1", Math.max(0, line.length - TAIL_BYTES));
  const stampAt = tail.lastIndexOf(STAMP_START) + STAMP_START.length;
  const usageAt = tail.lastIndexOf(USAGE_START, stampAt);
  TAIL.lastIndex = usageAt + USAGE_START.length;
  const usage = usageAt >= 0 && TAIL.exec(tail);
  // A tool's input can look like usage, but the end of the content follows it.
  if (!usage || tail.includes('"stop_reason"', usageAt) || tail.includes("Error", usageAt)) return undefined;
  LATE_SPLIT.lastIndex = TAIL.lastIndex;
  return {
    id: head[2] ?? head[3],
    model: head[1] ?? head[4],
    counts: {
      input: Number(usage[1]),
      output: Number(usage[5]),
      cacheWrite: Number(usage[2]),
      cacheRead: Number(usage[3]),
      cacheWrite1h: Number(usage[4] ?? LATE_SPLIT.exec(tail)?.[1] ?? 0),
    },
    timestamp: tail.slice(stampAt, tail.indexOf('"', stampAt)),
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
