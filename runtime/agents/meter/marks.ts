import type { Classification } from "../classify/classify.ts";
import { type Classifier, loadClassifier, loadedClassifier } from "../classify/load.ts";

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
  /** The kinds of line that have told of the refusal at hand. */
  private toldBy = new Set<unknown>();
  /** What is waiting for the classifier to load, in its order. */
  private waiting: (() => void)[] | undefined;
  private loading: Promise<void> | undefined;
  /** The error that no success has followed. */
  standing: Classification | undefined;
  /** Whether that error ended a turn. */
  endedTurn = false;
  succeeded = false;

  constructor(emit: (mark: Mark) => void, now: () => number) {
    this.emit = emit;
    this.now = now;
  }

  private inOrder(step: () => void): void {
    if (this.waiting) this.waiting.push(step);
    else step();
  }

  private classified(text: string, step: (found: Classification) => void): void {
    const nowMs = this.now();
    if (!this.waiting && !loadedClassifier()) {
      const waiting: (() => void)[] = [];
      this.waiting = waiting;
      this.loading = loadClassifier().then(() => {
        this.waiting = undefined;
        for (const next of waiting) next();
      });
    }
    this.inOrder(() => step((loadedClassifier() as Classifier)(text, { nowMs })));
  }

  /** Settles once every mark so far has been given. */
  async drained(): Promise<void> {
    await this.loading;
  }

  /** `unlessToldBy` is a kind of line whose refusal this success does not take back. */
  success(unlessToldBy?: string): void {
    this.inOrder(() => {
      if (unlessToldBy !== undefined && this.toldBy.has(unlessToldBy)) return;
      if (this.standing) this.toldBy = new Set();
      this.standing = undefined;
      this.succeeded = true;
      this.emit(SUCCESS);
    });
  }

  retry(text: string): void {
    this.classified(text, (found) => this.emit({ kind: "error", ...found, retrying: true }));
  }

  /** A line of plain text, which counts only if it is a quota error. */
  printed(text: string): void {
    this.classified(text, (found) => found.class === "quota" && this.refuse("printed", found));
  }

  /** `kind` is the kind of line. A second line of one kind is a second refusal; one of another kind retells it. */
  error(kind: unknown, text: string): void {
    this.classified(text, (found) => this.refuse(kind, found));
  }

  private refuse(kind: unknown, told: Classification): void {
    const known = this.toldBy.size > 0 ? this.standing : undefined;
    const retold = known && !this.toldBy.has(kind) && (told.class === known.class || told.rule === null);
    const adds =
      (told.resetAtMs !== null && known?.resetAtMs === null) || (told.model !== null && known?.model === null);
    if (retold && !adds) {
      this.toldBy.add(kind);
      return;
    }
    const found = retold
      ? { ...told, resetAtMs: known.resetAtMs ?? told.resetAtMs, model: known.model ?? told.model }
      : told;
    this.standing = found;
    this.endedTurn = false;
    this.toldBy = new Set([kind]);
    this.emit({ kind: "error", ...found, retrying: false });
  }

  /** The turn is over, so the next error is a new one. */
  endTurn(): void {
    this.inOrder(() => {
      this.endedTurn = true;
      this.toldBy = new Set();
    });
  }
}
