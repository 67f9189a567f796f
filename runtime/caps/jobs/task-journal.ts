/** Turns what happens to a task into journal entries, and into lines for the person who started it. */
import type { JournalEntry } from "../../system/journal.ts";
import { loginHint, removalNotice } from "../accounts/billing.ts";
import type { Guard } from "../guard/guard.ts";
import type { Observer, ParkEvent } from "./dispatch-types.ts";
import { causeOf, faultText } from "./fault.ts";
import { GIVE_UP_TEXT, goesOn, type Sequel } from "./progress.ts";
import type { AttemptEnd } from "./runner.ts";
import type { Block } from "./seats.ts";
import { type Task, taskJournal } from "./tasks.ts";

const toSecond = (instant: string): string => instant.replace(/\.\d+Z$/, "Z");

/** What a parked task waits for. */
function awaited(reason: Block["reason"], time: string | null): string {
  switch (reason) {
    case "spend-cap":
      return `the cap is lifted or the window resets${time ? ` at ${time}` : ""}`;
    case "unreadable-rules":
      return "it is fixed";
    case "rate-limit":
      return `${time}`;
    case "retry":
      return `${time} to try again`;
    case "stale-health":
    case "unmeasurable":
      return `a reading comes${time ? `, or the next probe at ${time}` : ""}`;
  }
}

export class TaskJournal {
  /** Why the last attempt did not succeed: a class and a rule. */
  cause: string | null = null;
  readonly #write: (entry: JournalEntry) => void;
  readonly #say: (line: string) => void;
  /** The last line of each kind since the job last started, so that a night of polls says nothing twice. */
  readonly #said = new Map<string, unknown>();
  readonly #noticed = new Set<string>();
  #account: string;
  #guard: Guard | undefined;
  #removed: readonly string[] = [];
  #moved = false;

  constructor(task: Pick<Task, "id" | "account" | "command" | "cwd">, say: (line: string) => void = () => {}) {
    this.#write = taskJournal(task);
    this.#account = task.account;
    this.#say = say;
  }

  record(entry: JournalEntry): void {
    this.#write({ account: this.#account, ...entry });
    const { kind, message } = entry;
    if (typeof message === "string" && this.#said.get(kind) !== message) {
      this.#say(kind === "cap.degraded" ? message : `policygen: ${message}`);
    }
    if (kind === "rate-limit.resumed") this.#said.clear();
    else this.#said.set(kind, message);
  }

  onStart({ guard, removed, moved }: Parameters<NonNullable<Observer["onStart"]>>[0]): void {
    [this.#guard, this.#removed, this.#moved] = [guard, removed, moved];
    this.#account = guard?.account?.slug ?? this.#account;
    if (!guard?.account || removed.every((name) => this.#noticed.has(name))) return;
    for (const name of removed) this.#noticed.add(name);
    this.#say(`policygen: ${removalNotice(guard.account, removed)}`);
  }

  onEnd({ fault, stop }: AttemptEnd, { next }: Sequel): void {
    this.cause = next === "give-up" ? "cannot_resume" : fault && !stop ? causeOf(fault) : null;
    if (next === "give-up") this.#say(`policygen: ${GIVE_UP_TEXT}`);
    if (!fault || stop || (goesOn(next) && next !== "afresh")) return;
    const account = this.#guard?.account;
    const isHinted = fault.kind === "auth" && account && this.#removed.length > 0;
    // What a plain command printed speaks for itself.
    if (isHinted) this.#say(`policygen: ${loginHint(account, this.#removed)}`);
    else if (fault.own || next === "afresh") this.#say(`policygen: ${this.#account}: ${faultText(fault)}`);
  }

  onParkEvent(event: ParkEvent): void {
    const { cap, parkCount: parks, capParkCount: cap_parks } = event;
    if (event.kind === "parked") {
      const { reason, windows, resetAt: resume_at } = event;
      const until = cap ? event.limitResetAt : resume_at;
      const reset_at = until && toSecond(until);
      const message = `${event.message}; waiting until ${awaited(reason, reset_at)}`;
      const kind = cap ? "rate-limit.cap-parked" : "rate-limit.parked";
      this.record({ kind, cap, reason, windows, reset_at, resume_at, parks, cap_parks, message });
    } else if (event.kind === "aborted") {
      const { reason, windows, teardown } = event;
      const message = `stopped the job on ${this.#account} (${[reason, ...windows].join(", ")}); its files are as it left them`;
      this.record({ kind: "cap.stopped", cap, reason, windows, teardown, message });
    } else if (event.kind === "resumed") {
      const message = `${this.#moved ? `moving to ${this.#account}: ` : ""}${event.message}`;
      this.record({ kind: "rate-limit.resumed", cap, start: event.start, moved: this.#moved, message });
    }
  }
}
