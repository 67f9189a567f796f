/** Whether the command for notices can work. It is not run, as that would send one. */
import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { commandEnvironment, lastFailure, readCommand, settingsPath } from "../../caps/notify/command.ts";
import type { Section } from "./finding.ts";

/** A first word that is a plain name or path, which the shell can look up without running anything. */
const PROGRAM = /^\s*((?:~\/|\$HOME\/)?[\w./+-]+|'[^']*')(?=[\s;|&<>]|$)/;
const IS_RUNNABLE = 'p=$(command -v "$1") && case $p in */*) [ -f "$p" ] && [ -x "$p" ];; esac';

function problemWith(command: string): string | undefined {
  const passes = (...args: string[]): boolean =>
    spawnSync("/bin/sh", args, { cwd: homedir(), env: commandEnvironment(), stdio: "ignore" }).status === 0;
  if (!passes("-n", "-c", command)) return "the shell cannot read the command";
  const [, program] = PROGRAM.exec(command) ?? [];
  if (program && !passes("-c", `set -- ${program}; ${IS_RUNNABLE}`)) return `${program} is not found, or cannot be run`;
  const failure = lastFailure();
  return failure && `the last time, the command ${failure}`;
}

/** Undefined if no command is set. */
export function noticeSection(): Section | undefined {
  let problem: string | undefined;
  try {
    const command = readCommand();
    if (command === undefined) return undefined;
    problem = problemWith(command);
  } catch (error) {
    problem = (error as Error).message;
  }
  const remedy = "mend it, or set another with policygen notify set; then run policygen notify test";
  const findings = problem ? [{ subject: settingsPath(), kind: "notify", problem, remedy }] : [];
  return { title: "Notices", summary: "1 command", findings };
}
