import Big from "big.js";
import { asObject } from "../../system/lines.ts";
import type { JsonObject } from "../../system/store/object.ts";
import { errorText } from "../classify/events.ts";
import { Follower } from "../meter/files.ts";
import { HISTORY, Messages } from "../meter/messages.ts";
import { flagValue, isBefore, type Run, resumes, sessionIdOf } from "../meter/source.ts";
import type { SessionSource } from "../meter/unnamed.ts";
import { ByModel, beyond, noCounts, type Spend, size, textOf } from "../meter/usage.ts";
import { ClaudeFiles } from "./files.ts";
import { countsOf, type Report, type Response, readTranscriptLine, reportOf, responseOf } from "./lines.ts";

/** A resident starts a session at each /clear. Only the latest are still written to. */
const MAX_SESSIONS = 8;

interface Session {
  /** The totals that the session had before this run, which a resumed Claude Code may carry on from. */
  before?: Report;
  latest?: Report;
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
  pid: number | undefined;

  constructor(run: Run) {
    this.run = run;
    this.files = new ClaudeFiles(run);
    this.model = run.model;
    if (!resumes(run)) this.repeats = { messages: new Messages(), models: new ByModel() };
    if (run.agent === "claude-code") this.join(flagValue(run.args, "--session-id"));
  }

  private join(id: unknown): Session | undefined {
    const name = sessionIdOf(id);
    if (name === undefined) return undefined;
    if (!this.sessions.has(name)) {
      this.sessions.set(name, { followers: new Map() });
      this.messages.restore(this.run.memory.recall(`claude-${name}`)?.messages);
      for (const [oldest, { followers }] of [...this.sessions].slice(0, -MAX_SESSIONS)) {
        for (const follower of followers.values()) follower.finish();
        this.sessions.delete(oldest);
      }
    }
    return this.sessions.get(name);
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
    const report = reportOf(line.total_cost_usd, line.modelUsage);
    const own = countsOf(line.usage);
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

    if (error !== undefined) this.run.marks.error("result", error);
    else if (!this.run.marks.toldBy("assistant")) this.run.marks.success();
    this.run.marks.endTurn();
    this.run.turn(false);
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
      if (isNew && !this.streamed) this.run.marks.success();
    };
    const onEntry = (entry: JsonObject): void => {
      if (entry.type === "cost-state" && isResumed) session.before = reportOf(entry.totalCostUSD, entry.modelUsage);
      if (entry.type !== "assistant") return;
      const error = errorText(entry);
      if (error === undefined) onResponse(responseOf(entry));
      else if (!isHistory(textOf(entry.timestamp)) && !this.streamed) this.run.marks.error(entry.type, error);
    };
    // A file that is written anew may repeat more messages than are remembered.
    const onRestart = (): void => {
      historyBeforeMs = Date.parse(lastStamp ?? "") || this.run.startedAtMs;
    };
    return new Follower(path, (line) => readTranscriptLine(line, onResponse, onEntry), onRestart);
  }

  polls(): boolean {
    return this.sessions.size > 0 || this.run.agent === "claude-code";
  }

  poll(last: boolean): void {
    if (this.pid !== undefined && this.run.agent === "claude-code" && !this.streamed) {
      this.join(this.files.sessionOf(this.pid));
    }
    for (const [id, session] of this.sessions) {
      for (const path of this.files.of(id, last)) {
        if (!session.followers.has(path)) session.followers.set(path, this.follow(path, session));
      }
      for (const follower of session.followers.values()) last ? follower.finish() : follower.poll();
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

/**
 * The responses that were seen, plus what the result lines report beyond them. The two may spell a model differently,
 * so the total of each kind limits what is added.
 */
function reconcile(seen: ByModel, reported: ByModel): ByModel {
  const all = new ByModel().addAll(seen);
  let missing = beyond(reported.total(), seen.total());
  for (const [model, counts] of reported) {
    const left = beyond(missing, beyond(counts, seen.get(model) ?? noCounts()));
    all.add(model, beyond(missing, left));
    missing = left;
  }
  return all;
}
