/** The Messages API, as Claude Code uses it. */
import type { Protocol, Refusal } from "./protocol.ts";

interface Request {
  model: string;
  messages: { role: string; content: string | { type: string; id?: string; text?: string }[] }[];
}

const REFUSALS: Record<Refusal, [status: number, type: string, message: string]> = {
  quota: [429, "rate_limit_error", "This request would exceed your account's rate limit. Please try again later."],
  overloaded: [529, "overloaded_error", "Overloaded"],
  unauthorized: [401, "authentication_error", "OAuth token has expired."],
  history: [400, "invalid_request_error", "messages.1.content.0: this history belongs to another organization"],
};

export const anthropic: Protocol = {
  read(body) {
    const { model, messages }: Request = JSON.parse(body);
    const blocks = (role: string) =>
      messages
        .filter((message) => message.role === role)
        .flatMap(({ content }) => (typeof content === "string" ? [{ type: "text", text: content }] : content));
    return {
      model,
      toolCalls: blocks("assistant").flatMap((block) => block.id ?? []),
      prompts: blocks("user").flatMap((block) => block.text ?? []),
    };
  },

  shareHeaders(shares, spent) {
    const leading = spent ?? shares[0];
    if (!leading) return {};
    const fields = [
      ["status", spent ? "rejected" : "allowed"],
      ["reset", leading.resetAt],
      ["representative-claim", leading.window === "5h" ? "five_hour" : "seven_day"],
      ...shares.flatMap(({ window, usedPercent, resetAt }) => [
        [`${window}-utilization`, usedPercent / 100],
        [`${window}-reset`, resetAt],
      ]),
    ];
    return Object.fromEntries(fields.map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]));
  },

  events({ id, model, command, tokens }) {
    const usage = {
      input_tokens: tokens.input,
      cache_read_input_tokens: tokens.cacheRead,
      cache_creation_input_tokens: tokens.cacheWrite,
      output_tokens: 1,
    };
    const [content_block, delta, stop_reason] =
      command === null
        ? [{ type: "text", text: "" }, { type: "text_delta", text: "Done." }, "end_turn"]
        : [
            { type: "tool_use", id: `toolu_${id}`, name: "Bash", input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify({ command }) },
            "tool_use",
          ];
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage };
    return {
      opening: [
        { type: "message_start", message: { ...message, stop_reason: null, stop_sequence: null } },
        { type: "content_block_start", index: 0, content_block },
      ],
      closing: [
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: tokens.output } },
        { type: "message_stop" },
      ],
    };
  },

  refusal(kind) {
    const [status, type, message] = REFUSALS[kind];
    return { status, body: { type: "error", error: { type, message } } };
  },
};
