import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { stateFolder } from "../../system/paths.ts";
import { withAddress } from "./address.ts";
import type { Operation, Reply, Request, Result } from "./protocol.ts";

/** The daemon sends a blank every few seconds while it works, so this much silence means that it is stuck. */
const SILENCE_MS = 15_000;
const BOOT_MS = 2000;

/** No daemon runs this configuration here. */
export class NoDaemon extends Error {}

/** None runs at all. */
class NoSocket extends NoDaemon {}

async function open(address: string): Promise<Socket> {
  const socket = connect(address);
  await once(socket, "connect").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT" && error.code !== "ECONNREFUSED") throw error;
    throw new NoSocket("no daemon is running; start one with policygen daemon");
  });
  return socket;
}

/** Asks the daemon. With `configPath`, only one that runs that file will do. */
export async function ask<O extends Operation>(
  configPath: string | undefined,
  operation: O,
  request: Request<O>,
  folder: string = stateFolder(),
  silenceMs: number = SILENCE_MS,
): Promise<Result<O>> {
  const socket = await withAddress(folder, open);
  socket.setTimeout(silenceMs, () => socket.destroy(new Error("the daemon does not answer")));
  socket.write(`${JSON.stringify({ operation, request, config: configPath && resolve(configPath) })}\n`);
  let text = "";
  socket.setEncoding("utf8").on("data", (chunk) => {
    text += chunk;
  });
  await once(socket, "end");
  if (!text.endsWith("\n")) throw new Error("the daemon ended before it answered; see policygen runs for what it did");
  const reply: Reply = JSON.parse(text);
  if ("otherConfig" in reply) throw new NoDaemon(`the daemon runs ${reply.otherConfig}, not ${configPath}`);
  if ("error" in reply) throw new Error(reply.error);
  return reply.result as Result<O>;
}

/** As `ask`, but gives a daemon that has only just been started the time to open its socket. */
export async function askPatiently<O extends Operation>(
  configPath: string | undefined,
  operation: O,
  request: Request<O>,
): Promise<Result<O>> {
  for (const deadline = performance.now() + BOOT_MS; ; await delay(50)) {
    try {
      return await ask(configPath, operation, request);
    } catch (error) {
      if (!(error instanceof NoSocket) || performance.now() > deadline) throw error;
    }
  }
}
