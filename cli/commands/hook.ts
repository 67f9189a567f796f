import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { accountPromptHold, currentTime, documentFolder } from "../../generated/ts/spend-cap.node.ts";
import { JOB_VARIABLE } from "../../runtime/caps/hook/marks.ts";
// Not loaded late: the code cache keeps one set of files a command, and two sets would keep replacing each other.
import { refusalOf } from "../../runtime/caps/hook/refusal.ts";
import { recordTranscript } from "../../runtime/caps/hook/transcript.ts";
import { parseJsonObject } from "../../runtime/system/lines.ts";
import { printJson, warn } from "../../runtime/system/terminal.ts";
import { whenText } from "../../runtime/ui/status/words.ts";
import { ExitCode } from "../exit.ts";
import { accountOption } from "../options.ts";

/** Takes the session's latest reading, and says whether a prompt is waiting for an answer. */
async function record(directory: string, account: string): Promise<boolean> {
  let event: unknown;
  try {
    const input = parseJsonObject(readFileSync(0));
    event = input?.hook_event_name;
    // A job may have brought its conversation from another account, whose shares stand last in it until a turn ends.
    const isOwn = event === "Stop" || !process.env[JOB_VARIABLE];
    if (isOwn && typeof input?.transcript_path === "string") {
      await recordTranscript(directory, account, input.transcript_path);
    }
  } catch (error) {
    // A new session has no transcript yet, and no fault here may lift the cap.
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") warn(`policygen: ${(error as Error).message}`);
  }
  return event !== "Stop";
}

async function answer({ account, record: records }: { account: string; record?: boolean }): Promise<void> {
  const directory = documentFolder();
  if (records && !(await record(directory, account))) return;
  const hold = accountPromptHold(account, directory);
  if (hold === null) return;
  const reason = refusalOf(directory, account, hold, whenText(hold.ends_at ?? 0, currentTime()));
  if (reason !== undefined) printJson({ decision: "block", reason });
}

export function define(command: Command): void {
  command
    .addOption(accountOption("the account that the agent bills").makeOptionMandatory())
    .option("--record", "first take a reading from the transcript that the input names")
    .action((options: { account: string; record?: boolean }) =>
      answer(options).catch((error: Error) => {
        // To an agent, exit 2 would be a refusal.
        throw Object.assign(error, { exitCode: ExitCode.found });
      }),
    );
}
