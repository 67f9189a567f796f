import type { Command } from "commander";
import { readReport } from "../../runtime/budgets/views/read.ts";
import { serveMcp } from "../../runtime/ui/mcp.ts";

export function define(command: Command): void {
  command
    .option("--config <file>", "the harness.toml (default: as for list)")
    .action(async ({ config }: { config?: string }) => {
      // A wrong path is told to whoever sets the server up, and not only to the agent.
      await readReport(config);
      await serveMcp(config, process.env.POLICYGEN_HARNESS);
    });
}
