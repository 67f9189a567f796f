import { once } from "node:events";
import { chmodSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { dirname, join } from "node:path";
import { parseJsonObject, splitLines } from "../../system/lines.ts";
import { unless } from "../../system/store/errors.ts";
import { SOCKET_NAME, withAddress } from "./address.ts";
import type { Handlers, Operation, Reply } from "./protocol.ts";

const MAX_REQUEST_BYTES = 64 << 10;
const BOUND_NAME = "control.new";
const STILL_WORKING_MS = 3000;

const real = (path: string): string => unless(["ENOENT", "ENOTDIR"], () => realpathSync(path)) ?? path;

async function replyTo(line: Buffer, configPath: string, handlers: Handlers): Promise<Reply> {
  const { operation, request, config } = parseJsonObject(line) ?? {};
  try {
    if (typeof operation !== "string" || !Object.hasOwn(handlers, operation)) {
      throw new Error("the daemon does not know this request; restart it if policygen was upgraded");
    }
    if (typeof config === "string" && real(config) !== real(configPath)) return { otherConfig: configPath };
    return { result: await handlers[operation as Operation]((request ?? {}) as never) };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

/** Listens in `folder`, for its owner alone. The caller holds the daemon's lock, so a socket found there is stale. */
export async function serveControl(folder: string, configPath: string, handlers: Handlers): Promise<() => void> {
  const path = join(folder, SOCKET_NAME);
  const server = createServer({ allowHalfOpen: true }, (socket: Socket) => {
    let asked = false;
    const lines = splitLines({
      maxBytes: MAX_REQUEST_BYTES,
      onOversize: () => socket.destroy(),
      onLine(line) {
        if (asked) return;
        asked = true;
        const working = setInterval(() => socket.write(" "), STILL_WORKING_MS);
        void replyTo(line, configPath, handlers).then((reply) => {
          clearInterval(working);
          socket.end(`${JSON.stringify(reply)}\n`);
        });
      },
    });
    // A client that hangs up or says nothing must not end the daemon, or keep it from ending.
    socket.on("error", () => {}).on("data", (chunk: Buffer) => lines.write(chunk));
    socket.on("end", () => asked || socket.end()).unref();
  });
  // The folder guards the socket in the moment before it has its own mode.
  chmodSync(folder, 0o700);
  // Bound under another name, which is the one that closing removes: by then this one may be another daemon's.
  const bound = join(folder, BOUND_NAME);
  rmSync(bound, { force: true });
  await withAddress(folder, (address) => once(server.listen(join(dirname(address), BOUND_NAME)), "listening"));
  chmodSync(bound, 0o600);
  renameSync(bound, path);
  const { ino } = statSync(path);
  return () => {
    if (statSync(path, { throwIfNoEntry: false })?.ino === ino) rmSync(path);
    server.close();
  };
}
