import { basename } from "node:path";
import { formatInstant } from "../../system/instant.ts";
import type { JournalEntry } from "../../system/journal.ts";
import { newTreeId, shellCode } from "../../system/process/index.ts";
import { accountGuard } from "../guard/account-guard.ts";
import { providerOfCommand } from "../router/verdict.ts";
import { Dispatch } from "./dispatch.ts";
import type { DispatchOptions, DispatchResult } from "./dispatch-types.ts";
import { causeOfExit } from "./fault.ts";
import type { Block } from "./seats.ts";
import { type AccountChoice, accountsFor, vetAccounts } from "./task-accounts.ts";
import { TaskJournal } from "./task-journal.ts";
import { TaskNotices } from "./task-notices.ts";
import { TaskRecorder } from "./task-record.ts";

export interface TaskOptions extends AccountChoice, Omit<DispatchOptions, "guard" | "capPoll" | "provider"> {
  /** Gets a line for people whenever the task's situation changes. */
  readonly onMessage?: (line: string) => void;
  /** An enclosing job meters this one's stdout, so the usage in its events is recorded there and not here. */
  readonly meteredOutside?: boolean;
}

/** Why a task ended without its job done, in the form of the shell gate's refusal. */
export interface Refusal {
  readonly ok: false;
  readonly detail: "rate-limited";
  readonly reason: Block["reason"];
  readonly resume_at: string;
  readonly reset_at: string | null;
  readonly windows: readonly string[];
}

export type TaskResult = DispatchResult & { readonly refusal?: Refusal };

const secondOf = (ms: number): string => formatInstant(Math.ceil(ms / 1000) * 1000);

function refusalOf({ reason, untilMs, resetAtMs, windows }: Block): Refusal {
  const reset_at = resetAtMs === null ? null : secondOf(resetAtMs);
  return { ok: false, detail: "rate-limited", reason, resume_at: secondOf(untilMs), reset_at, windows };
}

/** `runDispatch` on real accounts: billed to them, held by their caps, journaled, and shown by `policygen status`. */
export async function runTask({
  account,
  provider,
  directory,
  onMessage,
  meteredOutside = false,
  ...options
}: TaskOptions): Promise<TaskResult> {
  const { command, args = [], cancel, cwd = process.cwd(), env = process.env } = options;
  const choice = { account, provider, directory };
  const slugs = await accountsFor(choice, command);
  const id = newTreeId();
  const task = { id, account: slugs[0] as string, command: basename(command), cwd };
  const [journal, record, notices] = [
    new TaskJournal(task, onMessage),
    new TaskRecorder(task),
    new TaskNotices(task, directory),
  ];
  const whose = provider ?? providerOfCommand(command);
  const onEvent = (entry: JournalEntry): void => {
    journal.record(entry);
    notices.notifier.onGuardEvent(entry);
  };
  const settings = { directory, pollMs: options.capPollMs, provider: whose, onEvent };
  const guards = new Map(slugs.map((slug) => [slug, accountGuard(slug, settings)]));
  for (const warning of vetAccounts(guards, choice, { program: command, args }, { cwd, env })) onMessage?.(warning);

  for (const [slug, guard] of guards) notices.watch(slug, guard);
  const close = (): void => {
    notices.close();
    for (const guard of guards.values()) guard.close();
  };
  const fail = (cause: string): void => {
    record.end("failed", cause);
    notices.onFailure(cause);
  };
  let refusal: Refusal | undefined;
  const leaveUsageToOuterJob = (chunk: Buffer): void => {
    if (chunk.includes('{"')) record.dropUsage();
    options.onStdout?.(chunk);
  };
  cancel?.addEventListener("abort", close);
  try {
    const result = await new Dispatch(
      {
        ...options,
        provider: [...guards.values()][0]?.account?.provider ?? whose,
        ...(meteredOutside && { onStdout: leaveUsageToOuterJob }),
        onSpawn: (tree) => {
          journal.record({ kind: "task.started" });
          options.onSpawn?.(tree);
        },
        onParkEvent: (event) => {
          journal.onParkEvent(event);
          if (event.kind === "parked") {
            const until = event.cap ? event.limitResetAt : event.resetAt;
            record.hold((!event.cap && journal.cause) || event.reason, until === null ? null : Date.parse(until));
            notices.look();
          }
          options.onParkEvent?.(event);
        },
      },
      [...guards.values()],
      {
        job: id,
        onStart: (attempt) => {
          journal.onStart(attempt);
          const slug = slugs.find((one) => guards.get(one) === attempt.guard) as string;
          record.start(slug);
          notices.onStart(slug, attempt.moved);
        },
        onUsage: (totals) => {
          record.use(totals);
          notices.onUsage(totals);
        },
        onEnd: (end, sequel) => {
          journal.onEnd(end, sequel);
          if (end.totals) record.use(end.totals);
          notices.onEnd(end, sequel);
        },
        onLeave: (block) => {
          refusal = refusalOf(block);
          notices.look();
          onMessage?.(`policygen: ${block.message}; not waiting any longer`);
        },
      },
    ).run();
    const outcome = result.cancelled ? "cancelled" : result.code === 0 ? "done" : "failed";
    journal.record({ kind: `task.${outcome}`, code: shellCode(result), cause: refusal?.reason ?? journal.cause });
    const cause = refusal?.reason ?? journal.cause ?? causeOfExit(result);
    if (outcome === "done") record.end("finished", null);
    else if (outcome === "cancelled") record.end("stopped", "cancelled");
    else if (refusal && options.wait === false) record.end("stopped", cause);
    else fail(cause);
    return { ...result, ...(refusal && { refusal }) };
  } catch (error) {
    journal.record({ kind: "task.failed" });
    fail("cannot_start");
    throw error;
  } finally {
    cancel?.removeEventListener("abort", close);
    close();
  }
}
