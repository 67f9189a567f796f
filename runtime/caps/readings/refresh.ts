import { statSync } from "node:fs";
import { join } from "node:path";
import { currentTime } from "../../../generated/ts/spend-cap.node.ts";
import manifest from "../../../package.json" with { type: "json" };
import { type Sighting, sightingOf } from "../../agents/sightings.ts";
import { asObject, type JsonObject, parseJsonObject, splitLines } from "../../system/lines.ts";
import { shellCode, spawnTree, type Tree } from "../../system/process/index.ts";
import { childEnvironment } from "../../system/secrets.ts";
import { jobEnvironment } from "../accounts/billing.ts";
import { type Account, readRegistry, requireAccount } from "../accounts/registry.ts";
import type { Report } from "./merge.ts";
import { HEALTH_FILE, recordSightings } from "./record.ts";

const TIMEOUT_MS = 20_000;
const AT_ONCE = 4;
const GRACE_MS = 500;
const OUTPUT_BYTES = 1 << 20;

/** Waits for a helper program, which gets a limited time. Gives why it failed, if it did. */
async function finish(tree: Tree, name: string, signal: AbortSignal | undefined): Promise<string | undefined> {
  let complaint = "";
  tree.child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(-300);
  });
  let late = false;
  const stop = (): void => {
    late = true;
    void tree.stop();
  };
  const timer = setTimeout(stop, TIMEOUT_MS);
  signal?.addEventListener("abort", stop);
  const exit = await tree.done;
  clearTimeout(timer);
  signal?.removeEventListener("abort", stop);
  if (late) return `${name} gave no answer in ${TIMEOUT_MS / 1000} s`;
  if (exit.code === 0) return undefined;
  const said = complaint.trim().split("\n").at(-1);
  return exit.error?.message ?? `${name} exited with ${shellCode(exit)}${said ? `: ${said}` : ""}`;
}

/** Codex's app server speaks JSON-RPC, a message a line. It holds the login; we see only the limits. */
async function askAppServer(env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<Sighting[]> {
  const tree = spawnTree("codex", ["app-server"], { env, stdio: "pipe", graceMs: GRACE_MS });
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
  tree.child.stdout?.on("data", splitLines({ maxBytes: OUTPUT_BYTES, onLine }).write);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: manifest.name, version: manifest.version } } });
  const failure = await finish(tree, "codex app-server", signal);
  if (!answer) throw new Error(failure ?? "codex app-server ended without an answer");
  if (answer.error) throw new Error(`codex app-server said: ${asObject(answer.error)?.message}`);
  const sighting = sightingOf(answer, "refresh");
  if (!sighting) throw new Error("codex app-server gave no usage window; is this account signed in with ChatGPT?");
  return [sighting];
}

/** The operator's command prints a reading in any known format, or records one itself. */
async function askCommand(
  command: string,
  slug: string,
  directory: string,
  base: NodeJS.ProcessEnv,
  signal?: AbortSignal,
): Promise<Sighting[]> {
  const written = (): unknown => statSync(join(directory, HEALTH_FILE), { throwIfNoEntry: false })?.ctimeMs;
  const before = written();
  const env = { ...base, POLICYGEN_ACCOUNT: slug, SPEND_CAP_DIR: directory };
  const tree = spawnTree("/bin/sh", ["-c", command], { env, graceMs: GRACE_MS });
  let output = "";
  tree.child.stdout?.setEncoding("utf8").on("data", (text: string) => {
    output = (output + text).slice(-OUTPUT_BYTES);
  });
  const failure = await finish(tree, "its refresh command", signal);
  if (failure) throw new Error(failure);
  const whole = parseJsonObject(output);
  const messages = whole ? [whole, asObject(whole[slug])] : output.split("\n").map(parseJsonObject);
  const sightings = messages.flatMap((message) => (message && sightingOf(message, "refresh")) ?? []);
  if (sightings.length > 0 || written() !== before) return sightings;
  throw new Error("its refresh command printed no reading; docs/readings.md lists the formats");
}

/** Asks for a new reading without running a job. The caller records it. */
export async function fetchSightings(account: Account, directory: string, signal?: AbortSignal): Promise<Report[]> {
  const { slug, refresh } = account;
  const env = jobEnvironment(account, childEnvironment()).env;
  const beganAt = currentTime();
  const reports = (sightings: readonly Sighting[]): Report[] =>
    sightings.map((sighting) => ({ ...sighting, source: "refresh", beganAt }));
  try {
    if (refresh.kind === "app-server") return reports(await askAppServer(env, signal));
    if (refresh.kind === "command") return reports(await askCommand(refresh.command, slug, directory, env, signal));
    throw new Error("only its agent gives a reading; use the status line, or policygen run");
  } catch (cause) {
    throw new Error(`cannot refresh ${slug}: ${(cause as Error).message}`, { cause });
  }
}

export async function refreshAccount(account: Account, directory: string): Promise<void> {
  await recordSightings(directory, account.slug, await fetchSightings(account, directory));
}

export interface RefreshOutcome {
  readonly account: string;
  /** Skipped: only its agent gives a reading, and it was not asked for by name. */
  readonly outcome: "refreshed" | "skipped" | "failed";
  readonly message: string | null;
}

/** Refreshes one registered account, or all of them, a few at a time. */
export async function refreshAccounts(directory: string, slug?: string): Promise<RefreshOutcome[]> {
  const registry = readRegistry(directory);
  if (!registry?.size) throw new Error(`no account is registered in ${directory}; add one with policygen account add`);
  const accounts = slug === undefined ? [...registry.values()] : [requireAccount(registry, slug) as Account];
  const outcomes: RefreshOutcome[] = [];
  const queue = accounts.entries();
  const work = async (): Promise<void> => {
    for (const [index, account] of queue) {
      const failure = slug === undefined && account.refresh.kind === "probe" ? "skipped" : "failed";
      outcomes[index] = await refreshAccount(account, directory).then(
        () => ({ account: account.slug, outcome: "refreshed", message: null }),
        ({ message }: Error) => ({ account: account.slug, outcome: failure, message }),
      );
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return outcomes;
}
