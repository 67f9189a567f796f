/** Seeded transcripts in the agents' formats, with their true totals. */
import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { SESSION, START_MS } from "./meter-once.ts";

export interface Truth {
  input: number;
  output: number;
  cacheWrite: number;
  cacheRead: number;
}

export interface Shape {
  readonly messages: number;
  /** The mean size of a tool's output, which is most of a real transcript. */
  readonly toolBytes: number;
}

let seed = 1;
function below(limit: number): number {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

const SOURCE =
  'export function total(items) {\n  // Sum the "usage" of each item — in cents.\n  return items.reduce((sum, item) => sum + item.cost, 0);\n}\n';
const prose = (meanBytes: number): string => SOURCE.repeat(1 + below(Math.ceil((2 * meanBytes) / SOURCE.length)));
const stamp = (index: number): string => new Date(START_MS + 1000 + index * 500).toISOString();

function writeLines(path: string, groups: number, group: (index: number) => object[]): void {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, "w");
  for (let index = 0; index < groups; index++) {
    writeSync(
      file,
      group(index).reduce((text, line) => `${text}${JSON.stringify(line)}\n`, ""),
    );
  }
  closeSync(file);
}

/** One session and four subagents. Each message takes two lines, the first with a partial output count. */
export function writeClaude(home: string, { messages, toolBytes }: Shape): Truth {
  const truth = { input: 0, output: 0, cacheWrite: 0, cacheRead: 0 };
  const files = [`${SESSION}.jsonl`, ...[1, 2, 3, 4].map((n) => `${SESSION}/subagents/agent-${n}.jsonl`)];
  for (const [n, file] of files.entries()) {
    writeLines(join(home, "projects/-srv-app", file), messages / files.length, (index) => {
      const counts = { input: 1 + below(50), output: 10 + below(900), cacheWrite: below(4000), cacheRead: below(9e4) };
      for (const kind of ["input", "output", "cacheWrite", "cacheRead"] as const) truth[kind] += counts[kind];
      const id = `01${n}${String(index).padStart(21, "X")}`;
      const entry = (fields: object): object => ({
        parentUuid: SESSION,
        isSidechain: n > 0,
        ...fields,
        uuid: SESSION.slice(0, 24) + String(below(1e9)).padStart(12, "0"),
        timestamp: stamp(index),
        userType: "external",
        cwd: "/srv/app",
        sessionId: SESSION,
        version: "2.1.260",
        gitBranch: "main",
      });
      const said = (block: object, output: number, stopReason: string | null): object =>
        entry({
          message: {
            model: n > 2 ? "claude-haiku-4-5" : "claude-sonnet-4-6",
            id: `msg_${id}`,
            type: "message",
            role: "assistant",
            content: [block],
            stop_reason: stopReason,
            stop_sequence: null,
            usage: {
              input_tokens: counts.input,
              cache_creation_input_tokens: counts.cacheWrite,
              cache_read_input_tokens: counts.cacheRead,
              cache_creation: { ephemeral_5m_input_tokens: counts.cacheWrite, ephemeral_1h_input_tokens: 0 },
              output_tokens: output,
              service_tier: "standard",
            },
          },
          requestId: `req_${id}`,
          type: "assistant",
        });
      const content = [{ tool_use_id: `toolu_${id}`, type: "tool_result", content: prose(toolBytes) }];
      return [
        said({ type: "text", text: prose(toolBytes / 16) }, 9, null),
        said(
          { type: "tool_use", id: `toolu_${id}`, name: "Edit", input: { text: prose(toolBytes / 8) } },
          counts.output,
          "tool_use",
        ),
        entry({ type: "user", message: { role: "user", content } }),
      ];
    });
  }
  return truth;
}

export function writeCodex(home: string, { messages, toolBytes }: Shape): Truth {
  const sum = { input: 0, cached: 0, output: 0 };
  const usage = ({ input, cached, output }: typeof sum): object => ({
    input_tokens: input,
    cached_input_tokens: cached,
    output_tokens: output,
    reasoning_output_tokens: 0,
    total_tokens: input + output,
  });
  writeLines(join(home, `sessions/2026/06/01/rollout-2026-06-01T00-00-01-${SESSION}.jsonl`), messages, (index) => {
    const cached = below(9e4);
    const last = { input: cached + 1 + below(4000), cached, output: 10 + below(900) };
    for (const kind of ["input", "cached", "output"] as const) sum[kind] += last[kind];
    const line = (type: string, payload: object): object => ({ timestamp: stamp(index), type, payload });
    const window = { used_percent: 12.5, window_minutes: 300, resets_at: 1780290000 };
    return [
      ...(index === 0 ? [line("session_meta", { id: SESSION, cwd: "/srv/app", source: "exec" })] : []),
      ...(index % 20 === 0 ? [line("turn_context", { cwd: "/srv/app", model: "gpt-5.2-codex" })] : []),
      line("response_item", { type: "function_call", name: "shell", arguments: prose(toolBytes / 8) }),
      line("response_item", { type: "function_call_output", output: prose(toolBytes) }),
      line("event_msg", {
        type: "token_count",
        info: { total_token_usage: usage(sum), last_token_usage: usage(last), model_context_window: 272000 },
        rate_limits: { limit_id: "codex", primary: window, secondary: { ...window, window_minutes: 10080 } },
      }),
    ];
  });
  return { input: sum.input - sum.cached, output: sum.output, cacheWrite: 0, cacheRead: sum.cached };
}
