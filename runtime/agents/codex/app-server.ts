import manifest from "../../../package.json" with { type: "json" };
import { asObject, type JsonObject, parseJsonObject, splitLines } from "../../system/lines.ts";
import { finishHelper, HELPER_GRACE_MS, HELPER_OUTPUT_BYTES } from "../../system/process/helper.ts";
import { spawnTree } from "../../system/process/index.ts";
import { type Sighting, sightingOf } from "../sightings.ts";

/** Codex's app server speaks JSON-RPC, a message a line. It holds the login; we see only the limits. */
export async function askAppServer(env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<Sighting[]> {
  const tree = spawnTree("codex", ["app-server"], { env, stdio: "pipe", graceMs: HELPER_GRACE_MS });
  const send = (message: JsonObject): unknown => tree.child.stdin?.write(`${JSON.stringify(message)}\n`);
  let answer: JsonObject | undefined;
  const onLine = (line: Buffer): void => {
    const message = parseJsonObject(line);
    if (message?.id === undefined || "method" in message) return;
    if (message.id === 1 && !message.error) {
      send({ method: "initialized" });
      send({ id: 2, method: "account/rateLimits/read" });
    } else {
      answer ??= message;
      void tree.stop();
    }
  };
  tree.child.stdout?.on("data", splitLines({ maxBytes: HELPER_OUTPUT_BYTES, onLine }).write);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: manifest.name, version: manifest.version } } });
  const failure = await finishHelper(tree, "codex app-server", signal);
  if (!answer) throw new Error(failure ?? "codex app-server ended without an answer");
  if (answer.error) throw new Error(`codex app-server said: ${asObject(answer.error)?.message}`);
  const sighting = sightingOf(answer, "refresh");
  if (!sighting) throw new Error("codex app-server gave no usage window; is this account signed in with ChatGPT?");
  return [sighting];
}
