import { type Diagnostic, PolicyError, type Span } from "../diagnostic.ts";

/** Hands out identifiers that differ from each other, from the reserved ones and from those of the outer scope. */
export class Names {
  private readonly taken: Set<string>;
  private readonly outer: Names | undefined;
  private readonly counters = new Map<string, number>();
  private readonly owners = new Map<string, { readonly name: string; readonly span: Span }>();

  constructor(reserved: Iterable<string> = [], outer?: Names) {
    this.taken = new Set(reserved);
    this.outer = outer;
  }

  has(identifier: string): boolean {
    return this.taken.has(identifier) || (this.outer?.has(identifier) ?? false);
  }

  /** For a private name: `wanted`, with `separator` and a number added if that is taken. */
  fresh(wanted: string, separator = ""): string {
    let identifier = wanted;
    let count = this.counters.get(wanted) ?? 1;
    while (this.has(identifier)) identifier = `${wanted}${separator}${++count}`;
    this.counters.set(wanted, count);
    this.taken.add(identifier);
    return identifier;
  }

  /**
   * For a name that users call: `wanted`, with an underscore added if it is reserved. Claim these before any private
   * name. Two names that want one identifier are an error that points at both.
   */
  claim(wanted: string, owner: { readonly name: string; readonly span: Span }, language: string): string {
    const first = this.owners.get(wanted);
    if (first) {
      const clash: Diagnostic = {
        severity: "error",
        span: owner.span,
        message: `${JSON.stringify(owner.name)} and ${JSON.stringify(first.name)} are both ${wanted} in ${language}`,
        help: "rename one of them",
        related: [{ span: first.span, message: "the other is here" }],
      };
      throw new PolicyError([clash]);
    }
    this.owners.set(wanted, owner);
    return this.fresh(this.has(wanted) ? `${wanted}_` : wanted);
  }
}

/** Any text as lines that are safe after a line-comment marker. Block comments need their closer broken too. */
export function commentLines(text: string): string[] {
  return text
    .trim()
    .split(/\r\n|[\n\r\u0085\u2028\u2029]/)
    .map((line) => line.replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, " ").trimEnd());
}
