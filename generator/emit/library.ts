import { MAX_EPOCH_MS, temporalType } from "../interpret/temporal.ts";
import { TOO_LARGE } from "../ir/wide.ts";
import { MAX_FILE_BYTES, MAX_NESTING, POWER_DIGITS, WIDE_DIGITS, WIDE_MAGNITUDE, WIDE_PLACES } from "../limits.ts";

/** A target's helper code, from which a generated file takes only the definitions that it needs. */
export class Library {
  private readonly definitions: { readonly name: string; readonly text: string }[];
  private readonly codeByName = new Map<string, string>();
  private readonly mentionsByName = new Map<string, ReadonlySet<string>>();
  private readonly prose: RegExp;

  /**
   * In `source`, a definition starts on an unindented line after an empty one. The first group that `defines` captures
   * is its name; several may share one, as a type and its methods do. `prose` matches comments and the like.
   */
  constructor(source: string, defines: RegExp, prose: RegExp) {
    this.prose = prose;
    this.definitions = source
      .trim()
      .split(/\n\n+(?=\S)/)
      .map((text) => {
        const name = defines.exec(text)?.slice(1).find(Boolean);
        if (!name) throw new Error(`a helper has no name: ${text}`);
        this.codeByName.set(name, `${this.codeByName.get(name) ?? ""}\n${text}`);
        return { name, text };
      });
  }

  get names(): string[] {
    return this.definitions.map(({ name }) => name);
  }

  private mentionsOf(name: string): Iterable<string> {
    const code = this.codeByName.get(name);
    if (code === undefined) return [];
    const mentions = this.mentionsByName.get(name) ?? new Set(code.replace(this.prose, "").match(/[A-Za-z_]\w*/g));
    this.mentionsByName.set(name, mentions);
    return mentions;
  }

  /** The definitions of `used` and of all that they mention, in the library's order, and every word in them. */
  select(used: Iterable<string>): { readonly texts: string[]; readonly mentions: ReadonlySet<string> } {
    const mentions = new Set(used);
    // A set's iterator also visits what is added on the way.
    for (const word of mentions) {
      for (const mention of this.mentionsOf(word)) mentions.add(mention);
    }
    return { texts: this.definitions.filter(({ name }) => mentions.has(name)).map(({ text }) => text), mentions };
  }
}

/** The limits that helper code shares with the interpreter. */
export const LIBRARY_VIEW = {
  wide: {
    digits: WIDE_DIGITS,
    places: WIDE_PLACES,
    magnitude: WIDE_MAGNITUDE,
    powerDigits: POWER_DIGITS,
    /** A power whose exponent of ten is past this, either way, is too large to hold or has a reciprocal that is. */
    pastReach: WIDE_MAGNITUDE + 2 * POWER_DIGITS,
    maxCount: Number.MAX_SAFE_INTEGER,
    tooLarge: TOO_LARGE,
  },
  instant: temporalType("instant"),
  duration: temporalType("duration"),
  months: temporalType("months"),
  maxEpoch: Math.floor(MAX_EPOCH_MS / 1000),
  maxDepth: MAX_NESTING,
  maxBytes: MAX_FILE_BYTES,
  maxMiB: MAX_FILE_BYTES / 2 ** 20,
};
