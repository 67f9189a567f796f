import type { Command } from "commander";
import { documentFolder } from "../../generated/ts/spend-cap.node.ts";
import { jobEnvironment, removalNotice } from "../../runtime/caps/accounts/billing.ts";
import type { Provider } from "../../runtime/caps/accounts/providers.ts";
import { gate, route } from "../../runtime/caps/router/route.ts";
import { providerOfCommand, requireProvider, unregisteredWarning } from "../../runtime/caps/router/verdict.ts";
import { openSession } from "../../runtime/system/process/session.ts";
import { printJson, warn } from "../../runtime/system/terminal.ts";
import { ExitCode } from "../exit.ts";
import { accountOption, providerOption } from "../options.ts";
import { explainRoute } from "../routed.ts";
import { endBySignal } from "../signals.ts";

export function define(command: Command): void {
  command
    .argument("<command>", "the agent, such as claude or codex")
    .argument("[args...]")
    .addOption(providerOption("whose accounts to route among (default: the command's)"))
    .addOption(accountOption("use this account or none"))
    .passThroughOptions()
    .action(async (program: string, args: string[], options: { provider?: Provider; account?: string }) => {
      const named = providerOfCommand(program);
      const request = { directory: documentFolder(), provider: options.provider ?? named, interactive: true };
      const routed = await (options.account === undefined ? route(request) : gate(options.account, request));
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
      const { code, signal } = await openSession(program, args, { ...env, POLICYGEN_ACCOUNT: answer.account });
      if (signal) endBySignal(signal);
      else process.exitCode = code ?? undefined;
    });
}
