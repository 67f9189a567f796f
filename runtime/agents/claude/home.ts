/** Where Claude Code keeps its sessions. */
import { join, resolve } from "node:path";
import type { Place } from "../agent.ts";
import { entriesOf, homeOf, statOf } from "../files.ts";

/** Its config folder, then any that an older build used. */
export function homesOf(place: Place): [string, ...string[]] {
  const named = place.env.CLAUDE_CONFIG_DIR;
  return named ? [resolve(place.cwd, named)] : [join(homeOf(place), ".claude"), join(homeOf(place), ".config/claude")];
}

/** The folder for the sessions of a working folder, unless its name was too long or the user chose another. */
export const usualProject = (home: string, cwd: string): string =>
  join(home, "projects", cwd.replace(/[^a-z\d]/gi, "-"));

export function everyProject(home: string): string[] {
  return entriesOf(join(home, "projects")).map(({ name }) => join(home, "projects", name));
}

/** What a project holds of a session: its transcript, and the folder with its subagents' and its long tool results. */
export function partsOf(project: string, session: string): string[] {
  return [join(project, `${session}.jsonl`), join(project, session)].filter((path) => statOf(path));
}

export function sessionFiles(home: string, session: string, cwd: string): string[] {
  const project = [usualProject(home, cwd), ...everyProject(home)].find((one) => partsOf(one, session).length > 0);
  return project === undefined ? [] : partsOf(project, session);
}
