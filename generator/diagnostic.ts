import { distance } from "fastest-levenshtein";

export interface SourceFile {
  /** As shown to the user. */
  readonly path: string;
  readonly text: string;
  /** Set if it is a sheet: the name that it has in its workbook, and where each cell starts. */
  readonly sheet?: { readonly name: string | undefined; readonly cells: readonly CellStart[] };
  /** Set if the text was made from a sheet: where the policy names that, and where in it each stretch came from. */
  readonly origin?: { readonly namedAt: Span; of(span: Span): Span };
}

/** Rows and columns count from 1. */
export interface CellStart {
  readonly start: number;
  readonly row: number;
  readonly column: number;
}

/** A stretch of a source file, in UTF-16 offsets. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

const fileNumbers = new WeakMap<SourceFile, number>();
let filesNumbered = 0;

/** Equal for two spans only if they are the same stretch of the same file. Two sheets may share a path. */
export function placeKey({ file, start, end }: Span): string {
  if (!fileNumbers.has(file)) fileNumbers.set(file, ++filesNumbered);
  return `${fileNumbers.get(file)}:${start}-${end}`;
}

/** A sheet counts as standing where it is named. */
export function startsWithin(inner: Span, outer: Span): boolean {
  if (inner.file === outer.file) return outer.start <= inner.start && inner.start < outer.end;
  return inner.file.origin !== undefined && startsWithin(inner.file.origin.namedAt, outer);
}

const asWritten = (span: Span): Span => span.file.origin?.of(span) ?? span;

/** Of things in the order of their starts, the last that starts at `offset` or before, or else the first. */
export function lastStartingBy<T extends { readonly start: number }>(all: readonly T[], offset: number): T | undefined {
  let [low, high] = [0, all.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((all[middle] as T).start <= offset) low = middle;
    else high = middle;
  }
  return all[low];
}

/** What a program may act on, where the wording is for people. */
export interface Kind {
  readonly code?:
    | "overflow"
    | "gap"
    | "undecided-gap"
    | "overlap"
    | "undecided-overlap"
    | "dead-row"
    | "silent-null"
    | "undecided-null"
    | "broken-invariant"
    | "unproven-invariant";
  /** Of the step that could overflow. */
  readonly places?: number;
}

export interface Diagnostic extends Kind {
  /** `error`: the input is faulty (exit 2). `finding`: a proof, example or invariant failed (exit 1). `note`: neither. */
  readonly severity: "error" | "finding" | "note";
  readonly span: Span;
  readonly message: string;
  readonly help?: string | undefined;
  /** Other places that take part, such as the second row of an overlap. */
  readonly related?: readonly { readonly span: Span; readonly message: string }[];
}

/** Whether a diagnostic fails the build. */
export const isProblem = ({ severity }: Diagnostic): boolean => severity !== "note";

/** With each message once for each place. */
export function distinct(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const key = ({ span, message }: Diagnostic): string => `${span.file.path}:${asWritten(span).start}:${message}`;
  return [...new Map(diagnostics.map((one) => [key(one), one])).values()];
}

/** Ends a stage. Its message is every diagnostic, rendered. */
export class PolicyError extends Error {
  readonly diagnostics: readonly Diagnostic[];
  readonly exitCode: 1 | 2;

  constructor(diagnostics: readonly Diagnostic[]) {
    const count = diagnostics.filter(isProblem).length;
    super(`${count} ${count === 1 ? "problem" : "problems"}\n\n${renderDiagnostics(diagnostics)}`);
    this.diagnostics = diagnostics;
    this.exitCode = diagnostics.some(({ severity }) => severity === "error") ? 2 : 1;
  }
}

export function refusal(span: Span, message: string, help?: string): PolicyError {
  return new PolicyError([{ severity: "error", span, message, help }]);
}

export function spanAt(file: SourceFile, start: number, length = 1): Span {
  return { file, start, end: start + length };
}

/** A large table throws these by the thousand, and taking a stack that nobody reads was a third of that work. */
class Stackless extends Error {
  constructor(message?: string) {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = limit;
  }
}

/** One fault, thrown to abandon the cell or expression at hand. `Faults.attempt` records it and goes on. */
export class Fault extends Stackless {
  readonly span: Span;
  readonly help: string | undefined;
  readonly kind: Kind;

  constructor(span: Span, message: string, help?: string, kind: Kind = {}) {
    super(message);
    this.span = span;
    this.help = help;
    this.kind = kind;
  }
}

/** Thrown where work depends on something whose fault is already recorded, so that one typo is reported once. */
export class AlreadyReported extends Stackless {}

/** Gathers the independent faults of one stage. */
export class Faults {
  private readonly found: Diagnostic[] = [];

  add(span: Span, message: string, help?: string, more?: Kind & Pick<Diagnostic, "related">): void {
    this.found.push({ severity: "error", span, message, help, ...more });
  }

  /** Two places that cannot both stand. */
  clash(span: Span, first: Span, message: string, help = "rename one of them"): void {
    this.add(span, message, help, { related: [{ span: first, message: "this is the other" }] });
  }

  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (error instanceof Fault) this.add(error.span, error.message, error.help, error.kind);
      else if (!(error instanceof AlreadyReported)) throw error;
      return undefined;
    }
  }

  /** Runs `work` on every item, so that each reports its own fault, and gives up afterwards if any failed. */
  each<T, R>(items: readonly T[], work: (item: T, index: number) => R): R[] {
    let done = 0;
    const results = items.map((item, index) =>
      this.attempt(() => {
        const result = work(item, index);
        done++;
        return result;
      }),
    );
    if (done < items.length) throw new AlreadyReported();
    return results as R[];
  }

  throwIfAny(): void {
    if (this.found.length > 0) throw new PolicyError(distinct(this.found));
  }
}

const lineStarts = new WeakMap<SourceFile, number[]>();

/** The line and column (both from 1) at which a span starts, and that line's text. */
export function locate(span: Span): { line: number; column: number; text: string } {
  const { file, start } = asWritten(span);
  let starts = lineStarts.get(file);
  if (!starts) {
    starts = [0, ...Array.from(file.text.matchAll(/\n/g), (match) => match.index + 1)];
    lineStarts.set(file, starts);
  }
  const line = starts.findLastIndex((offset) => offset <= start);
  const from = starts[line] ?? 0;
  return { line: line + 1, column: start - from + 1, text: file.text.slice(from, starts[line + 1]).trimEnd() };
}

const columnLetters = (column: number): string =>
  column === 0 ? "" : columnLetters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));

/** The cell in which a span starts, such as C7, if it is in a sheet. */
export function locateCell(span: Span): { sheet: string | undefined; cell: string } | undefined {
  const { file, start } = asWritten(span);
  const found = lastStartingBy(file.sheet?.cells ?? [], start);
  return found && { sheet: file.sheet?.name, cell: columnLetters(found.column) + found.row };
}

const MAX_SHOWN = 100;
const EXCERPT_WIDTH = 200;

function renderPlace(given: Span, label: string): string {
  const span = asWritten(given);
  const { sheet, cell } = locateCell(span) ?? {};
  const address = cell ? ` cell ${cell}${sheet === undefined ? "" : ` of sheet ${JSON.stringify(sheet)}`}` : "";
  const { line, column, text } = locate(span);
  const skipped = column > EXCERPT_WIDTH ? column - EXCERPT_WIDTH / 2 : 0;
  const shown = text.slice(skipped, skipped + EXCERPT_WIDTH).replace(/\p{Cc}/gu, " ");
  const indent = column - 1 - skipped;
  const carets = "^".repeat(Math.max(1, Math.min(span.end - span.start, shown.length - indent)));
  const gutter = " ".repeat(String(line).length);
  return `${span.file.path}:${line}:${column}: ${label}\n  ${line} | ${shown}\n  ${gutter} | ${" ".repeat(indent)}${carets}${address}`;
}

export function renderDiagnostics(diagnostics: readonly Diagnostic[]): string {
  const order = (a: Span, b: Span): number =>
    a.file.path === b.file.path ? a.start - b.start : a.file.path < b.file.path ? -1 : 1;
  const blocks = diagnostics
    .toSorted((a, b) => order(asWritten(a.span), asWritten(b.span)))
    .slice(0, MAX_SHOWN)
    .map(({ severity, span, message, help, related = [] }) =>
      [
        renderPlace(span, `${severity === "note" ? "note" : "error"}: ${message}`),
        ...related.map((other) => renderPlace(other.span, other.message)),
        ...(help ? [`  help: ${help}`] : []),
      ].join("\n"),
    );
  if (diagnostics.length > MAX_SHOWN)
    blocks.push(`... and ${diagnostics.length - MAX_SHOWN} more; --json lists them all`);
  return blocks.join("\n\n");
}

/** A diagnostic as `--json` prints it. */
export function diagnosticJson({ severity, code, span, message, help }: Diagnostic): object {
  const { line, column } = locate(span);
  return { severity, code, file: span.file.path, line, column, ...locateCell(span), message, help: help ?? null };
}

/** Help for a name that does not exist: the nearest real one, or a few of them. */
export function suggest(name: string, known: Iterable<string>): string | undefined {
  const ranked = [...new Set(known)]
    .map((candidate) => ({ candidate, cost: distance(name.toLowerCase(), candidate.toLowerCase()) }))
    .sort((a, b) => a.cost - b.cost);
  const [best] = ranked;
  if (!best) return undefined;
  // One letter is within one edit of any other, and no likelier for it.
  if (best.cost <= Math.min(name.length - 1, Math.max(1, name.length / 3)))
    return `did you mean ${JSON.stringify(best.candidate)}?`;
  const some = ranked.slice(0, 8).map(({ candidate }) => JSON.stringify(candidate));
  return `use one of ${some.join(", ")}${ranked.length > some.length ? ", ..." : ""}`;
}
