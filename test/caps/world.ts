import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { liveTasks } from "../../runtime/caps/jobs/tasks.ts";
import { readJournal } from "../../runtime/system/journal.ts";
import { CLI, policygen, scratch } from "../support/cli.ts";
import { startNode, until } from "../support/processes.ts";

export const nowS = () => Math.floor(Date.now() / 1000);
export const RESET = nowS() + 3 * 86_400;
export const iso = (epoch: number) => new Date(epoch * 1000).toISOString().replace(".000", "");

/** An entry of health_cache.json with only a weekly window. */
export const weekly = (used: number, more = {}) => ({
  primary_used_pct: null,
  secondary_used_pct: used,
  primary_reset_at: null,
  secondary_reset_at: RESET,
  checked_at: nowS(),
  ...more,
});

/** Claude Code's stream-json event, as it is while work is allowed: the share is under `unifiedWindows` alone. */
export const event = (utilization: number) =>
  JSON.stringify({
    type: "rate_limit_event",
    rate_limit_info: {
      status: "allowed",
      resetsAt: RESET,
      rateLimitType: "seven_day",
      isUsingOverage: false,
      unifiedWindows: { seven_day: { utilization, resetsAt: RESET } },
    },
  });

const FILES = {
  health: "health_cache.json",
  rules: "routing_rules.json",
  claudeRules: "claude_routing_rules.json",
  accounts: "accounts.json",
};
type Documents = Partial<Record<keyof typeof FILES, unknown>>;

export const CAP = { account_caps: { a: { "7d": 10 } } };

/** A home, a spend-cap folder and a work folder of a test's own, and the command line run inside them. */
export function world(documents: Documents = {}) {
  const root = scratch();
  const [caps, cwd, bin] = ["caps", "work", "bin"].map((name) => join(root, name));
  for (const folder of [caps, cwd, bin]) mkdirSync(folder);
  const env = {
    HOME: root,
    SPEND_CAP_DIR: caps,
    SPEND_CAP_NOW: "",
    XDG_STATE_HOME: root,
    PATH: `${bin}:${process.env.PATH}`,
  };
  const state = join(root, "policygen");
  const put = (changed: Documents) => {
    for (const [name, value] of Object.entries(changed)) {
      const content = name === "accounts" ? { version: 1, accounts: value } : value;
      writeFileSync(join(root, "next"), typeof value === "string" ? value : JSON.stringify(content));
      renameSync(join(root, "next"), join(caps, FILES[name]));
    }
  };
  const program = (name: string, text: string) => {
    writeFileSync(join(bin, name), text.startsWith("#!") ? text : `#!/bin/sh\n${text}\n`);
    chmodSync(join(bin, name), 0o755);
  };
  // No test may reach a vendor's agent that is installed on this machine.
  for (const name of ["codex", "claude"]) program(name, "exit 1");
  put(documents);
  const text = (name: string) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), "utf8") : "");
  const lines = (name: string) => text(name).split("\n").filter(Boolean);
  const start = (args: string[], input?: string | Buffer | null) => startNode([CLI, ...args], { cwd, env, input });
  const journal = (kind: string) => readJournal(state).filter((entry) => entry.kind === kind);
  const waiting = () => liveTasks(state).filter((task) => task.state === "waiting");
  return {
    root,
    caps,
    cwd,
    env,
    put,
    program,
    text,
    lines,
    start,
    journal,
    waiting,
    cli: (args: string[], input?: string) => policygen(args, { cwd, env, input }),
    /** Starts `policygen run` on account a with a shell script as its job. */
    run: (script: string, flags: string[] = [], input?: string | Buffer | null) =>
      start(["run", "--account", "a", ...flags, "--", "sh", "-c", script], input),
    health: () => JSON.parse(readFileSync(join(caps, FILES.health), "utf8")),
    parked: (reason: string, count = 1) =>
      until(() => waiting().filter((task) => task.reason === reason).length === count),
    /** Waits for a job to write a pid to this file. */
    pid: (name: string) => until(() => Number(lines(name).at(-1))),
  };
}

/** Stands in for `codex app-server`. It answers with $CODEX_HOME/limits.json, and only after the handshake. */
export const APP_SERVER = `#!/bin/sh
[ "$1" = app-server ] || exit 9
read -r line; case $line in *'"initialize"'*clientInfo*) echo '{"id":1,"result":{}}';; *) exit 9;; esac
read -r line; case $line in *'"initialized"'*) echo '{"method":"notice","params":{}}';; *) exit 9;; esac
read -r line; case $line in *account/rateLimits/read*) ;; *) exit 9;; esac
echo asked >> "$CODEX_HOME/asked"
printf '{"id":2,%s}\\n' "$(cat "$CODEX_HOME/limits.json")"
exec cat > /dev/null
`;

export const appServerLimits = (usedPercent: number) =>
  `"result":${JSON.stringify({ rateLimits: { limitId: "codex", primary: { usedPercent, windowDurationMins: 10080, resetsAt: RESET }, secondary: null } })}`;
