/**
 * The sandbox's first process. It starts all the others, so each is as confined as it is, and they end when it does.
 * It is run from its text, and so imports nothing of the project but types.
 */
import { type ChildProcess, spawn } from "node:child_process";
import { createServer } from "node:net";

export type Order =
  | { kind: "start"; id: number; argv: string[]; cwd: string; env: Record<string, string>; input: string | null }
  | { kind: "signal"; id: number; signal: NodeJS.Signals };

export type Report =
  | { kind: "output"; id: number; stream: "stdout" | "stderr"; text: string }
  | { kind: "ended"; id: number; code: number | null; signal: NodeJS.Signals | null };

const children = new Map<number, ChildProcess>();
const report = (message: Report): void => void process.send?.(message);

function start({ id, argv: [program = "", ...args], cwd, env, input }: Order & { kind: "start" }): void {
  const child = spawn(program, args, { cwd, env, detached: true, stdio: [input === null ? "ignore" : "pipe"] });
  children.set(id, child);
  child.stdin?.on("error", () => {}).end(input);
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.setEncoding("utf8").on("data", (text: string) => report({ kind: "output", id, stream, text }));
  }
  child.on("error", ({ message }) => report({ kind: "output", id, stream: "stderr", text: message }));
  child.on("close", (code, signal) => report({ kind: "ended", id, code, signal }));
}

process.on("message", (order: Order) =>
  order.kind === "start" ? start(order) : children.get(order.id)?.kill(order.signal),
);
process.on("disconnect", () => process.exit());

// The provider answers on this socket, which only the sandbox's own loopback reaches.
const door = createServer().listen(0, "127.0.0.1", () => process.send?.("ready", door, () => door.close()));
