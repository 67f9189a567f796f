import { setImmediate, setTimeout } from "node:timers/promises";
import { cgroupMembers, removeCgroup } from "./cgroup.ts";
import { MARKER_PREFIX, type ProcessIdentity, type ProcessRow, readTable } from "./table.ts";

/** Enough to find a tree again, from any process. It can be stored as JSON. */
export interface TreeRef {
  readonly id: string;
  readonly leader?: ProcessIdentity | null;
}

/** What a stop did. */
export interface Teardown {
  /** How many processes were signalled. */
  readonly signalled: number;
  /** Whether any outlasted the grace and got SIGKILL. */
  readonly escalated: boolean;
  /** The pids that outlasted even that: another user's, or stuck in the kernel. */
  readonly survivors: readonly number[];
}

export const DEFAULT_GRACE_MS = 5000;
const KILL_WAIT_MS = 3000;
/** How long a leader has to answer another signal before SIGTERM follows. */
const FIRST_SIGNAL_MS = 3000;
const STEP_MS = 25;

/** Each tree has a variable of its own, so that a tree inside another belongs to both. */
export const markerName = (id: string): string => `${MARKER_PREFIX}${id}`;

let pendingTable: Promise<ProcessRow[]> | undefined;

/** Trees that are stopped together share one listing. */
function sharedTable(): Promise<ProcessRow[]> {
  pendingTable ??= setImmediate().then(() => {
    pendingTable = undefined;
    return readTable();
  });
  return pendingTable;
}

/** Sleeps to the next tick of a clock that all stops share. */
const nextStep = (): Promise<void> => setTimeout(STEP_MS - (Math.floor(performance.now()) % STEP_MS));

/** Finds a tree's processes, and remembers them: a child loses its parentage once its parent has been stopped. */
export class Members {
  readonly #known = new Map<number, string>();
  readonly #id: string;
  readonly #leader: ProcessIdentity | null | undefined;
  #group: number | undefined;

  /** `group` is the leader's pid, given only by a caller that has watched the tree up to now: an old one may be anyone's. */
  constructor({ id, leader }: TreeRef, group?: number) {
    this.#id = id;
    this.#leader = leader;
    this.#group = group;
    if (leader) this.#known.set(leader.pid, leader.start);
  }

  isLeader({ pid, start }: ProcessRow): boolean {
    return pid === this.#leader?.pid && start === this.#leader.start;
  }

  among(table: readonly ProcessRow[]): ProcessRow[] {
    const holder = table.find((row) => row.pid === (this.#leader?.pid ?? this.#group));
    if (holder) this.#group = holder.start === this.#leader?.start ? holder.pid : undefined;
    // Nothing older than the leader can be in its tree, so those environments are left unread.
    const earliest = Number(this.#leader?.start.split("-").at(-1) ?? 0);
    const contained = new Set(cgroupMembers(this.#id));
    const marker = `${markerName(this.#id)}=`;
    const others = table.filter((row) => row.pid !== process.pid);
    const found = new Set(
      others.filter(
        (row) =>
          this.#known.get(row.pid) === row.start ||
          contained.has(row.pid) ||
          row.group === this.#group ||
          (row.order >= earliest && row.carries(marker)),
      ),
    );
    // A Set's loop also visits what is added during it, so this reaches every generation.
    for (const member of found) {
      this.#known.set(member.pid, member.start);
      for (const row of others) if (row.parent === member.pid) found.add(row);
    }
    return [...found];
  }
}

export function signalAll(rows: readonly ProcessRow[], signal: NodeJS.Signals): void {
  for (const { pid } of rows) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has gone, or is not ours to signal; the next listing tells which.
    }
  }
}

/** Signals every member, waits while `patient()`, then kills what is left. */
export async function stopMembers(
  id: string,
  members: Members,
  signal: NodeJS.Signals,
  patient: () => boolean,
): Promise<Teardown> {
  const list = async (): Promise<ProcessRow[]> => {
    const rows = members.among(await sharedTable());
    // One listing can miss a process that forks and exits while it is being made.
    return rows.length > 0 ? rows : members.among(await sharedTable());
  };
  let rows = await list();
  const signalled = new Set(rows.map((row) => row.pid));
  // Only once: a second signal, or one to the helpers that it starts, would cut short an agent's clean-up.
  signalAll(rows, signal);
  signalAll(rows, "SIGCONT");
  const wait = async (goOn: () => boolean): Promise<void> => {
    while (rows.length > 0 && patient() && goOn()) rows = await nextStep().then(list);
  };
  if (signal !== "SIGTERM") {
    // Background processes ignore SIGINT, and a script may go on to its next command.
    const until = performance.now() + FIRST_SIGNAL_MS;
    await wait(() => performance.now() < until && rows.some((row) => members.isLeader(row)));
    signalAll(rows, "SIGTERM");
  }
  await wait(() => true);
  const escalated = rows.length > 0;
  const deadline = performance.now() + KILL_WAIT_MS;
  while (rows.length > 0 && performance.now() < deadline) {
    for (const row of rows) signalled.add(row.pid);
    signalAll(rows, "SIGKILL");
    rows = await nextStep().then(list);
  }
  while (!removeCgroup(id) && performance.now() < deadline) await nextStep();
  return { signalled: signalled.size, escalated, survivors: rows.map((row) => row.pid) };
}

/** Ends what is left of a tree that another process started. Harmless when nothing is. */
export function endTree(tree: TreeRef, graceMs: number = DEFAULT_GRACE_MS, group?: number): Promise<Teardown> {
  const deadline = performance.now() + graceMs;
  return stopMembers(tree.id, new Members(tree, group), "SIGTERM", () => performance.now() < deadline);
}
