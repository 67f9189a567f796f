import { claude } from "../claude/agent.ts";
import { ClaudeSource } from "../claude/source.ts";
import { ClaudeStream } from "../claude/stream.ts";
import { codex } from "../codex/agent.ts";
import { CodexSource } from "../codex/source.ts";
import { crush } from "../crush/agent.ts";
import { GenericSource } from "./generic.ts";
import type { Run, Source } from "./source.ts";
import { type SessionSource, UnnamedSessions } from "./unnamed.ts";

/** The formats on standard output are recognized whatever the command. Files are sought only for a known agent. */
export async function sourcesOf(run: Run, adopted?: string): Promise<Source[]> {
  const withUnnamed = (isKnown: boolean, create: (run: Run) => SessionSource): Source[] => {
    const own = create(run);
    if (isKnown && adopted !== undefined) own.adopt(adopted);
    return isKnown ? [own, new UnnamedSessions(run, own, create)] : [own];
  };
  return [
    ...withUnnamed(run.agent === claude, (one) => new ClaudeSource(one)),
    ...withUnnamed(run.agent === codex, (one) => new CodexSource(one)),
    new ClaudeStream(run),
    new GenericSource(run),
    // It brings SQLite with it.
    ...(run.agent === crush ? (await import("../crush/sources.ts")).crushSources(run) : []),
  ];
}
