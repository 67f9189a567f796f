import { dirname, join, resolve } from "node:path";
import { DAY_MS } from "../../system/duration.ts";
import { asObject } from "../../system/lines.ts";
import type { JsonObject } from "../../system/store/object.ts";
import { errorText } from "../classify/events.ts";
import { Follower, transcriptsUnder } from "../meter/files.ts";
import { isBefore, isTouched, type Run, resumes, sessionIdOf } from "../meter/source.ts";
import type { SessionSource } from "../meter/unnamed.ts";
import { ByModel, type Counts, countOf, KINDS, noCounts, type Spend, size } from "../meter/usage.ts";
import { countsOf, type Origin, originOf, readRolloutLine, type TokenCount } from "./rollout.ts";
import { type Parent, ThreadTotal } from "./thread.ts";

/** A rollout that is not in a recent day's folder is sought in all of them on each poll at first, then seldom. */
const EAGER_POLLS = 8;
const SEARCH_EVERY = 40;
/** Without `--json`, Codex names its session in a banner at the start of its standard error. */
const BANNER_LENGTH = 8192;

interface Thread {
  readonly total: ThreadTotal;
  model: string;
  path?: string;
  follower?: Follower;
}

const isRolloutOf = (path: string, id: string): boolean => path.endsWith(`-${id}.jsonl`);

/** Codex. The stream gives a thread's total when a turn ends; the rollouts give it after each request. */
export class CodexSource implements SessionSource {
  private readonly run: Run;
  private readonly home: string;
  private readonly threads = new Map<string, Thread>();
  /** Rollouts that have been looked at, whether or not they are this run's. */
  private readonly examined = new Set<string>();
  private readonly used = new ByModel();
  private current: Thread | undefined;
  private streamed = false;
  private banner = "";
  private pollCount = 0;

  constructor(run: Run) {
    this.run = run;
    this.home = resolve(run.cwd, run.env.CODEX_HOME || join(run.home, ".codex"));
  }

  private recall(id: string): Counts {
    const stored = asObject(this.run.memory.recall(`codex-${id}`)?.reached);
    const counts = noCounts();
    for (const kind of KINDS) counts[kind] = countOf(stored?.[kind]);
    return counts;
  }

  private join(id: string): Thread {
    const thread = this.threads.get(id) ?? {
      total: new ThreadTotal(this.run.startedAtMs, this.recall(id)),
      model: this.current?.model ?? this.run.model,
    };
    this.threads.set(id, thread);
    return thread;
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
    if (this.run.agent !== "codex" || this.current || this.banner.length > BANNER_LENGTH) return;
    this.banner += chunk.toString("latin1", 0, BANNER_LENGTH);
    const id = /session id:\S* ([\da-f-]{36})/.exec(this.banner)?.[1];
    if (id) this.current = this.join(id);
  }

  event(line: JsonObject): void {
    const { marks } = this.run;
    if (line.type === "thread.started") {
      this.streamed = true;
      this.pollCount = 0;
      const id = sessionIdOf(line.thread_id);
      this.current = id === undefined ? undefined : this.join(id);
    } else if (line.type === "turn.started") this.run.turn(true);
    else if (line.type === "item.completed" && asObject(line.item)?.type !== "error") marks.success();
    else if (line.type === "error") {
      // In Codex's stream the verdict is `turn.failed`. Any other agent says itself whether it will try again.
      if (this.streamed || line.retrying === true) marks.retry(errorText(line) ?? "");
      else marks.error(line.type, errorText(line) ?? "");
    } else if (line.type === "turn.completed" || line.type === "turn.failed") {
      this.current ??= { total: new ThreadTotal(this.run.startedAtMs, noCounts()), model: this.run.model };
      this.poll(false, true);
      const total = countsOf(line.usage);
      if (total) this.add(this.current, this.current.total.completed(total, resumes(this.run)));
      if (line.type === "turn.failed") marks.error(line.type, errorText(line) ?? "");
      else marks.success();
      marks.endTurn();
      this.run.turn(false);
    }
  }

  private add(thread: Thread, counts: Counts): void {
    if (size(counts) === 0) return;
    this.used.add(thread.model, counts);
    this.run.changed();
    if (!this.streamed) this.run.marks.success();
  }

  private everyRollout(): string[] {
    return ["sessions", "archived_sessions"].flatMap((folder) => transcriptsUnder(join(this.home, folder), 3));
  }

  /** Folders are named for the agent's local day, which is within a day of UTC's. */
  private recentRollouts(): string[] {
    const days = [-1, 0, 1].map((step) => new Date(Date.now() + step * DAY_MS).toISOString().slice(0, 10));
    const folders = days.map((day) => join(this.home, "sessions", ...day.split("-")));
    const own = [...this.threads.values()].flatMap(({ path }) => (path ? [dirname(path)] : []));
    return [...new Set([...folders, ...own])].flatMap((folder) => transcriptsUnder(folder, 0));
  }

  private parentOf(id: string, forkedAt: string | undefined): Parent {
    const totals = new Set<number>();
    let last = this.recall(id);
    const onCount = ({ total, timestamp }: TokenCount): void => {
      if (isBefore(forkedAt, Date.parse(timestamp ?? ""))) return;
      totals.add(size(total));
      last = total;
    };
    const path = this.threads.get(id)?.path ?? this.everyRollout().find((one) => isRolloutOf(one, id));
    if (path) new Follower(path, (line) => readRolloutLine(line, onCount, () => {})).finish();
    return { totals, last };
  }

  private follow(thread: Thread, path: string, { forkedFrom, timestamp }: Origin): void {
    if (forkedFrom) thread.total.forkOf(this.parentOf(forkedFrom, timestamp));
    const onCount = (count: TokenCount): void => this.add(thread, thread.total.logged(count));
    const onModel = (model: string): void => {
      thread.model = model;
    };
    thread.path = path;
    thread.follower = new Follower(
      path,
      (line) => readRolloutLine(line, onCount, onModel),
      () => thread.total.restart(),
    );
  }

  /** Follows a rollout if it is of a thread of this run, or of one that such a thread has started since. */
  private examine(path: string): void {
    const named = [...this.threads].find(([id, thread]) => !thread.follower && isRolloutOf(path, id))?.[1];
    if (!named && this.examined.has(path)) return;
    const isOld = !named && !isTouched(path, this.run);
    const origin = isOld ? undefined : originOf(path);
    if (isOld || origin) this.examined.add(path);
    if (!origin) return;
    const { id, spawnedBy, timestamp } = origin;
    if (named) this.follow(named, path, origin);
    else if (id && !this.threads.has(id) && this.threads.has(spawnedBy ?? "")) {
      if (!isBefore(timestamp, this.run.startedAtMs)) this.follow(this.join(id), path, origin);
    }
  }

  polls(): boolean {
    return this.threads.size > 0;
  }

  poll(last: boolean, thorough = last): void {
    if (!this.polls()) return;
    const due = thorough || ++this.pollCount <= EAGER_POLLS || this.pollCount % SEARCH_EVERY === 0;
    const lost = (): boolean => [...this.threads.values()].some(({ follower }) => !follower);
    // Names start with the time, so a parent comes before its children.
    for (const path of this.recentRollouts().sort()) this.examine(path);
    if (due && lost()) {
      const wanted = (path: string): boolean => [...this.threads.keys()].some((id) => isRolloutOf(path, id));
      for (const path of this.everyRollout().filter(wanted)) this.examine(path);
      for (const path of this.recentRollouts().sort()) this.examine(path);
    }
    for (const { follower } of this.threads.values()) last ? follower?.finish() : follower?.poll();
  }

  spends(): Spend[] {
    return [{ models: this.used, recordedUsd: null }];
  }

  async close(): Promise<void> {
    for (const [id, { total }] of this.threads) {
      if (size(total.reached) > 0) await this.run.memory.keep(`codex-${id}`, { reached: total.reached });
    }
  }
}
