import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../generator/fuzz/values.ts";
import { execute, printTable, ROOT, scratchFolder, sideBySide } from "../measure.ts";

const NOW = 1_786_000_000;
const FILES = ["routing_rules.json", "claude_routing_rules.json", "health_cache.json"];

/** The same status in one call of jq, but without checking the files against the schema. */
const JQ_GATE = `
  .[0:2] as $rules | .[2][$account] as $reading
  | [["5h", "primary"], ["7d", "secondary"]]
  | map(.[0] as $key | {cap: ($rules | map(.account_caps[$account][$key]) | max),
      used: $reading[.[1] + "_used_pct"], reset: $reading[.[1] + "_reset_at"]} | select(.cap != null)) as $caps
  | ($caps | map(select(.used != null and 100 - .used <= .cap))) as $breaches
  | ($rules | map(.stale_after_s // empty) | min // 900) as $bound
  | if $caps == [] then "no-caps"
    elif $reading == null or $now - $reading.checked_at > $bound or $reading.checked_at - $now > 60 then "stale"
    elif any($breaches[]; .reset == null or .reset <= $reading.checked_at or .reset > $now) then "capped"
    elif $breaches != [] then "stale" else "clear" end`;

/** Writes the three files, and gives each account's right status. */
function stage(folder: string, accounts: number): string[] {
  const random = new Random(accounts);
  const caps: [Record<string, object>, Record<string, object>] = [{}, {}];
  const health: Record<string, object> = {};
  const statuses = Array.from({ length: accounts }, (_, index) => {
    const cap = random.int(2, 60);
    const status = ["capped", "clear", "stale"][index % 3] as string;
    random.pick(caps)[`team-${index}`] = { "7d": cap, ...(random.chance(0.5) && { "5h": random.int(1, 40) }) };
    health[`team-${index}`] = {
      primary_used_pct: random.chance(0.2) ? null : random.int(0, 590) / 10,
      secondary_used_pct: status === "capped" ? 100 - cap : random.int(0, 390) / 10,
      primary_reset_at: NOW + random.int(1, 18_000),
      secondary_reset_at: NOW + random.int(1, 604_800) + 0.5,
      checked_at: NOW - (status === "stale" ? 901 : random.int(0, 900)),
    };
    return status;
  });
  const rules = caps.map((own) => ({
    version: "routing/v2",
    default: "team-0",
    fallback_chain: [],
    account_caps: own,
  }));
  mkdirSync(folder);
  for (const [index, content] of [...rules, health].entries()) {
    writeFileSync(join(folder, FILES[index] as string), `${JSON.stringify(content, null, 2)}\n`);
  }
  return statuses;
}

/** Each program of that name on the PATH. */
const installed = (name: string): string[] =>
  execute("bash", ["-c", 'type -aP "$0" || true', name]).split("\n").filter(Boolean);

interface Contender {
  readonly name: string;
  /** Bash that prints the status of `$1`, unless it only reads. */
  readonly command: string;
  readonly readsOnly?: boolean;
  readonly slow?: boolean;
}

function contenders(): Contender[] {
  const awks = ["mawk", "gawk"].filter((awk) => installed(awk).length > 0);
  const jqs = new Map(installed("jq").map((path) => [execute(path, ["--version"]).trim(), path]));
  return [
    { name: "spend_cap_status", command: '. "$0"; spend_cap_status "$1"' },
    { name: "spend_cap_use", command: '. "$0"; spend_cap_use "$1" >/dev/null; echo "$SPEND_CAP_STATUS"' },
    ...awks
      .filter((awk) => awk !== "mawk")
      .map((awk) => ({
        name: `spend_cap_status with ${awk}`,
        command: `. "$0"; POLICYGEN_AWK=${awk} spend_cap_status "$1"`,
      })),
    { name: "Sourcing alone", command: '. "$0"', readsOnly: true },
    { name: "bash alone", command: ":", readsOnly: true },
    ...awks.map((awk) => ({
      name: `${awk} that only reads`,
      command: `${awk} '{}' ${FILES.join(" ")}`,
      readsOnly: true,
    })),
    ...[...jqs].map(([name, path]) => ({
      name: `${name} gate`,
      command: `'${path}' -rs --arg account "$1" --argjson now ${NOW} "$JQ_GATE" ${FILES.join(" ")}`,
      slow: name === "jq-1.6",
    })),
  ];
}

/** Milliseconds per call, as a wrapper pays for it: a new bash, which goes on after the call. */
async function measure(folder: string, statuses: readonly string[], calls: number): Promise<Record<string, number>> {
  const env = { ...process.env, JQ_GATE, SPEND_CAP_DIR: folder, SPEND_CAP_NOW: `${NOW}` };
  const library = join(ROOT, "generated/sh/spend-cap.sh");
  const job = ({ name, command, readsOnly }: Contender, count: number) => {
    const asked = Array.from({ length: count }, (_, at) => (at * 7919) % statuses.length);
    const loop = 'gate=$1; shift; for account; do "$BASH" --norc -c "$gate" "$0" "$account"; done';
    const args = ["--norc", "-c", loop, library, `${command}; :`, ...asked.map((at) => `team-${at}`)];
    const wanted = readsOnly ? "" : asked.map((at) => `${statuses[at]}\n`).join("");
    return (): void => {
      if (execute("bash", args, { cwd: folder, env }) !== wanted) throw new Error(`${name} gave a wrong status`);
    };
  };
  const all = contenders().map((one) => ({ ...one, count: one.slow ? Math.min(calls, 9) : calls }));
  const jobs = Object.fromEntries(all.map((one) => [one.name, job(one, one.count)]));
  const times: Record<string, number> = await sideBySide({ ...jobs, idle: job({ name: "idle", command: ":" }, 0) }, 5);
  return Object.fromEntries(all.map(({ name, count }) => [name, ((times[name] ?? 0) - (times.idle ?? 0)) / count]));
}

const TARGETS: Readonly<Record<string, string>> = {
  "3 mawk that only reads": "0.5 or more",
  "3 jq-1.8 gate": "above 1",
  "100 jq-1.8 gate": "above 1",
  "1000 jq-1.8 gate": "above 1",
};

export async function run(): Promise<void> {
  const root = scratchFolder();
  const rows: Record<string, string | number>[] = [];
  for (const [accounts, calls] of [
    [3, 100],
    [100, 100],
    [1000, 30],
    [10_000, 3],
  ] as const) {
    const folder = join(root, `${accounts}`);
    const times = await measure(folder, stage(folder, accounts), calls);
    for (const [name, ms] of Object.entries(times)) {
      const ratio = ms / (times.spend_cap_status ?? Number.NaN);
      const target = TARGETS[`${accounts} ${name.replace(/(?<=\d\.\d+)\.\d+/, "")}`] ?? "";
      rows.push({ Accounts: accounts, Gate: name, "ms per call": ms, "Time / ours": ratio, Target: target });
    }
  }
  printTable(rows);
}
