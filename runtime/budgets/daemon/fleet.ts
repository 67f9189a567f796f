import { AccountHolds } from "../admission/accounts.ts";
import { type LiveCost, periodsAt, type Situation } from "../admission/situation.ts";
import type { Config, Harness } from "../config/config.ts";
import type { Facts } from "../ledger/facts.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { HarnessState } from "../ledger/tables.ts";
import type { Writer } from "../ledger/writer.ts";
import { LogStore } from "../logs/store.ts";
import { unknownHarness } from "../words.ts";
import { sweepBodies } from "./bodies.ts";
import { Clearances } from "./clearance.ts";
import { Events, type LifecycleEvent } from "./events.ts";
import type { Admitted } from "./launch.ts";
import { HostLease } from "./lease.ts";
import { Notices } from "./notices.ts";
import type { Run } from "./run.ts";
import type { Moment } from "./spending.ts";

export interface FleetOptions {
  readonly config: Config;
  readonly ledger: Ledger;
  /** The state folder. */
  readonly folder: string;
  /** The wall clock, in whole epoch milliseconds. */
  readonly now: () => number;
  readonly onEvent: (event: LifecycleEvent) => void;
  /** Starts the daemon's shutdown if the state folder is no longer its own. */
  readonly checkHome: () => void;
}

/** What a write changes in the harness's state, and what to do once it is committed. */
export interface Change<T> {
  readonly state?: Partial<HarnessState>;
  readonly after?: () => T;
}

type Task = () => Promise<unknown>;

/** What the parts of the supervisor share, and the rule that they take turns at the ledger. */
export class Fleet {
  config: Config;
  readonly ledger: Ledger;
  readonly folder: string;
  readonly now: () => number;
  readonly events: Events;
  readonly notices: Notices;
  readonly logs: LogStore;
  readonly checkHome: () => void;
  readonly accounts = new AccountHolds({
    onChange: () => this.wake(),
    onEvent: ({ kind, message, ...fields }) => this.events.once(kind, String(message), fields),
  });
  readonly clearances = new Clearances(this.accounts, () => this.wake());
  /** Each harness's process, from its admission until its ending is in the ledger. */
  readonly live = new Map<string, Run>();
  /** What each of this host's runs has cost, by its id. All of them count against a cap, booked or not. */
  readonly costs = new Map<number, LiveCost>();
  /** The runs whose jobs an operator has stopped for good. */
  readonly dropped = new Set<number>();
  /** Each harness's last admission that had no answer. If the ledger turns out to have it, its process is started. */
  readonly unconfirmed = new Map<string, Omit<Admitted, "id">>();
  readonly lease = new HostLease(this);
  /** Asks for a pass over all harnesses. */
  readonly wake: () => void;
  /** Set once the daemon is shutting down. */
  closing = false;
  readonly #owed: Task[] = [];
  #turn: Promise<unknown> = Promise.resolve();

  constructor({ config, ledger, folder, now, onEvent, checkHome }: FleetOptions, wake: () => void) {
    this.config = config;
    this.ledger = ledger;
    this.folder = folder;
    this.now = now;
    this.logs = new LogStore(folder);
    this.notices = new Notices(folder, now, () => this.config);
    this.events = new Events(folder, now, (event) => {
      onEvent(event);
      this.notices.onEvent(event);
    });
    this.checkHome = checkHome;
    this.wake = wake;
  }

  /** Runs `work` after all earlier work, and only once everything owed is written. So with no ledger nothing starts. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(async () => {
      for (let task = this.#owed[0]; task; task = this.#owed[0]) {
        await task();
        this.#owed.shift();
      }
      return work();
    });
    this.#turn = result.catch(() => {});
    return result;
  }

  /** Records what has happened, however long the ledger is away. Resolves after the first attempt. */
  async owe(task: Task): Promise<void> {
    this.#owed.push(task);
    // The pass meets the same failure, and reports it.
    await this.inTurn(async () => {}).catch(() => this.wake());
  }

  moment(): Moment {
    const nowMs = this.now();
    return { nowMs, dayMs: periodsAt(this.config, nowMs).day.startMs };
  }

  enforceAll(): void {
    for (const run of this.live.values()) run.enforce();
  }

  harnessNamed(name: string): Harness {
    const harness = this.config.harnesses.get(name);
    if (!harness) throw unknownHarness(name, this.config.harnesses.keys());
    return harness;
  }

  situationIn(facts: Facts, harness: Harness, nowMs: number): Situation {
    const { state } = facts.harness(harness.name);
    const accounts = this.accounts.statesOf(harness);
    return { config: this.config, harness, facts, state, host: this.ledger.host, nowMs, accounts, live: this.costs };
  }

  async situation(harness: Harness): Promise<Situation> {
    const nowMs = this.now();
    return this.situationIn(await this.ledger.facts([harness.name], periodsAt(this.config, nowMs)), harness, nowMs);
  }

  /** Reads a harness's situation and commits what `plan` makes of it, again if another host got in between. */
  async update<T>(
    harness: Harness,
    plan: (situation: Situation, writer: Writer) => Promise<Change<T> | undefined>,
  ): Promise<T | undefined> {
    for (;;) {
      const situation = await this.situation(harness);
      let change: Change<T> | undefined;
      const committed = await this.ledger.write(async (writer) => {
        change = await plan(situation, writer);
        if (change?.state)
          await writer.saveState(harness.name, harness.quotaGroup, { ...situation.state, ...change.state });
      });
      if (!committed) continue;
      // While closing, the folder may already be another daemon's.
      if (change?.state && !this.closing)
        sweepBodies(this.folder, harness.name, { ...situation.state, ...change.state });
      return change?.after?.();
    }
  }
}
