import type { Command } from "commander";
import { startDaemon } from "../../runtime/budgets/daemon/daemon.ts";
import type { LifecycleEvent } from "../../runtime/budgets/daemon/events.ts";
import { pauseTreesWithTerminal } from "../../runtime/system/process/piped.ts";
import { standardStream } from "../../runtime/system/streams.ts";
import { printable } from "../../runtime/system/terminal.ts";

function eventText({ at, kind, harness, message }: LifecycleEvent): string {
  return `${at} ${kind} ${harness ? `${harness}: ` : ""}${message.split("\n").map(printable).join("\n")}`;
}

export function define(command: Command): void {
  command
    .option("--config <file>", "the harness.toml (default: the one in $XDG_CONFIG_HOME/policygen)")
    .option("--json", "print each event as a JSON line")
    .action(async (options: { config?: string; json?: boolean }) => {
      const stdout = standardStream(1);
      standardStream(2);
      pauseTreesWithTerminal();
      const ended = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
      const starting = startDaemon({
        configPath: options.config,
        onEvent: (event) => stdout.write(`${options.json ? JSON.stringify(event) : eventText(event)}\n`),
      });
      process.on("SIGHUP", () => starting.then((daemon) => daemon.reload()).catch(() => {}));
      const daemon = await starting;
      const cause = await Promise.race([ended, daemon.evicted]);
      // A second signal ends the grace periods.
      for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => daemon.hurry());
      if (!(cause instanceof Error)) return daemon.close();
      await daemon.close().catch(() => {});
      throw cause;
    });
}
