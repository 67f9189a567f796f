import { type Classification, classify } from "../classify/classify.ts";

/** The outcome of one model call. It holds no text, so none can reach a park or the ledger. */
export type Mark =
  | { readonly kind: "success" }
  | (Classification & {
      readonly kind: "error";
      /** The agent's own notice that it will try again. */
      readonly retrying: boolean;
    });

const SUCCESS: Mark = { kind: "success" };

/** Turns what an agent reports into marks, one for each refusal however often it is told. */
export class Marks {
  private readonly emit: (mark: Mark) => void;
  private readonly now: () => number;
  private refusal: { readonly found: Classification; readonly toldBy: Set<unknown> } | undefined;

  constructor(emit: (mark: Mark) => void, now: () => number) {
    this.emit = emit;
    this.now = now;
  }

  success(): void {
    this.refusal = undefined;
    this.emit(SUCCESS);
  }

  /** Whether a line of this kind has told of the refusal at hand. */
  toldBy(kind: string): boolean {
    return this.refusal?.toldBy.has(kind) ?? false;
  }

  retry(text: string): void {
    this.emit({ kind: "error", ...classify(text, { nowMs: this.now() }), retrying: true });
  }

  /** A line of plain text, which counts only if it is a quota error. */
  printed(text: string): void {
    if (classify(text, { nowMs: this.now() }).class === "quota") this.error("printed", text);
  }

  /** `kind` is the kind of line. A second line of one kind is a second refusal; one of another kind retells it. */
  error(kind: unknown, text: string): void {
    const found = classify(text, { nowMs: this.now() });
    const known = this.refusal;
    const sameClass = found.class === known?.found.class || found.rule === null;
    const addsReset = found.resetAtMs !== null && known?.found.resetAtMs === null;
    if (known && !known.toldBy.has(kind) && sameClass && !addsReset) {
      known.toldBy.add(kind);
      return;
    }
    this.refusal = { found, toldBy: new Set([kind]) };
    this.emit({ kind: "error", ...found, retrying: false });
  }

  /** The turn is over, so the next error is a new one. */
  endTurn(): void {
    this.refusal = undefined;
  }
}
