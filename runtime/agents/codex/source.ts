import { dirname, join } from "node:path";
import { DAY_MS } from "../../system/duration.ts";
import { asObject } from "../../system/lines.ts";
import type { JsonObject } from "../../system/store/object.ts";
import { errorText } from "../classify/events.ts";
import { conversationIdOf } from "../conversations.ts";
import { transcriptsUnder } from "../files.ts";
import type { Exit, Mishap } from "../meter/failure.ts";
import { Follower } from "../meter/follower.ts";
import { Messages } from "../meter/messages.ts";
import { isBefore, isTouched, type Run } from "../meter/source.ts";
import type { SessionSource } from "../meter/unnamed.ts";
import { ByModel, type Counts, countOf, KINDS, noCounts, reconcile, type Spend, size } from "../meter/usage.ts";
import { codex } from "./agent.ts";
import { resumesThread } from "./arguments.ts";
import { isCompressed, readRollout } from "./compressed.ts";
import { codexHome, everyRollout, isRolloutOf } from "./home.ts";
import {
  countsOf,
  type Origin,
  originOf,
  type RolloutReader,
  readRolloutLine,
  type TokenCount,
  type UsageRecord,
} from "./rollout.ts";
import { RolloutShares } from "./shares.ts";
import { type Parent, ThreadTotal } from "./thread.ts";

/** A rollout that is not in a recent day's folder is sought in all of them on each poll at first, then seldom. */
const EAGER_POLLS = 8;
const SEARCH_EVERY = 40;
/** A new thread's rollout is written a moment after the thread is named. */
const AWAITED_POLLS = 100;
const NO_CONVERSATION = /no rollout found for (?:thread|conversation) id/;
const HOOK_REFUSED = /^\S*hook:\S* UserPromptSubmit \S*Blocked/m;
const HISTORY_REFUSED = /invalid_encrypted_content|encrypted content .{0,200}could not be (?:verified|decrypted)/i;
/** Without `--json`, Codex names its session in a banner at the start of its standard error. */
const BANNER_LENGTH = 8192;

interface Thread {
  readonly total: ThreadTotal;
  /** What it used by its records of each response, and by its running totals. Either can miss some. */
  readonly recorded: ByModel;
  readonly totalled: ByModel;
  model: string;
  /** By path. A thread that was reverted goes on in a new rollout. */
  readonly followers: Map<string, Follower>;
}

/** Codex. The stream gives a thread's total when a turn ends; the rollouts give it after each request. */
export class CodexSource implements SessionSource {
  private readonly run: Run;
  private readonly home: string;
  private readonly threads = new Map<string, Thread>();
  /** Rollouts that have been looked at, whether or not they are this run's. */
  private readonly examined = new Set<string>();
  private readonly shares: RolloutShares;
  private readonly responses = new Messages();
  /** For a stream that names no thread. */
  private readonly nameless: Thread;
  private historyRefused = false;
  private answered = false;
  private emptyTurn = false;
  private current: Thread | undefined;
  private streamed = false;
  private banner = "";
  private pollCount = 0;

  constructor(run: Run) {
    this.run = run;
    this.home = codexHome(run);
    this.shares = new RolloutShares(run.shares);
    this.nameless = this.newThread(noCounts());
  }

  private newThread(reached: Counts): Thread {
    return {
      total: new ThreadTotal(this.run.startedAtMs, reached, resumesThread(this.run.args)),
      recorded: new ByModel(),
      totalled: new ByModel(),
      model: this.current?.model ?? this.run.model,
      followers: new Map(),
    };
  }

  private recall(id: string): Counts {
    const stored = asObject(this.run.memory.recall(`codex-${id}`)?.reached);
    const counts = noCounts();
    for (const kind of KINDS) counts[kind] = countOf(stored?.[kind]);
    return counts;
  }

  private join(id: string): Thread {
    const thread = this.threads.get(id) ?? this.newThread(this.recall(id));
    this.threads.set(id, thread);
    return thread;
  }

  private begin(id: string | undefined): void {
    this.pollCount = 0;
    this.current = id === undefined ? undefined : this.join(id);
    if (id !== undefined) this.run.conversation(id);
  }

  sessionIds(): string[] {
    return [...this.threads.keys()];
  }

  isIdentified(): boolean {
    return this.streamed || this.current !== undefined;
  }

  newSessions(): string[] {
    const { cwd, startedAtMs } = this.run;
    return this.recentRollouts().flatMap((path) => {
      const origin = isTouched(path, this.run) ? originOf(path) : undefined;
      if (!origin?.id || origin.byPerson || origin.spawnedBy || isBefore(origin.timestamp, startedAtMs)) return [];
      return (origin.cwd ?? cwd) === cwd ? [origin.id] : [];
    });
  }

  adopt(id: string): void {
    this.join(id);
  }

  errorOutput(chunk: Buffer): void {
    if (this.run.agent !== codex || this.current || this.banner.length > BANNER_LENGTH) return;
    this.banner += chunk.toString("latin1", 0, BANNER_LENGTH);
    const id = /session id:\S* ([\da-f-]{36})/.exec(this.banner)?.[1];
    if (id) this.begin(id);
  }

  event(line: JsonObject): void {
    const { marks } = this.run;
    if (line.type === "thread.started") {
      this.streamed = true;
      this.begin(conversationIdOf(line.thread_id));
    } else if (line.type === "turn.started") this.run.turn(true);
    else if (line.type === "item.completed" && asObject(line.item)?.type !== "error") {
      this.answered = true;
      marks.success();
    } else if (line.type === "error") {
      // In Codex's stream the verdict is `turn.failed`. Any other agent says itself whether it will try again.
      if (this.streamed || line.retrying === true) marks.retry(errorText(line) ?? "");
      else marks.error(line.type, errorText(line) ?? "");
    } else if (line.type === "turn.completed" || line.type === "turn.failed") {
      this.current ??= this.nameless;
      this.poll(false, true);
      const total = countsOf(line.usage);
      if (total) this.add(this.current.totalled, this.current.model, this.current.total.completed(total));
      if (this.current.totalled.size > 0) this.run.shares.responded();
      this.emptyTurn = total !== undefined && !this.answered;
      this.historyRefused = HISTORY_REFUSED.test(errorText(line) ?? "");
      if (line.type === "turn.failed") marks.error(line.type, errorText(line) ?? "");
      else marks.success();
      marks.endTurn();
      this.run.turn(false);
    }
  }

  private add(models: ByModel, model: string, counts: Counts): void {
    if (size(counts) === 0) return;
    models.add(model, counts);
    this.run.changed();
    if (!this.streamed) this.run.marks.success();
  }

  private onCount(thread: Thread, count: TokenCount): void {
    const added = thread.total.logged(count);
    this.add(thread.totalled, thread.model, added);
    if (thread.total.isOwn(count)) this.shares.see(count, size(added) > 0);
  }

  private onRecord(id: string, thread: Thread, record: UsageRecord): void {
    if ((record.thread ?? id) !== id || isBefore(record.timestamp, this.run.startedAtMs)) return;
    thread.total.noteRecord(record);
    this.add(thread.recorded, record.model ?? thread.model, this.responses.see(record.id, record.usage, 0).added);
  }

  /** Folders are named for the agent's local day, which is within a day of UTC's. */
  private recentRollouts(): string[] {
    const days = [-1, 0, 1].map((step) => new Date(Date.now() + step * DAY_MS).toISOString().slice(0, 10));
    const folders = days.map((day) => join(this.home, "sessions", ...day.split("-")));
    const own = [...this.threads.values()].flatMap(({ followers }) => [...followers.keys()].map(dirname));
    return [...new Set([...folders, ...own])].flatMap((folder) => transcriptsUnder(folder, 0));
  }

  private parentOf(id: string, forkedAt: string | undefined): Parent {
    const totals = new Set<number>();
    let last = this.recall(id);
    const onCount = ({ total, timestamp }: TokenCount): void => {
      if (!total || isBefore(forkedAt, Date.parse(timestamp ?? ""))) return;
      totals.add(size(total));
      last = total;
    };
    for (const path of everyRollout(this.home).filter((one) => isRolloutOf(one, id))) {
      readRollout(path, { onCount });
    }
    return { totals, last };
  }

  private follow(id: string, path: string, { forkedFrom, timestamp }: Origin): void {
    const thread = this.join(id);
    if (thread.followers.size > 0) {
      for (const follower of thread.followers.values()) follower.poll();
      thread.total.branch();
    } else if (forkedFrom) thread.total.forkOf(this.parentOf(forkedFrom, timestamp));
    const reader: RolloutReader = {
      onCount: (count) => this.onCount(thread, count),
      onRecord: (record) => this.onRecord(id, thread, record),
      onModel: (model) => {
        thread.model = model;
      },
    };
    const onChange = (): void => {
      this.shares.flush();
      this.run.report();
    };
    const options = { onRestart: () => thread.total.restart(), onChange, lasting: true };
    thread.followers.set(path, new Follower(path, (line) => readRolloutLine(line, reader), options));
  }

  private readHistory({ total }: Thread, path: string): void {
    readRollout(path, { onCount: (count) => total.logged(count) });
    // The plain file that takes its place tells it all again.
    total.restart();
  }

  /** Follows a rollout if it is of a thread of this run, or of one that such a thread has started since. */
  private examine(path: string): void {
    const [named, thread] = [...this.threads].find(([id]) => isRolloutOf(path, id)) ?? [];
    if (thread ? thread.followers.has(path) : this.examined.has(path)) return;
    if (isCompressed(path)) {
      if (thread?.followers.size === 0 && !this.examined.has(path)) this.readHistory(thread, path);
      this.examined.add(path);
      return;
    }
    const isOld = !named && !isTouched(path, this.run);
    const origin = isOld ? undefined : originOf(path);
    if (isOld || origin) this.examined.add(path);
    if (!origin) return;
    const { id, spawnedBy, timestamp } = origin;
    if (named) this.follow(named, path, origin);
    else if (id && !this.threads.has(id) && this.threads.has(spawnedBy ?? "")) {
      if (!isBefore(timestamp, this.run.startedAtMs)) this.follow(id, path, origin);
    }
  }

  awaitsFile(): boolean {
    return this.current?.followers.size === 0 && this.pollCount < AWAITED_POLLS;
  }

  polls(): boolean {
    return this.threads.size > 0;
  }

  poll(last: boolean, thorough = last): void {
    if (!this.polls()) return;
    const due = thorough || ++this.pollCount <= EAGER_POLLS || this.pollCount % SEARCH_EVERY === 0;
    const lost = (): boolean => [...this.threads.values()].some(({ followers }) => followers.size === 0);
    // Names start with the time, so a parent comes before its children.
    for (const path of this.recentRollouts().sort()) this.examine(path);
    if (due && lost()) {
      const wanted = (path: string): boolean => [...this.threads.keys()].some((id) => isRolloutOf(path, id));
      for (const path of everyRollout(this.home).filter(wanted).sort()) this.examine(path);
      for (const path of this.recentRollouts().sort()) this.examine(path);
    }
    for (const { followers } of this.threads.values()) {
      for (const follower of followers.values()) last ? follower.finish() : follower.poll();
    }
    this.shares.flush();
  }

  spends(): Spend[] {
    const threads = [this.nameless, ...this.threads.values()];
    return threads.map(({ recorded, totalled }) => ({ models: reconcile(recorded, totalled), recordedUsd: null }));
  }

  mishap({ code, stderrTail }: Exit): Mishap | undefined {
    if (this.historyRefused) return "history-refused";
    if (code === 0) {
      // With --json a hook's refusal is shown nowhere: the turn just ends, with nothing said and nothing spent.
      const idle = this.emptyTurn || HOOK_REFUSED.test(stderrTail);
      return idle && this.spends().every(({ models }) => models.size === 0) ? "hook-refused" : undefined;
    }
    return !this.isIdentified() && NO_CONVERSATION.test(stderrTail) ? "no-conversation" : undefined;
  }

  async close(): Promise<void> {
    for (const [id, { total }] of this.threads) {
      if (size(total.reached) > 0) await this.run.memory.keep(`codex-${id}`, { reached: total.reached });
    }
  }
}
