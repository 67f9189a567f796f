/** A job across its attempts: how each starts, and what follows it. `run` and the daemon share this. */
import * as policy from "../../../generated/ts/run-budget.ts";
import type { Agent, Command, Place } from "../../agents/agent.ts";
import { JOB_VARIABLE } from "../hook/marks.ts";
import type { AttemptEnd } from "./runner.ts";

/** What a job carries from one attempt to the next. It is stored as JSON. */
export interface Progress {
  readonly job: string;
  readonly attempts: number;
  readonly conversation: string | null;
  /** Whether the provider has answered in it. Until then the agent may not have stored the prompt. */
  readonly answered: boolean;
  /** The login folder that holds the conversation; null for the agent's default. */
  readonly folder: string | null;
  /** Whether the conversation was begun under another login. */
  readonly moved: boolean;
  /** Paid attempts that began again because the agent could not resume. */
  readonly freshStarts: number;
  /** Attempts that followed a transport error. */
  readonly retries: number;
}

/** What a job runs. */
export interface Work {
  readonly command: Command;
  /** Set where `command` is this agent's own command line, alone or behind a wrapper's words. */
  readonly agent: Agent | null;
  /** False if the user asked for a start from the beginning each time. */
  readonly resume: boolean;
}

export interface Start extends Place {
  readonly kind: Exclude<ReturnType<typeof policy.startKind>, "give-up">;
  readonly command: Command;
  /** For people: "resuming" only if it does, and else "starting" or "restarting". */
  readonly message: string;
}

export interface Sequel extends Omit<policy.ExitDispositionResult, "next"> {
  /** `give-up` ends a job whose agent has been paid for the same work too often. */
  readonly next: policy.ExitDispositionResult["next"] | "give-up";
  readonly progress: Progress;
}

export const GIVE_UP_TEXT = `the agent cannot resume, and has been paid for ${policy.mostFreshStarts} fresh starts; giving up`;

export const newProgress = (job: string): Progress => ({
  job,
  attempts: 0,
  conversation: null,
  answered: false,
  folder: null,
  moved: false,
  freshStarts: 0,
  retries: 0,
});

export const resumes = ({ agent, resume }: Work): boolean => resume && agent?.conversations !== undefined;

const folderIn = ({ agent }: Work, { env }: Place): string | null => env[agent?.login?.folderVariable ?? ""] ?? null;

const hasMoved = (work: Work, { moved, folder }: Progress, place: Place): boolean =>
  moved || folder !== folderIn(work, place);

function resumeCommand(work: Work, progress: Progress, place: Place): Command | undefined {
  const { conversation } = progress;
  return resumes(work) && conversation !== null
    ? work.agent?.conversations?.resume(work.command, conversation, place, hasMoved(work, progress, place))
    : undefined;
}

function kindOf(work: Work, progress: Progress, canResume: boolean): ReturnType<typeof policy.startKind> {
  const { attempts, answered, freshStarts: fresh_starts } = progress;
  return policy.startKind({ attempts, resumes: resumes(work), can_resume: canResume, answered, fresh_starts });
}

/** Brings the conversation to the login that the job now has. False if it cannot be brought. */
function bringAlong(work: Work, { conversation, folder }: Progress, place: Place): boolean {
  const { login, conversations } = work.agent ?? {};
  if (!resumes(work) || !login || conversation === null || folder === folderIn(work, place)) return true;
  try {
    conversations?.copy(
      conversation,
      { ...place, env: { ...place.env, [login.folderVariable]: folder ?? undefined } },
      place,
    );
    return true;
  } catch {
    return false;
  }
}

/** The next attempt's command and environment. If the job has moved to another login, its conversation is copied there. */
export function nextStart(work: Work, progress: Progress, place: Place): Start {
  const { job, attempts, conversation, answered } = progress;
  const resumed = !answered || bringAlong(work, progress, place) ? resumeCommand(work, progress, place) : undefined;
  const found = kindOf(work, progress, resumed !== undefined);
  const kind = found === "give-up" ? "afresh" : found;
  const again = (): Command => work.agent?.conversations?.restart(work.command) ?? work.command;
  const messages = {
    start: "starting",
    resume: `resuming conversation ${conversation}`,
    restart: "restarting from the beginning",
    afresh: "the agent cannot continue its conversation; restarting from the beginning",
  };
  const env = {
    ...place.env,
    [JOB_VARIABLE]: job,
    POLICYGEN_ATTEMPT: String(attempts + 1),
    POLICYGEN_CONVERSATION: (answered && conversation) || undefined,
  };
  const command = kind === "start" ? work.command : (kind === "resume" && resumed) || again();
  return { kind, command, cwd: place.cwd, env, message: messages[kind] };
}

/** The job's progress if this attempt were to end now. */
export function progressDuring(
  work: Work,
  before: Progress,
  start: Omit<Start, "command" | "message">,
  seen: Pick<AttemptEnd, "conversation" | "answered"> = { conversation: null, answered: false },
): Progress {
  const kept = start.kind === "afresh" ? null : before.conversation;
  const conversation = seen.conversation ?? kept;
  const answered =
    seen.answered || (before.answered && (start.kind === "resume" || conversation === before.conversation));
  const [folder, moved] = [folderIn(work, start), start.kind === "resume" && hasMoved(work, before, start)];
  return { ...before, attempts: before.attempts + 1, conversation, answered, folder, moved };
}

/** What an attempt's end means for its job. */
export function sequelOf(
  work: Work,
  during: Progress,
  start: Omit<Start, "command" | "message">,
  { stop, fault, code, totals }: Pick<AttemptEnd, "stop" | "fault" | "code" | "totals">,
): Sequel {
  const canResume = (progress: Progress): boolean => resumeCommand(work, progress, start) !== undefined;
  const disposition = policy.exitDisposition({
    it: {
      stopped_for: stop?.cause ?? null,
      failure: fault?.kind ?? null,
      own: fault?.own ?? false,
      exit_zero: code === 0,
      resumed: start.kind === "resume",
      resumable: canResume(during),
      retries: during.retries,
    },
  });
  const { next } = disposition;
  const paid = stop?.cause === "account" || Boolean(totals && (totals.models.size > 0 || totals.costUsd.gt(0)));
  const progress = {
    ...during,
    conversation: next === "afresh" ? null : during.conversation,
    freshStarts: during.freshStarts + Number(start.kind === "afresh" && paid),
    retries: during.retries + Number(next === "retry"),
  };
  const givesUp = goesOn(next) && kindOf(work, progress, canResume(progress)) === "give-up";
  return { ...disposition, next: givesUp ? "give-up" : next, progress };
}

/** Whether the job gets another attempt. */
export const goesOn = (next: Sequel["next"]): boolean => next === "continue" || next === "retry" || next === "afresh";
