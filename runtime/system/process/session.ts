import { spawn } from "node:child_process";
import { isatty } from "node:tty";
import { startFailure, type TreeExit } from "./tree.ts";

/** A terminal sends these to the session itself; sending them again would turn one Ctrl-C into two. */
const FROM_KEYBOARD: readonly NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];
const PASSED_ON: readonly NodeJS.Signals[] = [...FROM_KEYBOARD, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"];

/** Runs a command on this terminal, in this process group, and unwatched: no cap stops a session that is open. */
export function openSession(
  command: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
): Promise<Pick<TreeExit, "code" | "signal">> {
  const onTerminal = [0, 1, 2].some(isatty);
  const pass = (signal: NodeJS.Signals): void => {
    if (!(onTerminal && FROM_KEYBOARD.includes(signal))) child.kill(signal);
  };
  for (const signal of PASSED_ON) process.on(signal, pass);
  const child = spawn(command, args, { env, stdio: "inherit" });
  return new Promise<Pick<TreeExit, "code" | "signal">>((resolve, reject) => {
    child.on("error", (cause) => reject(startFailure(command, cause)));
    child.on("exit", (code, signal) => resolve({ code, signal }));
  }).finally(() => {
    for (const signal of PASSED_ON) process.off(signal, pass);
  });
}
