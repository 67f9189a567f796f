import { type Command, InvalidArgumentError } from "commander";
import { askPatiently } from "../runtime/budgets/control/client.ts";
import { DAY_MS, parseDurationMs } from "../runtime/system/duration.ts";
import { print, printJson, warn } from "../runtime/system/terminal.ts";
import { ExitCode } from "./exit.ts";

export interface HarnessOptions {
  readonly config?: string;
  readonly json?: boolean;
}

const LONGEST_LEASE_MS = 8 * DAY_MS;

function parseLease(text: string): number {
  const ms = parseDurationMs(text);
  if (!ms || ms > LONGEST_LEASE_MS) throw new InvalidArgumentError("Give a duration such as 30m or 2h, up to 8d.");
  return Math.ceil(ms);
}

export function withHarnessOptions(command: Command): Command {
  return command
    .option(
      "--config <file>",
      "the harness.toml (default: the running daemon's, or the one in $XDG_CONFIG_HOME/policygen)",
    )
    .option("--json", "print JSON");
}

/** `start`, `trigger` and `stop`: one request to the daemon. */
export function defineRequest(command: Command, operation: "start" | "trigger" | "stop"): void {
  withHarnessOptions(command.argument("<harness>"));
  if (operation !== "stop") {
    command
      .option("--over-budget", "admit one run, or lease a resident, although a budget is spent")
      .option("--for <duration>", "the length of a lease, which also lifts operating hours (default: 1h)", parseLease);
  }
  command.action(async (harness: string, options: HarnessOptions & { overBudget?: boolean; for?: number }) => {
    const fromAgent = Boolean(process.env.POLICYGEN_RUN);
    const request = { harness, overBudget: options.overBudget, forMs: options.for, fromAgent };
    const answer = await askPatiently(options.config, operation, request);
    const refused = answer.result === "refused";
    if (options.json) printJson(answer);
    else if (refused) warn(`policygen: ${harness} is not started: ${answer.message}`);
    else print(`${harness}: ${answer.message}`);
    if (refused) process.exitCode = ExitCode.held;
  });
}
