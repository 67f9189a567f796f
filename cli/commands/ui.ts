import { fileURLToPath } from "node:url";
import { type Command, InvalidArgumentError } from "commander";
import { documentFolder } from "../../generated/ts/spend-cap.node.ts";
import { print, warn } from "../../runtime/system/terminal.ts";
import { servePage } from "../../runtime/ui/page/server.ts";

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("A port is 0 to 65535.");
  return Number(text);
}

export function define(command: Command): void {
  command
    .option("--port <port>", "the port on 127.0.0.1; 0 takes any free one", parsePort, 0)
    .option("--config <file>", "the harness.toml of the budgets and the report (default: the daemon's)")
    .action(async (options: { port: number; config?: string }) => {
      // Relative to the bundle, dist/cli.
      const assets = fileURLToPath(new URL("../page", import.meta.url));
      print(await servePage({ ...options, directory: documentFolder(), assets }));
      warn("Open that address, and keep it to yourself: it can change caps and read logs. Ctrl-C stops the page.");
    });
}
