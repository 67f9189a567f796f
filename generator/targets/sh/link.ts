import { awkLibrary } from "./library.ts";

/** A shell function that runs awk. */
export interface User {
  readonly name: string;
  /** The awk functions that it may call. */
  readonly roots: readonly string[];
}

/** The awk functions that just these users need. */
export interface Part {
  readonly users: readonly User[];
  readonly text: string;
}

/** Sorts the functions by who needs them: each is written once, and a call has awk parse no more than it may use. */
export function link(definitions: readonly string[], users: readonly User[]): Part[] {
  const library = awkLibrary(definitions);
  const needs = users.map(({ roots }) => new Set(library.select(roots).texts));
  const parts = new Map<string, { users: User[]; texts: string[] }>();
  for (const text of library.select(users.flatMap(({ roots }) => roots)).texts) {
    const needing = users.filter((_, index) => needs[index]?.has(text));
    const key = needing.map(({ name }) => name).join();
    const part = parts.get(key) ?? { users: needing, texts: [] };
    part.texts.push(text);
    parts.set(key, part);
  }
  return [...parts.values()].map((part) => ({ users: part.users, text: `\n${part.texts.join("\n\n")}\n` }));
}
