import { basename } from "node:path";
import { documentFolder } from "../../../generated/ts/spend-cap.node.ts";
import { requireMeasurable } from "../../agents/claude/measurable.ts";
import type { JournalEntry } from "../../system/journal.ts";
import { newTreeId, shellCode } from "../../system/process/index.ts";
import { readRegistry } from "../accounts/registry.ts";
import { accountGuard } from "../guard/account-guard.ts";
import { probes, providerOfCommand, requireKnown, requireProvider, unregisteredWarning } from "../router/verdict.ts";
import { type DispatchOptions, type DispatchResult, type ParkEvent, runDispatch } from "./dispatch.ts";
import type { Park } from "./ending.ts";
import { taskJournal } from "./tasks.ts";

export interface TaskOptions extends Omit<DispatchOptions, "guard" | "capPoll" | "provider"> {
  readonly account: string;
  /** The spend-cap folder; by default `$SPEND_CAP_DIR`. */
  readonly directory?: string;
  /** Gets a line for people whenever the task's situation changes. */
  readonly onMessage?: (line: string) => void;
}

const toSecond = (instant: string): string => instant.replace(/\.\d+Z$/, "Z");

/** What a parked task waits for. */
function awaited(reason: Park["reason"], time: string | null): string {
  switch (reason) {
    case "spend-cap":
      return `the cap is lifted or the window resets${time ? ` at ${time}` : ""}`;
    case "unreadable-rules":
      return "it is fixed";
    case "rate-limit":
      return `${time}`;
    default:
      return `a reading comes${time ? `, or the next probe at ${time}` : ""}`;
  }
}

function journalEntry(event: ParkEvent): JournalEntry | undefined {
  const { cap, parkCount: parks, capParkCount: cap_parks } = event;
  switch (event.kind) {
    case "parked": {
      const { reason, windows, resetAt } = event;
      const until = cap ? event.limitResetAt : resetAt;
      const reset_at = until && toSecond(until);
      const message = `${event.message}; waiting until ${awaited(reason, reset_at)}`;
      return {
        kind: cap ? "rate-limit.cap-parked" : "rate-limit.parked",
        cap,
        reason,
        windows,
        reset_at,
        resume_at: resetAt,
        parks,
        cap_parks,
        message,
      };
    }
    case "aborted":
      return {
        kind: "cap.stopped",
        cap,
        reason: event.reason,
        windows: event.windows,
        teardown: event.teardown,
        message: "stopped the job; its files are as it left them",
      };
    case "resumed":
      return { kind: "rate-limit.resumed", cap, message: "resuming" };
    default:
      return undefined;
  }
}

/** `runDispatch` on a real account: billed to it, held by its caps, journaled, and shown by `policygen status`. */
export async function runTask({
  account: slug,
  directory,
  onMessage,
  ...options
}: TaskOptions): Promise<DispatchResult> {
  const { command, args = [], cancel } = options;
  const journal = taskJournal({
    id: newTreeId(),
    account: slug,
    command: basename(command),
    cwd: options.cwd ?? process.cwd(),
  });
  /** The last line of each kind since the job last started, so that a night of polls says nothing twice. */
  const said = new Map<string, unknown>();
  const record = (entry: JournalEntry): void => {
    journal(entry);
    const { kind, message } = entry;
    if (typeof message === "string" && said.get(kind) !== message) {
      onMessage?.(kind === "cap.degraded" ? message : `policygen: ${message}`);
    }
    if (kind === "rate-limit.resumed") said.clear();
    else said.set(kind, message);
  };

  const named = providerOfCommand(command);
  const guard = accountGuard(slug, { directory, pollMs: options.capPollMs, provider: named, onEvent: record });
  const close = (): void => guard.close();
  requireProvider(guard.account, named);
  const { capping } = guard.verdict();
  if (capping && probes(guard.account)) requireMeasurable(command, args);
  const registry = readRegistry(documentFolder(directory));
  requireKnown(registry, slug, capping);
  if (!guard.account && (named || registry)) onMessage?.(unregisteredWarning(slug, capping));
  cancel?.addEventListener("abort", close);
  try {
    const result = await runDispatch({
      ...options,
      guard,
      provider: guard.account?.provider ?? named,
      onSpawn: (tree) => {
        record({ kind: "task.started" });
        options.onSpawn?.(tree);
      },
      onParkEvent: (event) => {
        const entry = journalEntry(event);
        if (entry) record(entry);
        options.onParkEvent?.(event);
      },
    });
    const outcome = result.cancelled ? "cancelled" : result.code === 0 ? "done" : "failed";
    record({ kind: `task.${outcome}`, code: shellCode(result) });
    return result;
  } catch (error) {
    record({ kind: "task.failed" });
    throw error;
  } finally {
    cancel?.removeEventListener("abort", close);
    close();
  }
}
