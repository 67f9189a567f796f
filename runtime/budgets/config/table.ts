import { closest, distance } from "fastest-levenshtein";
import { type AST, ParseError, parseTOML } from "toml-eslint-parser";

/** A value that cannot be used. The message says what was wanted; the table adds the key and the line. */
export class BadValue extends Error {}

export interface Problem {
  /** The offset in the file's text. */
  readonly at: number;
  readonly message: string;
}

export type Reader<T> = (node: AST.TOMLContentNode) => T;

interface Entry {
  readonly at: number;
  readonly value: AST.TOMLContentNode | Table;
}

const TOO_BIG = "a value is nested too deeply or is too long; a prompt above 100 kB belongs in prompt_file";

/** Editors and web pages put in characters that look right and are not, so the one at fault is named. */
function syntaxFault(text: string, { index, message }: ParseError): string {
  const [odd] = /[^ -~\t\n\r]|\r(?!\n)/u.exec(text.slice(index, index + 2)) ?? [];
  const code = odd?.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  const hint = code ? `; replace the character U+${code} with a plain space, quote or line break` : "";
  return `not valid TOML: ${message}${hint}`;
}

const keyText = (key: AST.TOMLBare | AST.TOMLQuoted): string => (key.type === "TOMLBare" ? key.name : key.value);

/** A TOML table that is read key by key. A fault is recorded with its position and reading goes on. */
export class Table {
  private readonly entries = new Map<string, Entry>();
  private readonly known = new Set<string>();
  private readonly problems: Problem[];
  private readonly path: readonly string[];
  readonly at: number;

  private constructor(problems: Problem[], path: readonly string[], at: number) {
    this.problems = problems;
    this.path = path;
    this.at = at;
  }

  /** The top table of a file; it is empty after a syntax error. */
  static parse(text: string, problems: Problem[]): Table {
    const root = new Table(problems, [], 0);
    try {
      root.fill(parseTOML(text, { tomlVersion: "1.1" }).body[0].body);
    } catch (error) {
      if (error instanceof ParseError) problems.push({ at: error.index, message: syntaxFault(text, error) });
      else if (error instanceof RangeError) problems.push({ at: 0, message: TOO_BIG });
      else throw error;
    }
    return root;
  }

  private fill(body: readonly (AST.TOMLKeyValue | AST.TOMLTable)[]): void {
    for (const node of body) {
      const { keys, range } = node.key;
      const content = node.type === "TOMLTable" ? node : node.value;
      if (content.type === "TOMLTable" && content.resolvedKey.length > keys.length) {
        this.problems.push({ at: range[0], message: "no table is a list: write [harness.NAME], in single brackets" });
      } else if (content.type === "TOMLTable" || content.type === "TOMLInlineTable") {
        this.descend(keys).fill(content.body);
      } else {
        const last = keys.at(-1) as AST.TOMLBare;
        this.descend(keys.slice(0, -1)).entries.set(keyText(last), { at: last.range[0], value: content });
      }
    }
  }

  private descend(keys: AST.TOMLKey["keys"]): Table {
    return keys.reduce<Table>((table, key) => {
      const name = keyText(key);
      const found = table.entries.get(name)?.value;
      if (found instanceof Table) return found;
      const value = new Table(this.problems, [...table.path, name], key.range[0]);
      table.entries.set(name, { at: value.at, value });
      return value;
    }, this);
  }

  get title(): string {
    return `[${this.path.map((name) => (/^[\w-]+$/.test(name) ? name : JSON.stringify(name))).join(".")}]`;
  }

  has(key: string): boolean {
    return this.entries.has(key);
  }

  keys(): string[] {
    return [...this.entries.keys()];
  }

  /** Where the key is, or else the table. */
  position(key: string): number {
    return this.entries.get(key)?.at ?? this.at;
  }

  fail(key: string, message: string): void {
    this.problems.push({ at: this.position(key), message });
  }

  /** The key's value; null if it is absent or faulty. */
  read<T>(key: string, reader: Reader<T>): T | null {
    this.known.add(key);
    const value = this.entries.get(key)?.value;
    if (value === undefined) return null;
    try {
      if (value instanceof Table) throw new BadValue("expected a value, not a table");
      return reader(value);
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      this.fail(key, `${key}: ${error.message}`);
      return null;
    }
  }

  /** The table under the key; it is empty if absent or faulty. */
  table(key: string): Table {
    this.known.add(key);
    const value = this.entries.get(key)?.value;
    if (value instanceof Table) return value;
    const empty = new Table(value ? [] : this.problems, [...this.path, key], this.position(key));
    if (value) this.fail(key, `${key}: expected a table, as in ${empty.title}`);
    return empty;
  }

  /** Reads each `[key.NAME]` table, and refuses the keys that `read` does not ask for. */
  named<T>(key: string, read: (table: Table, name: string) => T): Map<string, T> {
    const parent = this.table(key);
    const found = new Map<string, T>();
    for (const [name, { value }] of parent.entries) {
      if (value instanceof Table) {
        found.set(name, read(value, name));
        value.refuseUnknownKeys();
      } else parent.fail(name, `${name} needs a named table above it, as in ${parent.title.slice(0, -1)}.NAME]`);
    }
    return found;
  }

  refuseUnknownKeys(): void {
    const known = [...this.known];
    for (const key of this.keys().filter((name) => !this.known.has(name))) {
      const typed = key.slice(0, 100).toLowerCase();
      const nearest = closest(typed, known);
      const meant =
        distance(typed, nearest) <= Math.max(2, typed.length / 3)
          ? nearest
          : known.find((name) => name.startsWith(typed) || typed.startsWith(name) || name.endsWith(`_${typed}`));
      const help = meant ? `did you mean ${meant}?` : `the keys are ${known.join(", ")}`;
      const place = this.path.length > 0 ? `in ${this.title}` : "at the top of the file";
      this.fail(key, `unknown key ${JSON.stringify(key)} ${place}; ${help}`);
    }
  }
}
