/** The lines of Codex's rollout files that carry usage. */
import { asObject, parseJsonObject } from "../../system/lines.ts";
import { firstLine } from "../meter/files.ts";
import { sessionIdOf } from "../meter/source.ts";
import { type Counts, countOf, textOf } from "../meter/usage.ts";

export interface TokenCount {
  /** The thread's running total. */
  readonly total: Counts;
  /** The latest request alone. */
  readonly last: Counts | undefined;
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

/** Codex counts cached input inside its input. */
function counts(input: number, cached: number, output: number): Counts {
  return { input: Math.max(0, input - cached), output, cacheWrite: 0, cacheRead: cached, cacheWrite1h: 0 };
}

export function countsOf(value: unknown): Counts | undefined {
  const usage = asObject(value);
  return usage && counts(countOf(usage.input_tokens), countOf(usage.cached_input_tokens), countOf(usage.output_tokens));
}

/** Nothing until the first line is whole. */
export function originOf(path: string): Origin | undefined {
  const text = firstLine(path);
  if (text === undefined) return undefined;
  const line = parseJsonObject(text);
  const meta = asObject(line?.payload);
  const spawn = asObject(asObject(asObject(meta?.source)?.subagent)?.thread_spawn);
  const forkedFrom = sessionIdOf(meta?.forked_from_id);
  // A fork made in the terminal or an editor is a person's own session.
  const byPerson = meta?.source === "cli" || meta?.source === "vscode";
  return {
    id: sessionIdOf(meta?.id),
    forkedFrom,
    spawnedBy: sessionIdOf(spawn?.parent_thread_id ?? meta?.parent_thread_id) ?? (byPerson ? undefined : forkedFrom),
    timestamp: textOf(line?.timestamp),
    cwd: typeof meta?.cwd === "string" ? meta.cwd : undefined,
    byPerson,
  };
}

const HEAD_BYTES = 128;
const COUNT_BYTES = 512;
const HEAD = /^\{"timestamp":"([\w:.+-]+)",(?:"ordinal":\d+,)?"type":"(\w+)","payload":\{(?:"type":"(\w+)")?/;
const USAGE = String.raw`\{"input_tokens":(\d{1,15}),"cached_input_tokens":(\d{1,15}),(?:"cache_write_input_tokens":\d+,)?"output_tokens":(\d{1,15})[,}]`;
const COUNT = new RegExp(String.raw`,"info":\{"total_token_usage":${USAGE}[^{]*"last_token_usage":${USAGE}`, "y");

/** Reads a rollout's line. Lines in Codex's own layout are skimmed from their start, and any other is parsed. */
export function readRolloutLine(
  line: Buffer,
  onCount: (count: TokenCount) => void,
  onModel: (model: string) => void,
): void {
  const head = HEAD.exec(line.toString("latin1", 0, HEAD_BYTES));
  if (head?.[3] === "token_count") {
    COUNT.lastIndex = 0;
    const found = COUNT.exec(line.toString("latin1", head[0].length, COUNT_BYTES));
    if (found) {
      const total = counts(Number(found[1]), Number(found[2]), Number(found[3]));
      onCount({ total, last: counts(Number(found[4]), Number(found[5]), Number(found[6])), timestamp: head[1] });
      return;
    }
  } else if (head && head[2] !== "turn_context" && (head[3] || head[2] !== "event_msg")) return;

  const entry = line.includes("token_count") || line.includes("turn_context") ? parseJsonObject(line) : undefined;
  const payload = asObject(entry?.payload);
  const model = entry?.type === "turn_context" && textOf(payload?.model);
  if (model) onModel(model);
  const info = payload?.type === "token_count" ? asObject(payload.info) : undefined;
  const total = countsOf(info?.total_token_usage);
  if (total) onCount({ total, last: countsOf(info?.last_token_usage), timestamp: textOf(entry?.timestamp) });
}
