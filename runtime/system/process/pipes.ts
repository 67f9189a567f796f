/**
 * Real pipes, as a shell would give. Node's own are sockets: a script's `> /dev/stderr` fails on one, and some agents
 * take no input from one.
 */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

export interface Pipe {
  readonly read: number;
  readonly write: number;
}

export interface Pipes {
  readonly stdin: Pipe;
  readonly stdout: Pipe;
  readonly stderr: Pipe;
  /** Closes them unused. */
  discard(): void;
}

function openAll(pathOf: (index: number) => string): Pipes {
  const open = (index: number): Pipe => ({
    read: openSync(pathOf(index), constants.O_RDONLY | constants.O_NONBLOCK),
    write: openSync(pathOf(index), constants.O_WRONLY),
  });
  const [stdin, stdout, stderr] = [open(0), open(1), open(2)];
  const discard = (): void => {
    for (const end of [stdin, stdout, stderr].flatMap(Object.values)) closeSync(end);
  };
  return { stdin, stdout, stderr, discard };
}

/** Holds three pipes as descriptors 4 to 6 of a process that prints its pid, until its input ends. */
const HOLDER = `exec 3<&0; : | { : | { : | /bin/sh -c 'echo $$; read -r _ <&3' 6<&0; } 5<&0; } 4<&0`;

/** Pipes with no name need no disk, and opening `/dev/stdin` on one never waits for a writer that has gone. */
async function borrowPipes(): Promise<Pipes> {
  const holder = spawn("/bin/sh", ["-c", HOLDER], {
    cwd: "/",
    env: {},
    detached: true,
    stdio: ["pipe", "pipe", "ignore"],
  });
  try {
    const [pid] = await Promise.race([once(holder.stdout, "data"), once(holder, "close")]);
    return openAll((index) => `/proc/${Number(String(pid))}/fd/${4 + index}`);
  } finally {
    holder.stdin.destroy();
  }
}

async function namedPipes(): Promise<Pipes> {
  const folder = mkdtempSync(join(tmpdir(), "policygen-"));
  try {
    await promisify(execFile)("/usr/bin/mkfifo", ["0", "1", "2"], { cwd: folder });
    return openAll((index) => join(folder, String(index)));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export const makePipes: () => Promise<Pipes> = process.platform === "linux" ? borrowPipes : namedPipes;
