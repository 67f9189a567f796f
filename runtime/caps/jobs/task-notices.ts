/** What the operator is told of a task. */
import type { Totals } from "../../agents/meter/meter.ts";
import type { AccountGuard } from "../guard/account-guard.ts";
import { ANSWERED_MS, Notifier, type Subject } from "../notify/notifier.ts";
import { causeOf } from "./fault.ts";
import type { Sequel } from "./progress.ts";
import type { AttemptEnd } from "./runner.ts";

export class TaskNotices {
  readonly notifier = new Notifier();
  readonly #directory: string | undefined;
  readonly #accounts: string[] = [];
  readonly #unsubscribers: (() => void)[] = [];
  /** The accounts whose provider has parked it. */
  readonly #parkedOn = new Set<string>();
  #subject: Subject & { readonly account: string };
  #unanswered: NodeJS.Timeout | undefined;

  constructor(task: { id: string; account: string; command: string }, directory: string | undefined) {
    this.#subject = { job: task.id, account: task.account, command: task.command };
    this.#directory = directory;
  }

  watch(account: string, guard: AccountGuard): void {
    this.#accounts.push(account);
    this.#unsubscribers.push(guard.onChange(() => this.notifier.lookAt(account, this.#directory)));
  }

  /** Looks at each of its accounts, since one may have held it or sent it to another. */
  look(): void {
    for (const account of this.#accounts) this.notifier.lookAt(account, this.#directory);
  }

  onStart(account: string, moved: boolean): void {
    this.#subject = { ...this.#subject, account };
    this.notifier.started(this.#subject, moved);
    this.look();
    this.#unanswered = setTimeout(() => this.#onAnswer(), ANSWERED_MS).unref();
  }

  onUsage({ tokens }: Totals): void {
    if (this.#unanswered && tokens.output > 0) this.#onAnswer();
  }

  onEnd({ fault }: AttemptEnd, { outcome, parks }: Sequel): void {
    if (outcome === "success") this.#onAnswer();
    this.#stopWaiting();
    this.look();
    if (!parks || fault?.kind === "gate") return;
    this.#parkedOn.add(this.#subject.account);
    this.notifier.parked(this.#subject, fault ? causeOf(fault) : "quota", fault?.resetAtMs ?? null);
  }

  onFailure(cause: string): void {
    this.notifier.failed(this.#subject, cause);
  }

  close(): void {
    this.#stopWaiting();
    for (const unsubscribe of this.#unsubscribers.splice(0)) unsubscribe();
  }

  #onAnswer(): void {
    this.#stopWaiting();
    this.notifier.answered(this.#subject, this.#parkedOn.delete(this.#subject.account));
  }

  #stopWaiting(): void {
    clearTimeout(this.#unanswered);
    this.#unanswered = undefined;
  }
}
