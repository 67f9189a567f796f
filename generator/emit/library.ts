import { MAX_EPOCH_MS, temporalType } from "../interpret/temporal.ts";
import { MAX_FILE_BYTES, MAX_NESTING } from "../limits.ts";

/** A target's helper code, from which a generated file takes only the definitions that it needs. */
export class Library {
  private readonly definitions: { readonly name: string; readonly text: string; readonly mentions: Set<string> }[];

  /**
   * In `source`, a definition starts on an unindented line after an empty one. The first group that `defines` captures
   * is its name; several may share one, as a type and its methods do. `prose` matches comments and the like.
   */
  constructor(source: string, defines: RegExp, prose: RegExp) {
    this.definitions = source
      .trim()
      .split(/\n\n+(?=\S)/)
      .map((text) => {
        const name = defines.exec(text)?.slice(1).find(Boolean);
        if (!name) throw new Error(`a helper has no name: ${text}`);
        return { name, text, mentions: new Set(text.replace(prose, "").match(/[A-Za-z_]\w*/g)) };
      });
  }

  get names(): string[] {
    return this.definitions.map(({ name }) => name);
  }

  /** The definitions of `used` and of all that they mention, in the library's order, and every word in them. */
  select(used: Iterable<string>): { readonly texts: string[]; readonly mentions: ReadonlySet<string> } {
    const mentions = new Set(used);
    const byName = new Set(this.names);
    // A set's iterator also visits what is added on the way.
    for (const word of mentions) {
      if (!byName.has(word)) continue;
      for (const definition of this.definitions) {
        if (definition.name === word) for (const mention of definition.mentions) mentions.add(mention);
      }
    }
    return { texts: this.definitions.filter(({ name }) => mentions.has(name)).map(({ text }) => text), mentions };
  }
}

/** The limits that helper code shares with the interpreter. */
export const LIBRARY_VIEW = {
  instant: temporalType("instant"),
  duration: temporalType("duration"),
  months: temporalType("months"),
  maxEpoch: Math.floor(MAX_EPOCH_MS / 1000),
  maxDepth: MAX_NESTING,
  maxBytes: MAX_FILE_BYTES,
  maxMiB: MAX_FILE_BYTES / 2 ** 20,
};
