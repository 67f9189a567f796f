/** The Responses API and the usage page, as Codex uses them. */
import { type Share, WINDOW_MINUTES } from "./accounts.ts";
import type { Protocol, Refusal } from "./protocol.ts";

interface Request {
  model: string;
  input: { type: string; role?: string; call_id?: string; content?: { text?: string }[] }[];
}

const SLOTS = ["primary", "secondary"];

const REFUSALS: Record<Refusal, [status: number, error: object]> = {
  quota: [429, { type: "usage_limit_reached", message: "The usage limit has been reached", plan_type: "pro" }],
  overloaded: [529, { type: "server_error", message: "Overloaded" }],
  unauthorized: [401, { code: "token_expired", message: "Provided authentication token is expired." }],
  history: [
    400,
    { type: "invalid_request_error", code: "invalid_encrypted_content", message: "The content could not be verified." },
  ],
};

export const openai: Protocol = {
  read(body) {
    const { model, input }: Request = JSON.parse(body);
    return {
      model,
      toolCalls: input.filter((item) => item.type === "function_call").flatMap((item) => item.call_id ?? []),
      prompts: input.flatMap((item) => (item.role === "user" && item.content) || []).flatMap((part) => part.text ?? []),
    };
  },

  shareHeaders(shares) {
    return Object.fromEntries(
      shares.flatMap(({ window, usedPercent, resetAt }, slot) => [
        [`x-codex-${SLOTS[slot]}-used-percent`, usedPercent],
        [`x-codex-${SLOTS[slot]}-window-minutes`, WINDOW_MINUTES[window]],
        [`x-codex-${SLOTS[slot]}-reset-at`, resetAt],
      ]),
    );
  },

  events({ id, model, command, tokens }) {
    const item =
      command === null
        ? { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: "Done." }] }
        : {
            type: "function_call",
            call_id: `call_${id}`,
            name: "exec_command",
            arguments: JSON.stringify({ cmd: command, login: false }),
          };
    const input = tokens.input + tokens.cacheRead + tokens.cacheWrite;
    const usage = {
      input_tokens: input,
      input_tokens_details: { cached_tokens: tokens.cacheRead, cache_write_tokens: tokens.cacheWrite },
      output_tokens: tokens.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + tokens.output,
    };
    const response = { id: `resp_${id}`, model };
    return {
      opening: [{ type: "response.created", response }],
      closing: [
        { type: "response.output_item.done", output_index: 0, item },
        { type: "response.completed", response: { ...response, usage } },
      ],
    };
  },

  refusal(kind, spent) {
    const [status, error] = REFUSALS[kind];
    return { status, body: { error: { ...error, resets_at: spent?.resetAt } } };
  },
};

/** What Codex's app server asks for to answer `account/rateLimits/read`. */
export function usagePage(shares: readonly Share[], spent: boolean): object {
  const windows = shares.map(({ window, usedPercent, resetAt }, slot) => [
    `${SLOTS[slot]}_window`,
    {
      used_percent: Math.floor(usedPercent),
      limit_window_seconds: WINDOW_MINUTES[window] * 60,
      reset_after_seconds: Math.round(resetAt - Date.now() / 1000),
      reset_at: resetAt,
    },
  ]);
  return { plan_type: "pro", rate_limit: { allowed: !spent, limit_reached: spent, ...Object.fromEntries(windows) } };
}
