import Big from "big.js";
import { asObject } from "../../system/lines.ts";
import type { JsonObject } from "../../system/store/object.ts";
import { flagValue } from "../arguments.ts";
import { errorText } from "../classify/events.ts";
import { conversationIdOf } from "../conversations.ts";
import { Follower } from "../meter/follower.ts";
import { HISTORY, Messages } from "../meter/messages.ts";
import { isBefore, type Run } from "../meter/source.ts";
import type { SessionSource } from "../meter/unnamed.ts";
import { ByModel, beyond, type Counts, noCounts, reconcile, type Spend, size, textOf } from "../meter/usage.ts";
import { claude } from "./agent.ts";
import { claudeArguments, resumesSession } from "./arguments.ts";
import { ClaudeFiles } from "./files.ts";
import {
  costStateOf,
  countsOf,
  partingTotals,
  type Report,
  type Response,
  readTranscriptLine,
  reportOf,
  responseOf,
} from "./lines.ts";

/** A resident starts a session at each /clear. Only the latest are still written to. */
const MAX_SESSIONS = 8;

interface Session {
  /** The totals that the session had before this run, which a resumed Claude Code may carry on from. */
  before?: Report | undefined;
  latest?: Report;
  /** The totals that it notes in its transcript as it exits, even where a signal leaves no result line. */
  parting?: Report | undefined;
  readonly followers: Map<string, Follower>;
}

/**
 * Claude Code. The stream and the transcripts give each response's tokens as it arrives. The result line that ends a
 * turn gives Claude Code's own totals and cost, which then stand for all that came before it.
 */
export class ClaudeSource implements SessionSource {
  private readonly run: Run;
  private readonly files: ClaudeFiles;
  private readonly sessions = new Map<string, Session>();
  /** For a stream that names no session. */
  private readonly nameless: Session = { followers: new Map() };
  private readonly messages = new Messages();
  /** The responses of turns that have a recorded cost, and those since. */
  private readonly settled = new ByModel();
  private open = new ByModel();
  /** The same by the result lines. */
  private readonly reportedSettled = new ByModel();
  private reportedOpen = new ByModel();
  /**
   * Responses that this run tells under ids that are already paid for. A resumed session goes on to a new one. Until
   * then they count, or an agent that reuses its ids would run for free.
   */
  private repeats: { readonly messages: Messages; readonly models: ByModel } | undefined;
  private recordedUsd: Big | null = null;
  private turn = 0;
  private settledAtMs = 0;
  private model: string;
  /** Once the stream tells of outcomes the transcripts do not, as they lag and would tell them out of order. */
  private streamed = false;
  /** The response that partial events belong to, for each agent and subagent. */
  private readonly partial = new Map<unknown, Response>();
  private pid: number | undefined;
  private printsEvents = false;
  /** The totals that a fork carries on from. Its own transcript has its parent's messages, but not these. */
  private inherited: Report | undefined;

  constructor(run: Run) {
    this.run = run;
    this.files = new ClaudeFiles(run);
    this.model = run.model;
    if (!resumesSession(run.args)) this.repeats = { messages: new Messages(), models: new ByModel() };
    this.inherited = partingTotals(this.files.forkedTranscript());
    if (run.agent === claude) this.join(flagValue(claudeArguments(run.args), "--session-id"));
  }

  private join(id: unknown): Session | undefined {
    const name = conversationIdOf(id);
    if (name === undefined) return undefined;
    if (!this.sessions.has(name)) {
      this.sessions.set(name, { followers: new Map(), before: this.inherited });
      this.inherited = undefined;
      this.messages.restore(this.run.memory.recall(`claude-${name}`)?.messages);
      for (const [oldest, { followers }] of [...this.sessions].slice(0, -MAX_SESSIONS)) {
        for (const follower of followers.values()) follower.finish();
        this.sessions.delete(oldest);
      }
    }
    return this.sessions.get(name);
  }

  attach(pid: number): void {
    this.pid = pid;
  }

  sessionIds(): string[] {
    return [...this.sessions.keys()];
  }

  isIdentified(): boolean {
    return this.streamed || this.sessions.size > 0;
  }

  newSessions(): string[] {
    return this.files.newSessions();
  }

  adopt(id: string): void {
    this.join(id);
  }

  event(line: JsonObject): void {
    const { type } = line;
    if (!["system", "assistant", "stream_event", "rate_limit_event", "result"].includes(type as string)) return;
    const session = this.join(line.session_id);
    const error = errorText(line);
    this.printsEvents = true;
    if (line.subtype === "init" || (type === "assistant" && !line.parent_tool_use_id)) this.name(line.session_id);
    if (type === "result") this.result(line, error, session ?? this.nameless);
    else if (error !== undefined) this.refused(line, error);
    else if (type === "stream_event") this.partialEvent(line);
    else if (type === "assistant") {
      this.startStream();
      this.run.turn(true);
      this.count(responseOf(line), this.turn);
      this.run.marks.success();
    } else if (line.subtype === "init") {
      this.model = textOf(line.model) ?? this.model;
      this.run.turn(true);
    }
  }

  private name(session: unknown): void {
    const id = conversationIdOf(session);
    if (id !== undefined) this.run.conversation(id);
  }

  /** The transcripts are read first, to know which responses are the session's history. */
  private startStream(): void {
    if (this.streamed) return;
    this.streamed = true;
    this.poll(false);
  }

  private refused(line: JsonObject, error: string): void {
    this.startStream();
    // Where only one model's allowance is spent, Claude Code can go on with another.
    const oneModel = /^seven_day_/.test(textOf(asObject(line.rate_limit_info)?.rateLimitType) ?? "");
    if (line.type === "system" || oneModel) this.run.marks.retry(error);
    else this.run.marks.error(line.type, error);
  }

  private partialEvent(line: JsonObject): void {
    const event = asObject(line.event);
    const agent = line.parent_tool_use_id;
    if (event?.type === "message_start") this.partial.set(agent, responseOf(event));
    const response = this.partial.get(agent);
    if (event?.type === "message_stop") this.partial.delete(agent);
    if (!response || !event) return;
    if (event.type === "message_start") this.count(response, this.turn);
    if (event.type === "message_delta") this.count({ ...response, counts: countsOf(event.usage) }, this.turn);
  }

  /** Returns whether this is the first sight of a response of this run. */
  private count({ id, model, counts }: Response, turnIfNew: number): boolean {
    const { added, turn, isNew } = this.messages.see(id, counts, turnIfNew);
    if (turn === HISTORY && turnIfNew !== HISTORY && this.repeats) {
      this.repeats.models.add(model ?? this.model, this.repeats.messages.see(id, counts, turnIfNew).added);
      this.run.changed();
    }
    if (turn === HISTORY || size(added) === 0) return false;
    this.repeats = undefined;
    (turn === this.turn ? this.open : this.settled).add(model ?? this.model, added);
    this.run.changed();
    return isNew;
  }

  private result(line: JsonObject, error: string | undefined, session: Session): void {
    this.poll(false);
    this.streamed = true;
    if (this.repeats && error === undefined) this.open.addAll(this.repeats.models);
    this.repeats = undefined;
    this.takeReport(session, reportOf(line.total_cost_usd, line.modelUsage), countsOf(line.usage));

    if (error !== undefined) this.run.marks.error("result", error);
    else this.run.marks.success("assistant");
    this.run.marks.endTurn();
    this.run.turn(false);
  }

  /** `own` is what the turn itself is known to have used. */
  private takeReport(session: Session, report: Report, own: Counts): void {
    const total = size(report.models.total());
    // A crash zeroes the totals; that refunds nothing.
    if (report.usd.gt(0) || total > 0) {
      const { before, latest = before } = session;
      // Newer builds carry a resumed session's totals on, older ones start at zero, and so does any after /clear.
      const least = size(latest?.models.total() ?? noCounts()) + (session.latest ? 0 : size(own));
      const base = latest && total >= least && report.usd.gte(latest.usd) ? latest : undefined;
      for (const [model, counts] of report.models) {
        this.reportedOpen.add(model, beyond(counts, base?.models.get(model) ?? noCounts()));
      }
      session.latest = report;
      if (total === 0) this.reportedOpen.add(this.lastModel(), own);
      if (report.usd.gt(base?.usd ?? 0)) this.settle(report.usd.minus(base?.usd ?? 0));
    } else this.reportedOpen.add(this.lastModel(), own);
    this.run.changed();
  }

  private lastModel(): string {
    return [...this.settled.keys(), ...this.open.keys()].at(-1) ?? this.model;
  }

  private settle(usd: Big): void {
    this.recordedUsd = usd.plus(this.recordedUsd ?? new Big(0));
    this.settled.addAll(this.open);
    this.reportedSettled.addAll(this.reportedOpen);
    [this.open, this.reportedOpen] = [new ByModel(), new ByModel()];
    this.turn++;
    this.settledAtMs = Date.now();
  }

  private follow(path: string, session: Session): Follower {
    /** Until a line of this run has been read, a line from before this instant is the session's history. */
    let historyBeforeMs: number | undefined = this.run.startedAtMs;
    let lastStamp: string | undefined;
    let isResumed = true;
    const isMain = session.followers.size === 0;
    const isHistory = (timestamp: string | undefined): boolean => {
      if (historyBeforeMs !== undefined && isBefore(timestamp, historyBeforeMs)) return true;
      historyBeforeMs = undefined;
      isResumed = false;
      lastStamp = timestamp;
      return false;
    };
    const onResponse = (response: Response): void => {
      const { timestamp } = response;
      const late = this.turn > 0 && isBefore(timestamp, this.settledAtMs);
      const isNew = this.count(response, isHistory(timestamp) ? HISTORY : this.turn - Number(late));
      if (isNew && isMain) session.parting = undefined;
      if (isNew && !this.streamed) this.run.marks.success();
      // Its shares are only ever in its stream.
      if (isNew && !this.printsEvents) this.run.shares.responded();
      else if (response.ended && historyBeforeMs === undefined) this.run.shares.awaitShare();
    };
    const onEntry = (entry: JsonObject): void => {
      if (entry.type === "cost-state") {
        session[isResumed ? "before" : "parting"] = costStateOf(entry);
      }
      if (entry.type !== "assistant") return;
      const error = errorText(entry);
      if (error === undefined) onResponse(responseOf(entry));
      else if (!isHistory(textOf(entry.timestamp)) && !this.streamed) this.run.marks.error(entry.type, error);
    };
    // A file that is written anew may repeat more messages than are remembered.
    const onRestart = (): void => {
      historyBeforeMs = Date.parse(lastStamp ?? "") || this.run.startedAtMs;
    };
    const options = { onRestart, onChange: this.run.report, lasting: isMain };
    return new Follower(path, (line) => readTranscriptLine(line, onResponse, onEntry), options);
  }

  polls(): boolean {
    return this.sessions.size > 0 || this.run.agent === claude;
  }

  poll(last: boolean): void {
    if (this.pid !== undefined && this.run.agent === claude && !this.streamed) {
      const noted = this.files.sessionOf(this.pid);
      if (this.join(noted) && !this.printsEvents) this.name(noted);
    }
    for (const [id, session] of this.sessions) {
      for (const path of this.files.of(id, last)) {
        if (!session.followers.has(path)) session.followers.set(path, this.follow(path, session));
      }
      for (const follower of session.followers.values()) last ? follower.finish() : follower.poll();
      if (last && session.parting && this.open.size > 0) this.takeReport(session, session.parting, noCounts());
    }
  }

  spends(): Spend[] {
    const open = this.repeats?.models.size ? new ByModel().addAll(this.open).addAll(this.repeats.models) : this.open;
    return [
      { models: reconcile(this.settled, this.reportedSettled), recordedUsd: this.recordedUsd },
      { models: reconcile(open, this.reportedOpen), recordedUsd: null },
    ];
  }

  async close(): Promise<void> {
    const messages = this.messages.latest();
    for (const id of messages.length > 0 ? this.sessions.keys() : []) {
      await this.run.memory.keep(`claude-${id}`, { messages });
    }
  }
}
