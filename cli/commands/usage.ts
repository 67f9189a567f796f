import type { Command } from "commander";
import { documentFolder } from "../../generated/ts/spend-cap.node.ts";
import { recordInput } from "../../runtime/caps/readings/intake.ts";
import { statusLine } from "../../runtime/caps/readings/status-line.ts";
import { print, printJson, warn } from "../../runtime/system/terminal.ts";
import { ExitCode } from "../exit.ts";
import { accountOption } from "../options.ts";

async function record({ account, wrap }: { account: string; wrap?: string }): Promise<void> {
  const directory = documentFolder();
  const { head, failure } = await recordInput(directory, account, 0);
  if (wrap === undefined) {
    if (failure) throw failure;
    return print(statusLine(directory, account, head));
  }
  // Claude Code shows nothing after a failing exit, so a fault of ours must not cost the user's own line.
  if (failure) warn(`policygen: ${failure.message}`);
  const { spawnSync } = await import("node:child_process");
  const { status } = spawnSync("/bin/sh", ["-c", wrap], { input: head, stdio: ["pipe", "inherit", "inherit"] });
  process.exitCode = status ?? ExitCode.found;
}

async function refresh(named: string | undefined, options: { account?: string; json?: boolean }): Promise<void> {
  const { refreshAccounts } = await import("../../runtime/caps/readings/refresh.ts");
  const directory = documentFolder();
  const outcomes = await refreshAccounts(directory, options.account ?? named);
  if (options.json) printJson(outcomes);
  for (const { account, outcome, message } of outcomes) {
    if (message !== null) warn(`policygen: ${message}`);
    else if (!options.json) print(statusLine(directory, account));
    if (outcome === "failed") process.exitCode = ExitCode.found;
  }
}

export function define(command: Command): void {
  command
    .command("record")
    .description("store the reading in an agent's JSON on stdin, and print a status line")
    .addOption(accountOption("the account that the agent bills").makeOptionMandatory())
    .option("--wrap <command>", "print this shell command's status line instead; it gets the same input")
    .action(record);
  command
    .command("refresh")
    .description("take new readings from Codex's app server or each account's refresh command")
    .argument("[account]", "default: every account")
    .option("--account <account>", "the same as the argument")
    .option("--json", "print each account's outcome as JSON")
    .action(refresh);
}
