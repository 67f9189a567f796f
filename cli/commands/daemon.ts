import type { Command } from "commander";
import { startDaemon } from "../../runtime/budgets/daemon/daemon.ts";
import type { LifecycleEvent } from "../../runtime/budgets/daemon/events.ts";
import { printable } from "../../runtime/system/terminal.ts";

function eventText({ at, kind, harness, message }: LifecycleEvent): string {
  return `${at} ${kind} ${harness ? `${harness}: ` : ""}${message.split("\n").map(printable).join("\n")}`;
}

export function define(command: Command): void {
  command
    .option("--config <file>", "the harness.toml (default: the one in $XDG_CONFIG_HOME/policygen)")
    .option("--json", "print each event as a JSON line")
    .action(async (options: { config?: string; json?: boolean }) => {
      // A log that is full or closed must not end the guard.
      for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
      const ended = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
      const starting = startDaemon({
        configPath: options.config,
        onEvent: (event) => process.stdout.write(`${options.json ? JSON.stringify(event) : eventText(event)}\n`),
      });
      process.on("SIGHUP", () => starting.then((daemon) => daemon.reload()).catch(() => {}));
      const daemon = await starting;
      await ended;
      // A second signal ends the grace periods.
      for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => daemon.hurry());
      await daemon.close();
    });
}
