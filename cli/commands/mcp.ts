import type { Command } from "commander";
import { readReport } from "../../runtime/budgets/views/read.ts";
import { serveMcp } from "../../runtime/ui/mcp.ts";

const WITHOUT_VARIABLES =
  "Codex passes a server no XDG_ variable unless env_vars in its config.toml names it; see docs/monitoring.md";

export function define(command: Command): void {
  command
    .option("--config <file>", "the harness.toml (default: as for list)")
    .action(async ({ config }: { config?: string }) => {
      // A wrong path is told to whoever sets the server up, and not only to the agent.
      await readReport(config).catch((error: Error) => {
        throw new Error(`${error.message}\n${WITHOUT_VARIABLES}`, { cause: error });
      });
      await serveMcp(config, process.env.POLICYGEN_HARNESS);
    });
}
