/** The lines of Codex's rollout files that carry usage. */
import { asObject, type JsonObject, parseJsonObject } from "../../system/lines.ts";
import { conversationIdOf } from "../conversations.ts";
import { firstLine } from "../files.ts";
import { type Counts, countOf, textOf } from "../meter/usage.ts";

export interface TokenCount {
  /** The thread's running total. A line may hold limits alone. */
  readonly total: Counts | undefined;
  /** The latest request alone. */
  readonly last: Counts | undefined;
  /** The shares of one bucket of the account. */
  readonly limits: JsonObject | undefined;
  readonly timestamp: string | undefined;
}

/** One response. Newer builds write it at once, and for requests that the running total leaves out too. */
export interface UsageRecord {
  readonly id: string | undefined;
  readonly thread: string | undefined;
  readonly model: string | undefined;
  readonly usage: Counts;
  /** The thread's total with it. */
  readonly total: Counts | undefined;
  readonly timestamp: string | undefined;
}

/** What a rollout's first line says of its thread. */
export interface Origin {
  readonly id: string | undefined;
  readonly forkedFrom: string | undefined;
  /** The thread whose agent started this one. */
  readonly spawnedBy: string | undefined;
  readonly timestamp: string | undefined;
  readonly cwd: string | undefined;
  /** Whether it was started in the terminal or an editor. */
  readonly byPerson: boolean;
}

/** Codex counts cache reads and writes inside its input. */
function counts(input: number, cacheRead: number, cacheWrite: number, output: number): Counts {
  return { input: Math.max(0, input - cacheRead - cacheWrite), output, cacheWrite, cacheRead, cacheWrite1h: 0 };
}

export function countsOf(value: unknown): Counts | undefined {
  const usage = asObject(value);
  if (!usage) return undefined;
  const [read, written] = [countOf(usage.cached_input_tokens), countOf(usage.cache_write_input_tokens)];
  return counts(countOf(usage.input_tokens), read, written, countOf(usage.output_tokens));
}

/** Nothing until the first line is whole. */
export function originOf(path: string): Origin | undefined {
  const text = firstLine(path);
  if (text === undefined) return undefined;
  const line = parseJsonObject(text);
  const meta = asObject(line?.payload);
  const spawn = asObject(asObject(asObject(meta?.source)?.subagent)?.thread_spawn);
  const forkedFrom = conversationIdOf(meta?.forked_from_id);
  // A fork made in the terminal or an editor is a person's own session.
  const byPerson = meta?.source === "cli" || meta?.source === "vscode";
  return {
    id: conversationIdOf(meta?.id),
    forkedFrom,
    spawnedBy:
      conversationIdOf(spawn?.parent_thread_id ?? meta?.parent_thread_id) ?? (byPerson ? undefined : forkedFrom),
    timestamp: textOf(line?.timestamp),
    cwd: typeof meta?.cwd === "string" ? meta.cwd : undefined,
    byPerson,
  };
}

const HEAD_BYTES = 128;
const SKIMMED_BYTES = 2048;
const HEAD = /^\{"timestamp":"([\w:.+-]+)",(?:"ordinal":\d+,)?"type":"(\w+)","payload":\{(?:"type":"(\w+)")?/;
const USAGE = String.raw`\{"input_tokens":(\d{1,15}),"cached_input_tokens":(\d{1,15}),(?:"cache_write_input_tokens":(\d{1,15}),)?"output_tokens":(\d{1,15})[,}]`;
const COUNT = new RegExp(String.raw`,"info":\{"total_token_usage":${USAGE}[^{]*"last_token_usage":${USAGE}`, "y");
const RECORD = new RegExp(
  String.raw`"thread_id":"([\w-]+)",(?:"\w+_id":"[\w-]*",)*?"response_id":"([\w-]+)","model":"([\w.:@/-]+)","usage":${USAGE}[^{]*"turn_token_usage":\{[^{]*"thread_token_usage":${USAGE}`,
  "y",
);
const LIMITS = ',"rate_limits":';
const WANTED = ["token_count", "token_usage_record", "turn_context"];

export interface RolloutReader {
  onCount(count: TokenCount): void;
  onRecord?(record: UsageRecord): void;
  onModel?(model: string): void;
}

const countsAt = (found: RegExpExecArray, at: number): Counts =>
  counts(Number(found[at]), Number(found[at + 1]), Number(found[at + 2] ?? 0), Number(found[at + 3]));

/** Line after line ends in the same limits, so the last that were parsed are kept. */
let known: { readonly ending: string; readonly limits: JsonObject | undefined } = { ending: "\n", limits: undefined };

function skimCount(rest: string, timestamp: string | undefined): TokenCount | undefined {
  COUNT.lastIndex = 0;
  const found = COUNT.exec(rest);
  if (!found) return undefined;
  if (rest.slice(-known.ending.length) !== known.ending) {
    const ending = rest.slice(rest.indexOf(LIMITS, COUNT.lastIndex));
    const text = ending.startsWith(LIMITS) && ending.endsWith("}}") ? ending.slice(LIMITS.length, -2) : "";
    const limits = parseJsonObject(text);
    if (!limits && text !== "null") return undefined;
    known = { ending, limits };
  }
  return { total: countsAt(found, 1), last: countsAt(found, 5), limits: known.limits, timestamp };
}

function skimRecord(rest: string, timestamp: string | undefined): UsageRecord | undefined {
  RECORD.lastIndex = 0;
  const found = RECORD.exec(rest);
  if (!found) return undefined;
  return {
    id: found[2],
    thread: found[1],
    model: found[3],
    usage: countsAt(found, 4),
    total: countsAt(found, 8),
    timestamp,
  };
}

/** Reads a rollout's line. Lines in Codex's own layout are skimmed from their start, and any other is parsed. */
export function readRolloutLine(line: Buffer, reader: RolloutReader): void {
  const head = HEAD.exec(line.toString("latin1", 0, HEAD_BYTES));
  const type = head?.[2] === "event_msg" ? head[3] : head?.[2];
  if (type === undefined ? !WANTED.some((one) => line.includes(one)) : !WANTED.includes(type)) return;
  if (head && line.length <= SKIMMED_BYTES) {
    const rest = line.toString("latin1", head[0].length);
    const count = type === "token_count" ? skimCount(rest, head[1]) : undefined;
    const record = type === "token_usage_record" ? skimRecord(rest, head[1]) : undefined;
    if (count) reader.onCount(count);
    if (record) reader.onRecord?.(record);
    if (count || record) return;
  }

  const entry = parseJsonObject(line);
  const payload = asObject(entry?.payload) ?? {};
  const [timestamp, model, usage] = [textOf(entry?.timestamp), textOf(payload.model), countsOf(payload.usage)];
  if (entry?.type === "turn_context" && model) reader.onModel?.(model);
  else if (entry?.type === "token_usage_record" && usage) {
    const [id, thread] = [textOf(payload.response_id), textOf(payload.thread_id)];
    reader.onRecord?.({ id, thread, model, usage, total: countsOf(payload.thread_token_usage), timestamp });
  } else if (payload.type === "token_count") {
    const info = asObject(payload.info);
    const [total, last] = [countsOf(info?.total_token_usage), countsOf(info?.last_token_usage)];
    reader.onCount({ total, last, limits: asObject(payload.rate_limits), timestamp });
  }
}
