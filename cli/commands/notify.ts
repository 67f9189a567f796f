import { once } from "node:events";
import { rmSync } from "node:fs";
import type { Command } from "commander";
import { deliver, forgetOutcome, lastFailure, readCommand, settingsPath } from "../../runtime/caps/notify/command.ts";
import { shellQuote } from "../../runtime/system/shell.ts";
import { updateText } from "../../runtime/system/store/file.ts";
import { print, printable, warn } from "../../runtime/system/terminal.ts";
import { ExitCode } from "../exit.ts";

const NONE = "no command is set; set one with policygen notify set COMMAND";

async function set(words: string[]): Promise<void> {
  const command = words.length === 1 ? (words[0] as string) : words.map(shellQuote).join(" ");
  if (command.trim() === "") throw new Error("the command is empty; policygen notify clear turns notices off");
  await updateText(settingsPath(), () => `${JSON.stringify({ command }, null, 2)}\n`);
  forgetOutcome();
  print(`Saved in ${printable(settingsPath())}. Try it with policygen notify test.`);
}

async function test(): Promise<void> {
  const command = readCommand();
  if (command === undefined) throw new Error(NONE);
  forgetOutcome();
  await once(deliver(command, { event: "test", cause: "test" }, "inherit"), "exit");
  const failure = lastFailure();
  if (failure === undefined) return print("The command took the test event, and exited with 0.");
  warn(`policygen: the command ${failure}`);
  process.exitCode = ExitCode.found;
}

export function define(command: Command): void {
  command.enablePositionalOptions();
  command
    .command("set")
    .description("Set the command that gets each event as JSON on stdin")
    .argument("<command...>", "one line for the shell, or a program and its arguments")
    .passThroughOptions()
    .action(set);
  command.command("test").description("Send the command a test event, and wait for it").action(test);
  command
    .command("show", { isDefault: true })
    .description("Print the command")
    .action(() => {
      const found = readCommand();
      if (found === undefined) warn(NONE);
      else print(found.split("\n").map(printable).join("\n"));
    });
  command
    .command("clear")
    .description("Send no more notices")
    .action(() => rmSync(settingsPath(), { force: true }));
}
