/** The lines of Claude Code's stream and transcripts that carry usage. */
import type Big from "big.js";
import { asObject, parseJsonObject } from "../../system/lines.ts";
import type { JsonObject } from "../../system/store/object.ts";
import { Follower } from "../meter/follower.ts";
import { ByModel, type Counts, countOf, noCounts, textOf, usdOf } from "../meter/usage.ts";

/** One line of a model's response. */
export interface Response {
  readonly id: string | undefined;
  readonly model: string | undefined;
  readonly counts: Counts;
  /** Whether the response was over when the line was written. */
  readonly ended: boolean;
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
    ended: Boolean(message?.stop_reason),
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

/** The totals that Claude Code notes in a transcript as it exits. */
export const costStateOf = (entry: JsonObject): Report => reportOf(entry.totalCostUSD, entry.modelUsage);

/** The last such totals in a transcript. */
export function partingTotals(path: string | undefined): Report | undefined {
  let last: Report | undefined;
  const onEntry = (entry: JsonObject): void => {
    if (entry.type === "cost-state") last = costStateOf(entry);
  };
  if (path !== undefined) new Follower(path, (line) => readTranscriptLine(line, () => {}, onEntry)).finish();
  return last;
}

/** How much of a line's start and end is looked at: what is usually enough, then what nearly always is. */
const HEAD_BYTES = [192, 640] as const;
const TAIL_BYTES = [768, 2048] as const;
const HEAD =
  /"message":\{(?:"role":"user"|"model":"([\w.:@/-]+)","id":"([\w-]+)"|"id":"([\w-]+)","type":"message","role":"assistant","model":"([\w.:@/-]+)")/;
const CONTENT_END = '],"stop_reason"';
const CACHE_SPLIT = String.raw`,"cache_creation":\{(?:"ephemeral_5m_input_tokens":\d+,)?"ephemeral_1h_input_tokens":(\d{1,15})[,}]`;
const USAGE = new RegExp(
  [
    String.raw`\],"stop_reason":(?:null|"\w+"),(?:"\w+":null,)*"usage":\{"input_tokens":(\d{1,15})`,
    String.raw`,"cache_creation_input_tokens":(\d{1,15}),"cache_read_input_tokens":(\d{1,15})`,
    String.raw`(?:${CACHE_SPLIT}(?:"\w+":\d+\})?)?,"output_tokens":(\d{1,15})[,}]`,
  ].join(""),
);
/** The split of cache writes comes before or after the output count. */
const LATE_SPLIT = new RegExp(CACHE_SPLIT, "g");
/** The end of `"timestamp":"`. A search goes by its first character, and quotes are everywhere. */
const STAMP = 'mestamp":"';

/** The response on a line laid out as Claude Code writes it, read from the line's two ends alone. */
function skim(line: Buffer, head: RegExpExecArray, tailBytes: number): Response | undefined {
  const tail = line.toString("latin1", Math.max(0, line.length - tailBytes));
  const usage = USAGE.exec(tail);
  // An error has no output, and only its whole line tells of it.
  if (!usage || usage[5] === "0" || !tail.endsWith("}")) return undefined;
  const usageEnd = usage.index + usage[0].length - 1;
  const stampAt = tail.indexOf(STAMP, usageEnd) + STAMP.length;
  // A tool's input can look like usage, but then the real end of the content follows it.
  if (stampAt < usageEnd || tail.includes(CONTENT_END, usageEnd)) return undefined;
  LATE_SPLIT.lastIndex = usageEnd;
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
    ended: tail[usage.index + CONTENT_END.length + 1] === '"',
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
  const head =
    HEAD.exec(line.toString("latin1", 0, HEAD_BYTES[0])) ?? HEAD.exec(line.toString("latin1", 0, HEAD_BYTES[1]));
  if (head && !head[1] && !head[3]) return;
  const response = head && (skim(line, head, TAIL_BYTES[0]) ?? skim(line, head, TAIL_BYTES[1]));
  if (response) onResponse(response);
  else if (line.includes('assistant"') || line.includes("cost-state")) {
    const entry = parseJsonObject(line);
    if (entry) onEntry(entry);
  }
}
