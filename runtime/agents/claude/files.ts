import { basename, dirname, join, resolve } from "node:path";
import { asObject } from "../../system/lines.ts";
import { readJson } from "../../system/store/read.ts";
import { attempt, entriesOf, statOf, transcriptsUnder } from "../meter/files.ts";
import { type Run, sessionIdOf } from "../meter/source.ts";

/** A transcript that is not where it is expected is sought in every project on each poll at first, then seldom. */
const EAGER_SEARCHES = 20;
const SEARCH_EVERY = 20;

/** Finds the transcripts of one run's sessions, and of no others. */
export class ClaudeFiles {
  private readonly run: Run;
  private readonly homes: readonly string[];
  /** The transcripts that its folder had before the run. */
  private readonly earlier: ReadonlySet<string>;
  private readonly noted = new Set<string | undefined>();
  private readonly sessions = new Map<string, { project: string | undefined; searches: number }>();

  constructor(run: Run) {
    this.run = run;
    const named = run.env.CLAUDE_CONFIG_DIR;
    this.homes = named ? [resolve(run.cwd, named)] : [join(run.home, ".claude"), join(run.home, ".config/claude")];
    this.earlier = new Set(run.agent === "claude-code" ? this.projectSessions() : []);
  }

  private projects(): string[] {
    return this.homes.map((home) => join(home, "projects", this.run.cwd.replace(/[^a-z\d]/gi, "-")));
  }

  private projectSessions(): string[] {
    return this.projects().flatMap((project) => transcriptsUnder(project, 0).map((path) => basename(path, ".jsonl")));
  }

  /** The sessions begun in the run's folder since its start, but for those that some other process has noted. */
  newSessions(): string[] {
    const begun = this.projectSessions().filter((id) => !this.earlier.has(id));
    if (begun.length === 0) return [];
    const pids = this.homes.flatMap((home) => entriesOf(join(home, "sessions")).map(({ name }) => parseInt(name, 10)));
    // Remembered, as a note goes when its process ends.
    for (const pid of pids) this.noted.add(this.sessionOf(pid));
    return begun.filter((id) => !this.noted.has(id));
  }

  /** The session of a Claude Code process, which it notes in a file for as long as it runs. */
  sessionOf(pid: number): string | undefined {
    const notes = this.homes.map((home) => asObject(attempt(() => readJson(join(home, "sessions", `${pid}.json`)))));
    return notes.map((note) => sessionIdOf(note?.sessionId)).find(Boolean);
  }

  private search(session: string, everywhere: boolean): string | undefined {
    const holds = (project: string): boolean =>
      Boolean(statOf(join(project, `${session}.jsonl`)) ?? statOf(join(project, session)));
    const roots = this.homes.map((home) => join(home, "projects"));
    const expected = this.projects().find(holds);
    if (expected || !everywhere) return expected;
    return roots.flatMap((root) => entriesOf(root).map(({ name }) => join(root, name))).find(holds);
  }

  /** The session's own transcript, then its subagents'. The `last` look also takes copies that were rotated away. */
  of(session: string, last: boolean): string[] {
    const state = this.sessions.get(session) ?? { project: undefined, searches: 0 };
    this.sessions.set(session, state);
    state.project ??= this.search(
      session,
      last || ++state.searches <= EAGER_SEARCHES || state.searches % SEARCH_EVERY === 0,
    );
    if (!state.project) return [];
    const main = join(state.project, `${session}.jsonl`);
    const beside = last ? entriesOf(dirname(main)).map(({ name }) => join(dirname(main), name)) : [];
    const rotated = beside.filter((path) => path.startsWith(`${main}.`));
    return [main, ...rotated, ...transcriptsUnder(join(state.project, session), 4)];
  }
}
