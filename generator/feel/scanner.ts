import { Fault, type Span } from "../diagnostic.ts";
import type { Snippet } from "../ir/tree.ts";

const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_]*/uy;
const WORD_PART = /[\p{L}\p{M}\p{N}_]/u;
const NUMBER = /(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?/y;
const BLANK = /(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
const ESCAPE = /\\(?:u([0-9a-fA-F]{4})|U([0-9a-fA-F]{6})|(["'`\\nrt]))/y;
const SIMPLE_ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** Words that end a name, unless a known name runs through them. */
const JOINERS = new Set(["and", "or", "in", "then", "else", "return", "satisfies", "between", "instance"]);

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** FEEL names may hold spaces, keywords and operators, so they can only be told apart by knowing them. */
export class KnownNames {
  private readonly byFirstWord = new Map<string, Set<string>>();

  constructor(names: Iterable<string>) {
    for (const name of names) this.add(name);
  }

  add(name: string): void {
    const first = matchAt(WORD, name, 0);
    if (first === undefined || first === name) return;
    this.byFirstWord.set(first, (this.byFirstWord.get(first) ?? new Set<string>()).add(name));
  }

  /** The longest one that stands at `at`, where `first` is the word there. */
  longestAt(text: string, at: number, first: string): string {
    let longest = "";
    for (const name of this.byFirstWord.get(first) ?? []) {
      const cutsWord = WORD_PART.test(name.slice(-1)) && WORD_PART.test(text.charAt(at + name.length));
      if (name.length > longest.length && text.startsWith(name, at) && !cutsWord) longest = name;
    }
    return longest;
  }
}

/** Reads FEEL's tokens on demand. After each one it stands at the start of the next. */
export class Scanner {
  readonly text: string;
  at = 0;
  /** Where the last token ended. */
  end = 0;
  private readonly source: Snippet;

  constructor(source: Snippet) {
    this.source = source;
    this.text = source.text;
    this.advance(0);
  }

  get done(): boolean {
    return this.at >= this.text.length;
  }

  spanFrom(start: number): Span {
    return this.source.span(start, this.end);
  }

  fault(message: string, help?: string): Fault {
    const length = matchAt(WORD, this.text, this.at)?.length ?? 1;
    return new Fault(this.source.span(this.at, Math.min(this.text.length, this.at + length)), message, help);
  }

  expected(what: string, help = `write ${what} here`): Fault {
    const token = matchAt(WORD, this.text, this.at) ?? String.fromCodePoint(this.text.codePointAt(this.at) ?? 32);
    const hint = /['‘’“”]/.test(token) ? 'write text in straight double quotes: "text"' : help;
    return this.fault(`expected ${what}, found ${this.done ? "the end" : JSON.stringify(token)}`, hint);
  }

  sees(symbol: string): boolean {
    return this.text.startsWith(symbol, this.at);
  }

  seesPattern(pattern: RegExp): boolean {
    return matchAt(pattern, this.text, this.at) !== undefined;
  }

  take(symbol: string): boolean {
    if (!this.sees(symbol)) return false;
    this.advance(symbol.length);
    return true;
  }

  takeWord(word: string): boolean {
    return this.sees(word) && !WORD_PART.test(this.text.charAt(this.at + word.length)) && this.take(word);
  }

  takePattern(pattern: RegExp): string | undefined {
    const found = matchAt(pattern, this.text, this.at);
    if (found !== undefined) this.advance(found.length);
    return found;
  }

  need(token: string): void {
    if (!(WORD_PART.test(token) ? this.takeWord(token) : this.take(token))) throw this.expected(`"${token}"`);
  }

  number(): string | undefined {
    return this.takePattern(NUMBER);
  }

  /** Text between two of `quote`. A backslash that starts no escape stays as it is. */
  quoted(quote: '"' | "`"): string | undefined {
    if (!this.sees(quote)) return undefined;
    let value = "";
    let at = this.at + 1;
    while (this.text[at] !== quote) {
      if (at >= this.text.length) throw this.fault("this quote is never closed", `close it with ${quote}`);
      ESCAPE.lastIndex = at;
      const [whole = this.text.charAt(at), short, long, letter] =
        (this.text[at] === "\\" && ESCAPE.exec(this.text)) || [];
      const code = Number.parseInt(short ?? long ?? "", 16);
      value += code <= 0x10ffff ? String.fromCodePoint(code) : letter ? (SIMPLE_ESCAPES[letter] ?? letter) : whole;
      at += whole.length;
    }
    if (/\p{Cs}/u.test(value))
      throw this.fault("this text holds half of a surrogate pair", "write the whole character");
    this.advance(at + 1 - this.at);
    return value;
  }

  /** Whether a known name of several words stands here, which wins over a keyword that it starts with. */
  seesKnown(known: KnownNames): boolean {
    return known.longestAt(this.text, this.at, matchAt(WORD, this.text, this.at) ?? "") !== "";
  }

  name(known: KnownNames): string | undefined {
    if (this.sees("`")) return this.quoted("`");
    const start = this.at;
    const first = matchAt(WORD, this.text, start);
    if (first === undefined) return undefined;
    const words: string[] = [];
    for (let word: string | undefined = first; word && !JOINERS.has(word); word = matchAt(WORD, this.text, this.at)) {
      words.push(word);
      this.advance(word.length);
    }
    const longest = known.longestAt(this.text, start, first);
    if (longest === "" || start + longest.length < this.end) return words.length > 0 ? words.join(" ") : undefined;
    this.at = start;
    this.advance(longest.length);
    return longest;
  }

  private advance(length: number): void {
    this.end = this.at + length;
    const next = this.text.charCodeAt(this.end);
    const mayBeBlank = next <= 32 || next === 47 || next > 127;
    this.at = this.end + (mayBeBlank ? (matchAt(BLANK, this.text, this.end)?.length ?? 0) : 0);
  }
}

/** A row's or an output's name: the text as it stands, or what it holds in backticks. */
export function parseName(source: Snippet): string {
  if (!source.text.startsWith("`")) return source.text;
  const scanner = new Scanner(source);
  const name = scanner.quoted("`") ?? "";
  if (!scanner.done) throw scanner.expected("the end of the name", "put the whole name in the backticks");
  return name;
}
