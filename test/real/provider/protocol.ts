import type { OutgoingHttpHeaders } from "node:http";
import type { Share } from "./accounts.ts";

/** Counts that do not overlap. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** A way to turn a request down. */
export type Refusal = "quota" | "overloaded" | "unauthorized" | "history";

export interface Reply {
  /** Differs for each response, and names its account. Its tool call has the same id after a prefix. */
  readonly id: string;
  readonly model: string;
  /** The shell command to call, or null to end the turn. */
  readonly command: string | null;
  readonly tokens: Tokens;
}

export interface ServerEvent {
  readonly type: string;
  readonly [field: string]: unknown;
}

export interface Conversation {
  readonly model: string;
  /** The ids of the tool calls in the history. */
  readonly toolCalls: string[];
  /** The texts that were sent as the user's, the agent's own notes among them. */
  readonly prompts: string[];
}

/** What differs between the two providers. */
export interface Protocol {
  read(body: string): Conversation;
  /** `spent` is the window that refuses this request. */
  shareHeaders(shares: readonly Share[], spent?: Share): OutgoingHttpHeaders;
  /** The events that are sent at once, and those that follow the delay. */
  events(reply: Reply): { opening: ServerEvent[]; closing: ServerEvent[] };
  refusal(kind: Refusal, spent?: Share): { status: number; body: object };
}
