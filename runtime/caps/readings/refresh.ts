import { statSync } from "node:fs";
import { join } from "node:path";
import { currentTime } from "../../../generated/ts/spend-cap.node.ts";
import { agentOfProvider } from "../../agents/index.ts";
import { type Sighting, sightingOf } from "../../agents/sightings.ts";
import { asObject, parseJsonObject } from "../../system/lines.ts";
import { finishHelper, HELPER_GRACE_MS, HELPER_OUTPUT_BYTES } from "../../system/process/helper.ts";
import { spawnTree } from "../../system/process/index.ts";
import { childEnvironment } from "../../system/secrets.ts";
import { jobEnvironment } from "../accounts/billing.ts";
import { type Account, readRegistry, requireAccount } from "../accounts/registry.ts";
import type { Report } from "./merge.ts";
import { HEALTH_FILE, recordSightings } from "./record.ts";

const AT_ONCE = 4;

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
  const tree = spawnTree("/bin/sh", ["-c", command], { env, graceMs: HELPER_GRACE_MS });
  let output = "";
  tree.child.stdout?.setEncoding("utf8").on("data", (text: string) => {
    output = (output + text).slice(-HELPER_OUTPUT_BYTES);
  });
  const failure = await finishHelper(tree, "its refresh command", signal);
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
    const ask = agentOfProvider(account.provider)?.login?.ask;
    if (refresh.kind === "app-server" && ask) return reports(await ask(env, signal));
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
