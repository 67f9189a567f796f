import { basename, dirname, join } from "node:path";
import { asObject } from "../../system/lines.ts";
import { readJson } from "../../system/store/read.ts";
import { flagValue, has } from "../arguments.ts";
import { conversationIdOf } from "../conversations.ts";
import { attempt, entriesOf, statOf, transcriptsUnder } from "../files.ts";
import type { Run } from "../meter/source.ts";
import { claude } from "./agent.ts";
import { claudeArguments } from "./arguments.ts";
import { everyProject, homesOf, partsOf, sessionFiles, usualProject } from "./home.ts";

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
    this.homes = homesOf(run);
    this.earlier = new Set(run.agent === claude ? this.projectSessions() : []);
  }

  private projects(): string[] {
    return this.homes.map((home) => usualProject(home, this.run.cwd));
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

  /** The transcript that the command line forks, if it does. Ask before the process starts. */
  forkedTranscript(): string | undefined {
    const parsed = claudeArguments(this.run.args);
    if (!has(parsed, "--fork-session")) return undefined;
    const named = conversationIdOf(flagValue(parsed, "--resume", "-r"));
    if (named !== undefined) return this.homes.flatMap((home) => sessionFiles(home, named, this.run.cwd))[0];
    const writtenMs = (path: string): number => statOf(path)?.mtimeMs ?? 0;
    const transcripts = this.projects().flatMap((project) => transcriptsUnder(project, 0));
    return transcripts.sort((a, b) => writtenMs(b) - writtenMs(a))[0];
  }

  /** The session of a Claude Code process, which it notes in a file for as long as it runs. */
  sessionOf(pid: number): string | undefined {
    const notes = this.homes.map((home) => asObject(attempt(() => readJson(join(home, "sessions", `${pid}.json`)))));
    return notes.map((note) => conversationIdOf(note?.sessionId)).find(Boolean);
  }

  private search(session: string, everywhere: boolean): string | undefined {
    const holds = (project: string): boolean => partsOf(project, session).length > 0;
    const expected = this.projects().find(holds);
    if (expected || !everywhere) return expected;
    return this.homes.flatMap(everyProject).find(holds);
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
