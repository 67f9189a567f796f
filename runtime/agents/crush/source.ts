import { join } from "node:path";
import Big from "big.js";
import { type LineSplitter, splitLines } from "../../system/lines.ts";
import { has, operandsOf } from "../arguments.ts";
import type { Run, Source } from "../meter/source.ts";
import { ByModel, countOf, noCounts, type Spend, usdOf } from "../meter/usage.ts";
import { crushArguments } from "./arguments.ts";
import { CrushStore, type SessionRow } from "./store.ts";

/** The runs that read one database, and which of them each top-level session belongs to. */
interface Shared {
  readonly readers: Set<CrushSource>;
  readonly owners: Map<string, CrushSource>;
}

const MAX_ERROR_BYTES = 4096;

const sharedByPath = new Map<string, Shared>();

interface Session {
  readonly models: ByModel;
  row: SessionRow | undefined;
  model: string;
  /** The last answer that has been marked. */
  marked: number;
  /** Whether its cost is outside its parent's: Crush adds it there only when it has succeeded. */
  apart: boolean;
}

/** Crush. Its database has each session's cost so far, the tokens of its latest step, and how each answer ended. */
export class CrushSource implements Source {
  private readonly run: Run;
  private readonly path: string;
  private readonly store: CrushStore;
  private readonly shared: Shared;
  /** Tells a `crush run` its own session. A resident has none, and takes the sessions that no such run does. */
  private readonly prompt: string | undefined;
  private readonly before: ReadonlyMap<string, SessionRow>;
  private readonly lastOldMessage: number;
  private readonly sessions = new Map<string, Session>();
  private costUsd = new Big(0);
  private hasSession = false;
  private readonly errorLines: LineSplitter = splitLines({
    onLine: (line) => this.run.marks.printed(line.toString()),
    maxBytes: MAX_ERROR_BYTES,
  });

  /** `sinceMs` is for a folder that is found after the run began: what is that new was not there before it. */
  constructor(run: Run, folder: string, sinceMs?: number) {
    this.run = run;
    this.path = join(folder, "crush.db");
    this.store = new CrushStore(this.path);
    this.shared = sharedByPath.get(this.path) ?? { readers: new Set(), owners: new Map() };
    sharedByPath.set(this.path, this.shared);
    this.shared.readers.add(this);
    const parsed = crushArguments(run.args);
    this.prompt = (run.prompt ?? (has(parsed, "run", "r") ? operandsOf(parsed).join(" ") : undefined))?.trim();
    const since = sinceMs && Math.floor(sinceMs / 1000);
    const rows = this.store.changedSessions() ?? [];
    const begun = since === undefined ? undefined : this.store.sessionsSince(since);
    this.before = new Map(rows.filter(({ id }) => !begun?.has(id)).map((row) => [row.id, row]));
    this.lastOldMessage = this.store.lastMessage(since);
    if (begun) this.store.rewind();
  }

  private hasMoved({ id, cost, prompt, completion }: SessionRow): boolean {
    const old = this.before.get(id);
    return cost !== (old?.cost ?? 0) || prompt !== (old?.prompt ?? 0) || completion !== (old?.completion ?? 0);
  }

  /** `store` is the asker's, as this run's own may not have been opened yet. */
  private wants(row: SessionRow, store: CrushStore): boolean {
    if (this.prompt !== undefined && this.hasSession) return false;
    const asked = store.wasAsked(row.id, this.prompt ?? "", this.lastOldMessage);
    if (asked !== undefined) return asked;
    if (this.prompt !== undefined && this.before.has(row.id)) return false;
    return this.hasMoved(row) || store.answers(row.id, this.lastOldMessage).length > 0;
  }

  private owns(row: SessionRow, active: ReadonlySet<string>): boolean {
    const { readers, owners } = this.shared;
    const owner = owners.get(row.id);
    if (owner && readers.has(owner)) return owner === this;
    if (!active.has(row.id) && !this.hasMoved(row)) return false;
    // A session whose run has ended is taken again only by a run that resumes it.
    const candidates = [...readers].filter((reader) => !owner || (reader.prompt && reader.before.has(row.id)));
    const taker = candidates
      .sort((a, b) => Number(a.prompt === undefined) - Number(b.prompt === undefined))
      .find((reader) => reader.wants(row, this.store));
    if (!taker) return false;
    owners.set(row.id, taker);
    taker.hasSession = true;
    return taker === this;
  }

  private read(row: SessionRow): void {
    const session = this.sessions.get(row.id) ?? {
      models: new ByModel(),
      row: this.before.get(row.id),
      model: this.run.model,
      marked: this.lastOldMessage,
      apart: false,
    };
    this.sessions.set(row.id, session);
    for (const { position, model, reason, text } of this.store.answers(row.id, session.marked)) {
      session.model = model || session.model;
      session.apart = reason !== "end_turn" && reason !== "max_tokens";
      if (row.parent === null) this.run.turn(reason === null || reason === "tool_use");
      if (reason === null) continue;
      session.marked = position;
      if (reason === "error") this.run.marks.error(reason, text ?? "");
      else if (reason !== "canceled") {
        this.run.marks.success();
        this.run.shares.responded();
      }
    }

    const [prompt, previous] = [countOf(row.prompt), countOf(session.row?.prompt)];
    if (row.prompt !== session.row?.prompt || row.completion !== session.row.completion) {
      // Crush adds cache reads into the prompt. What the previous step had already sent is taken to be those.
      const cacheRead = prompt >= previous ? previous : 0;
      const step = { ...noCounts(), input: prompt - cacheRead, cacheRead, output: countOf(row.completion) };
      session.models.add(session.model, step);
    }
    session.row = row;
  }

  /** Crush prints errors here and never prose. A one-shot's are read at its exit; a resident may never exit. */
  errorOutput(chunk: Buffer): void {
    if (this.prompt === undefined) this.errorLines.write(chunk);
  }

  polls(): boolean {
    return true;
  }

  poll(): void {
    const rows = this.store.changedSessions();
    if (!rows) return;
    const active = this.store.sessionsWithMessages(this.lastOldMessage);
    // A parent comes before its children.
    for (const row of rows) {
      if (row.parent === null ? this.owns(row, active) : this.sessions.has(row.parent)) this.read(row);
    }
    let [counted, children] = [new Big(0), new Big(0)];
    for (const [id, { row, apart }] of this.sessions) {
      const gained = usdOf(row?.cost).minus(usdOf(this.before.get(id)?.cost));
      if (row?.parent === null || apart) counted = counted.plus(gained);
      if (row?.parent && this.sessions.get(row.parent)?.row?.parent === null) children = children.plus(gained);
    }
    // The highest yet: between a child's end and its parent's update, its cost is in neither.
    for (const usd of [counted, children]) if (usd.gt(this.costUsd)) this.costUsd = usd;
    this.run.changed();
  }

  spends(): Spend[] {
    const models = [...this.sessions.values()].reduce((all, session) => all.addAll(session.models), new ByModel());
    // A flat-rate model, or usage that Crush only estimated, is recorded as costing nothing.
    return [{ models, recordedUsd: this.costUsd.gt(0) ? this.costUsd : null }];
  }

  close(): void {
    this.store.close();
    this.shared.readers.delete(this);
    if (this.shared.readers.size === 0) sharedByPath.delete(this.path);
  }
}
