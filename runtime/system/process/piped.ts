/** A process tree on real pipes, whose output is read whatever becomes of it afterwards. */
import { closeSync } from "node:fs";
import { Socket } from "node:net";
import { pipeline, type Readable, type Writable } from "node:stream";
import { dependOnUs } from "./dead-man.ts";
import type { Pipe, Pipes } from "./pipes.ts";
import { Relay, type RelayOptions } from "./relay.ts";
import { spawnTree, type Tree, type TreeOptions } from "./tree.ts";

/** A program that ignores SIGPIPE goes on, and so does its guard. One that then prints this much is stopped. */
const MAX_UNREAD_BYTES = 16 << 20;

export interface PipedOptions extends Pick<TreeOptions, "id" | "cwd" | "env" | "graceMs"> {
  /** The content of stdin, or a file descriptor to use for it. By default it is empty. */
  readonly input?: string | Uint8Array | Readable | number | undefined;
  readonly stdout?: Writable | undefined;
  readonly stderr?: Writable | undefined;
  readonly onStdout?: RelayOptions["tap"];
  readonly onStderr?: RelayOptions["tap"];
  /**
   * Its output is being judged, so it runs only while this process does, and its two streams are kept apart.
   * Otherwise two streams with one sink share a pipe, which keeps their order.
   */
  readonly followed: boolean;
}

export interface Tails {
  /** The last 4 KiB of each stream. */
  readonly stdoutTail: string;
  readonly stderrTail: string;
  /** Whether they hold all of the output. */
  readonly whole: boolean;
}

const live = new Set<PipedTree>();

function feed({ write }: Pipe, input: Exclude<PipedOptions["input"], number | undefined>): Socket {
  // A child may end without reading its input.
  const socket = new Socket({ fd: write, readable: false }).on("error", () => {});
  if (typeof input === "string" || input instanceof Uint8Array) socket.end(input);
  else pipeline(input, socket, () => {});
  return socket;
}

export class PipedTree {
  readonly tree: Tree;
  readonly #relays: readonly [Relay, Relay];
  readonly #followed: boolean;
  /** Whatever wants it paused. */
  readonly #pausers = new Set<unknown>();
  #stopping = false;

  /** Takes over the pipes. Throws if the program cannot be started. */
  constructor(
    command: string,
    args: readonly string[],
    { stdin, stdout: out, stderr: err }: Pipes,
    options: PipedOptions,
  ) {
    const { id, cwd, env, graceMs, input, stdout, stderr, followed } = options;
    const relay = ({ read }: Pipe, sink: Writable | undefined, tap: RelayOptions["tap"]): Relay =>
      new Relay(read, {
        sink,
        tap,
        onBacklog: (behind) => this.pause(read, behind),
        onUnread: (bytes) => this.#onUnread(bytes),
      });
    this.#followed = followed;
    this.#relays = [relay(out, stdout, options.onStdout), relay(err, stderr, options.onStderr)];
    const merged = !followed && stdout !== undefined && stdout === stderr;
    const fed = input === undefined || typeof input === "number" ? undefined : feed(stdin, input);
    const stdio = [fed ? stdin.read : ((input as number) ?? "ignore"), out.write, merged ? out.write : err.write];
    try {
      const outputs = this.#relays.map(({ source }) => source);
      this.tree = spawnTree(command, args, { id, cwd, env, graceMs, outputs, stdio });
    } finally {
      for (const end of [stdin.read, out.write, err.write, ...(fed ? [] : [stdin.write])]) closeSync(end);
    }
    live.add(this);
    this.#depend(true);
    void this.tree.done.then(() => {
      this.#stopping = true;
      this.#depend(false);
      live.delete(this);
      fed?.destroy();
    });
  }

  tails(): Tails {
    const [out, err] = this.#relays;
    return { stdoutTail: out.tail(), stderrTail: err.tail(), whole: out.isWhole && err.isWhole };
  }

  /** A tree that is being stopped is never paused, or it could not use its grace. */
  stop(options?: Parameters<Tree["stop"]>[0]): void {
    this.#stopping = true;
    void this.tree.stop(options);
  }

  /** It runs while nothing wants it paused. */
  pause(pauser: unknown, wanted: boolean): void {
    const was = this.#pausers.size > 0;
    if (wanted) this.#pausers.add(pauser);
    else this.#pausers.delete(pauser);
    const paused = this.#pausers.size > 0;
    if (paused === was || this.#stopping) return;
    this.#depend(!paused);
    this.tree.signal(paused ? "SIGSTOP" : "SIGCONT");
  }

  #depend(depends: boolean): void {
    const { pid } = this.tree.child;
    if (this.#followed && pid !== undefined) dependOnUs(pid, depends);
  }

  /** The pipe stays open so that the guard still reads it, and the program is told as the kernel would tell it. */
  #onUnread(bytes: number): void {
    if (bytes > MAX_UNREAD_BYTES) this.stop();
    else this.tree.child.kill("SIGPIPE");
  }
}

/** Makes Ctrl-Z pause this process's trees with it. They are in sessions of their own, so the terminal does not. */
export function pauseTreesWithTerminal(): void {
  process.on("SIGTSTP", () => {
    for (const tree of live) tree.pause(process, true);
    process.kill(process.pid, "SIGSTOP");
    for (const tree of live) tree.pause(process, false);
  });
}
