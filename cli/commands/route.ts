import type { Command } from "commander";
import { documentFolder } from "../../generated/ts/spend-cap.node.ts";
import type { Provider } from "../../runtime/caps/accounts/providers.ts";
import { route } from "../../runtime/caps/router/route.ts";
import { printJson } from "../../runtime/system/terminal.ts";
import { ExitCode } from "../exit.ts";
import { nowOption, providerOption } from "../options.ts";
import { explainRoute } from "../routed.ts";

export function define(command: Command): void {
  command
    .addOption(providerOption("whose accounts to try (default: codex, or claude if only it has any)"))
    .addOption(nowOption())
    .option("--json", "also list each account that was tried, with its description")
    .action(async ({ provider, now, json }: { provider?: Provider; now?: number; json?: boolean }) => {
      const routed = await route({ directory: documentFolder(), provider, now });
      explainRoute(routed);
      printJson(json ? { ...routed.answer, accounts: routed.tried } : routed.answer);
      if (!routed.answer.ok) process.exitCode = ExitCode.held;
    });
}
