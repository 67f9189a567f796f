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

export interface Linked {
  /** What all of the `quick` users need. Every user gets it. */
  readonly shared: string;
  readonly parts: readonly Part[];
}

const joined = (texts: readonly string[]): string => `\n${texts.join("\n\n")}\n`;

/** Sorts the functions by who needs them: each is written once, and a quick user's awk parses only what it may call. */
export function link(definitions: readonly string[], quick: readonly User[], others: readonly User[] = []): Linked {
  const library = awkLibrary(definitions);
  const users = [...quick, ...others];
  const needs = users.map(({ roots }) => new Set(library.select(roots).texts));
  const shared: string[] = [];
  const parts = new Map<string, { users: User[]; texts: string[] }>();
  for (const text of library.select(users.flatMap(({ roots }) => roots)).texts) {
    const needing = users.filter((_, index) => needs[index]?.has(text));
    if (quick.every((user) => needing.includes(user))) {
      shared.push(text);
      continue;
    }
    const key = needing.map(({ name }) => name).join();
    const part = parts.get(key) ?? { users: needing, texts: [] };
    part.texts.push(text);
    parts.set(key, part);
  }
  return {
    shared: joined(shared),
    parts: [...parts.values()].map(({ users, texts }) => ({ users, text: joined(texts) })),
  };
}
