import { appendJournal, type JournalEvent } from "../../system/journal.ts";
import { lastToClear } from "../admission/admission.ts";
import type { Hold } from "../admission/situation.ts";
import type { Answer } from "../control/protocol.ts";
import { iso, isoOrNull } from "../units.ts";
import { whenClear } from "../views/report.ts";
import { HOLD_LABELS } from "../words.ts";

export interface LifecycleEvent extends JournalEvent {
  readonly harness?: string;
  readonly message: string;
}

/** Tells the journal, the daemon's log and the metrics what happens, and a waiting command how its request went. */
export class Events {
  readonly #folder: string;
  readonly #now: () => number;
  readonly #onEvent: (event: LifecycleEvent) => void;
  readonly #decisions = new Map<string, Record<string, number>>();
  readonly #holds = new Map<string, string>();
  readonly #said = new Map<string, string>();
  readonly #askers = new Map<string, ((answer: Answer) => void)[]>();

  constructor(folder: string, now: () => number, onEvent: (event: LifecycleEvent) => void) {
    this.#folder = folder;
    this.#now = now;
    this.#onEvent = onEvent;
  }

  emit(
    kind: string,
    message: string,
    fields: { readonly harness?: string; readonly [field: string]: unknown } = {},
  ): void {
    this.#onEvent(appendJournal({ kind, at: iso(this.#now()), ...fields, message }, this.#folder) as LifecycleEvent);
  }

  /** As `emit`, unless the last event of this kind about the same account and harness said the same. */
  once(kind: string, message: string, fields: Parameters<Events["emit"]>[2] = {}): void {
    const key = JSON.stringify([kind, fields.account, fields.harness]);
    if (this.#said.get(key) !== message) this.emit(kind, message, fields);
    this.#said.set(key, message);
  }

  count(harness: string, decision: string): void {
    const counts = this.decisionsOf(harness);
    this.#decisions.set(harness, { ...counts, [decision]: (counts[decision] ?? 0) + 1 });
  }

  decisionsOf(harness: string): Readonly<Record<string, number>> {
    return this.#decisions.get(harness) ?? {};
  }

  /** Emits a hold or a release if the set of reasons has changed, and says whether it has. */
  noteHolds(harness: string, holds: readonly Hold[]): boolean {
    const reasons = [...new Set(holds.map((hold) => HOLD_LABELS[hold.name]))];
    const before = this.#holds.get(harness) ?? "";
    if (reasons.join() === before) return false;
    this.#holds.set(harness, reasons.join());
    const last = lastToClear(holds);
    if (last) {
      const fields = { harness, reasons, held_by: HOLD_LABELS[last.name], until: isoOrNull(last.untilMs) };
      this.emit("harness.held", `${last.detail}; ${whenClear(last, this.#now())}`, fields);
    } else {
      this.emit("harness.released", `no longer held by ${before}`, { harness, reasons: before.split(",") });
    }
    return true;
  }

  /** The next answer about a harness, for a command whose request is decided in a later pass. */
  nextAnswer(harness: string): Promise<Answer> {
    return new Promise((resolve) => this.#askers.set(harness, [...(this.#askers.get(harness) ?? []), resolve]));
  }

  isAnswered(harness: string): boolean {
    return !this.#askers.has(harness);
  }

  answer(answer: Answer): Answer {
    for (const resolve of this.#askers.get(answer.harness) ?? []) resolve(answer);
    this.#askers.delete(answer.harness);
    return answer;
  }
}
