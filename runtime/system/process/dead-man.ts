/**
 * Pauses the jobs that this process follows whenever it falls silent: stopped by a signal or a debugger, swapped out,
 * or stuck in a write. They go on when it does.
 */
import { spawn } from "node:child_process";
import type { Socket } from "node:net";

/** Reads a list of process groups on each beat, and its own tick twice a second. Two ticks in a row mean silence. */
const SCRIPT = `{ while sleep 0.5 && echo tick; do :; done & cat; kill $!; } | while read -r line; do
  if [ "$line" != tick ]; then
    groups=$line
    [ "$state" != paused ] || [ -z "$groups" ] || kill -s CONT -- $groups
    state=heard
  elif [ "$state" = heard ]; then state=silent
  elif [ "$state" = silent ]; then
    [ -z "$groups" ] || kill -s STOP -- $groups
    state=paused
  fi
done`;

const BEAT_MS = 200;
const groups = new Set<number>();
let beating: NodeJS.Timeout | undefined;
let pipe: Socket | undefined;

function start(): Socket | undefined {
  const env = { PATH: `${process.env.PATH}:/usr/bin:/bin` };
  const child = spawn("/bin/sh", ["-c", SCRIPT, "policygen-dead-man"], {
    cwd: "/",
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const own = (child.stdin as Socket | null)?.on("error", () => {}).unref();
  const forget = (): void => {
    if (pipe === own) pipe = undefined;
  };
  child.on("error", forget).on("exit", forget).unref();
  return own;
}

const tell = (): unknown => pipe?.write(`${[...groups].map((group) => -group).join(" ")}\n`);

function beat(): void {
  if (groups.size > 0) {
    pipe ??= start();
    tell();
    return;
  }
  clearInterval(beating);
  pipe?.end();
  [beating, pipe] = [undefined, undefined];
}

/** Says whether a process group is to be paused while this process is silent. */
export function dependOnUs(group: number, depends: boolean): void {
  if (depends) groups.add(group);
  else groups.delete(group);
  beating ??= setInterval(beat, BEAT_MS).unref();
  if (depends) pipe ??= start();
  tell();
}
