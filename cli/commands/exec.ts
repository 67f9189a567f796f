import type { Command } from "commander";
import { documentFolder } from "../../generated/ts/spend-cap.node.ts";
import { jobEnvironment, removalNotice } from "../../runtime/caps/accounts/billing.ts";
import type { Provider } from "../../runtime/caps/accounts/providers.ts";
import { JOB_VARIABLE, OVER_CAP_VARIABLE } from "../../runtime/caps/hook/marks.ts";
import { gate, route } from "../../runtime/caps/router/route.ts";
import { providerOfCommand, requireProvider, unregisteredWarning } from "../../runtime/caps/router/verdict.ts";
import { openSession } from "../../runtime/system/process/session.ts";
import { printJson, warn } from "../../runtime/system/terminal.ts";
import { ExitCode } from "../exit.ts";
import { accountOption, providerOption } from "../options.ts";
import { explainRoute } from "../routed.ts";
import { endBySignal } from "../signals.ts";

interface Options {
  readonly provider?: Provider;
  readonly account?: string;
  readonly overCap?: boolean;
}

async function exec(program: string, args: string[], { provider, account: slug, overCap }: Options): Promise<void> {
  if (overCap && process.env[JOB_VARIABLE]) {
    throw new Error("--over-cap is for a person, and this is inside a supervised job; run it from your own terminal");
  }
  const named = providerOfCommand(program);
  const request = { directory: documentFolder(), provider: provider ?? named, interactive: true, overCap };
  const routed = await (slug === undefined ? route(request) : gate(slug, request));
  const { answer, account } = routed;
  requireProvider(account, named);
  explainRoute(routed);
  if (!answer.ok) {
    printJson(answer);
    process.exitCode = ExitCode.held;
    return;
  }
  if (!account && named) warn(unregisteredWarning(answer.account));
  const { env, removed } = account ? jobEnvironment(account, process.env) : { env: process.env, removed: [] };
  if (account && removed.length > 0) warn(`policygen: ${removalNotice(account, removed)}`);
  if (overCap) {
    const { appendJournal } = await import("../../runtime/system/journal.ts");
    appendJournal({ kind: "cap.overridden", account: answer.account });
    warn(`policygen: this session may spend the reserve of ${answer.account}`);
  }
  const marks = { POLICYGEN_ACCOUNT: answer.account, [OVER_CAP_VARIABLE]: overCap ? answer.account : undefined };
  const { code, signal } = await openSession(program, args, { ...env, ...marks });
  if (signal) endBySignal(signal);
  else process.exitCode = code ?? undefined;
}

export function define(command: Command): void {
  command
    .argument("<command>", "the agent, such as claude or codex")
    .argument("[args...]")
    .addOption(providerOption("whose accounts to route among (default: the command's)"))
    .addOption(accountOption("use this account or none"))
    .option("--over-cap", "let this session spend the reserve: no cap refuses it, and its hooks let prompts through")
    .passThroughOptions()
    .action(exec);
}
