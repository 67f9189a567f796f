/** A stand-in for both providers. It scripts a task, and its own record of calls is the truth that tests check against. */
import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Server } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { Account, accountOf } from "./accounts.ts";
import { anthropic } from "./anthropic.ts";
import { openai, usagePage } from "./openai.ts";
import type { Conversation, Protocol, Refusal, ServerEvent, Tokens } from "./protocol.ts";

export interface Task {
  /** Tool calls before the closing answer, so that a whole task takes one call more. */
  steps: number;
  /** What each tool call runs. */
  command: string;
  /** Of each response. */
  tokens: Tokens;
  /** From a response's headers and first events to its end. */
  delayMs: number;
}

/** `dropped` cuts the connection in mid-response, and `silent` never answers. */
export type Fault = Refusal | "dropped" | "silent";

export interface Call {
  readonly account: string;
  readonly model: string;
  /** How many tool calls its history held: 0 for a fresh start. */
  readonly step: number;
  readonly prompts: readonly string[];
  readonly tokens: Tokens;
  /** `cut` is a response that the agent hung up on. */
  outcome: "streaming" | "complete" | "cut" | Fault;
  /** Epoch milliseconds. */
  readonly startedAt: number;
  endedAt?: number;
}

export interface Totals extends Tokens {
  /** Complete responses. The tokens are theirs alone. */
  readonly calls: number;
  readonly cut: number;
}

const PROTOCOLS: Record<string, Protocol> = { "/v1/messages": anthropic, "/v1/responses": openai };

export const now = (): number => performance.timeOrigin + performance.now();

const frames = (events: ServerEvent[]): string =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

function sendJson(response: ServerResponse, status: number, body: object, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export class Provider {
  task: Task = {
    steps: 3,
    command: "true",
    tokens: { input: 1000, output: 100, cacheRead: 0, cacheWrite: 0 },
    delayMs: 0,
  };
  /** Every request for a response, in order of arrival. */
  readonly calls: Call[] = [];
  private readonly accounts = new Map<string, Account>();
  private readonly faults: { step: number; fault: Fault; times: number }[] = [];
  private readonly changes = new EventEmitter();
  private readonly server = createServer((request, response) => this.answer(request, response));

  /** Changes the task, from the next response on. */
  script({ tokens, ...rest }: Partial<Omit<Task, "tokens">> & { tokens?: Partial<Tokens> }): void {
    this.task = { ...this.task, ...rest, tokens: { ...this.task.tokens, ...tokens } };
  }

  account(name: string): Account {
    const account = this.accounts.get(name) ?? new Account(name);
    this.accounts.set(name, account);
    return account;
  }

  /** Answers the next `times` requests for this step with a fault. For a quota with a reset, set a window to 100. */
  fail(step: number, fault: Fault, times = Number.POSITIVE_INFINITY): void {
    this.faults.push({ step, fault, times });
  }

  /** Of one account, or of all. */
  totals(account?: string): Totals {
    const having = (outcome: Call["outcome"]): Call[] =>
      this.calls.filter((call) => call.outcome === outcome && (account ?? call.account) === call.account);
    const sum = (kind: keyof Tokens): number => having("complete").reduce((all, call) => all + call.tokens[kind], 0);
    return {
      calls: having("complete").length,
      cut: having("cut").length,
      input: sum("input"),
      output: sum("output"),
      cacheRead: sum("cacheRead"),
      cacheWrite: sum("cacheWrite"),
    };
  }

  /** The first call that matches, as soon as one does. */
  async until(matches: (call: Call) => boolean): Promise<Call> {
    for (;;) {
      const call = this.calls.find(matches);
      if (call) return call;
      await once(this.changes, "call");
    }
  }

  listen(socket: Server): void {
    this.server.listen(socket);
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(request).catch(() => null);
    if (body === null) return;
    const [path = ""] = (request.url ?? "").split("?");
    const account = this.account(
      accountOf(`${request.headers["x-api-key"]} ${request.headers.authorization}`) ?? "none",
    );
    const protocol = request.method === "POST" && PROTOCOLS[path];
    if (protocol) await this.respond(protocol, protocol.read(body), account, response);
    else if (path.endsWith("/wham/usage")) sendJson(response, 200, usagePage(account.shares(), !!account.spent()));
    else if (path === "/v1/models") sendJson(response, 200, { models: [] });
    else if (path === "/oauth/token") sendJson(response, 401, { error: { code: "refresh_token_expired" } });
    else sendJson(response, 404, {});
  }

  private faultFor(account: Account, toolCalls: readonly string[]): Fault | undefined {
    if (account.spent()) return "quota";
    if (account.refusesHistory && toolCalls.some((id) => !id.endsWith(`_${account.name}`))) return "history";
    const planned = this.faults.find(({ step, times }) => step === toolCalls.length && times > 0);
    if (planned) planned.times--;
    return planned?.fault;
  }

  private async respond(
    protocol: Protocol,
    { model, toolCalls, prompts }: Conversation,
    account: Account,
    response: ServerResponse,
  ): Promise<void> {
    const { steps, command, tokens, delayMs } = this.task;
    const step = toolCalls.length;
    const call: Call = { account: account.name, model, step, prompts, tokens, outcome: "streaming", startedAt: now() };
    const id = `${this.calls.push(call)}_${account.name}`;
    const end = (outcome: Call["outcome"]): void => {
      if (call.outcome !== "streaming") return;
      Object.assign(call, { outcome, endedAt: now() });
      this.changes.emit("call");
    };
    this.changes.emit("call");
    response.on("close", () => end("cut"));

    const fault = this.faultFor(account, toolCalls);
    if (fault === "silent") return end(fault);
    if (fault && fault !== "dropped") {
      const { status, body } = protocol.refusal(fault, account.spent());
      sendJson(response, status, body, fault === "quota" && protocol.shareHeaders(account.shares(), account.spent()));
      return end(fault);
    }

    if (!fault) account.charge();
    const { opening, closing } = protocol.events({ id, model, command: step < steps ? command : null, tokens });
    const headers = { "content-type": "text/event-stream", "request-id": `req_${id}` };
    response.writeHead(200, { ...headers, ...protocol.shareHeaders(account.shares()) }).write(frames(opening));
    await setTimeout(delayMs, null, { ref: false });
    if (fault) response.destroy();
    else response.end(frames(closing));
    end(fault ?? "complete");
  }
}
