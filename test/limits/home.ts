import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { liveTasks } from "../../runtime/caps/jobs/tasks.ts";
import { CLI, policygen, scratch } from "../support/cli.ts";
import { until } from "../support/processes.ts";

export const NOW = 1_786_000_000;
export const CODEX = "caps/routing_rules.json";
export const CLAUDE = "caps/claude_routing_rules.json";
export const HEALTH = "caps/health_cache.json";
export const REGISTRY = "caps/accounts.json";

/** A reading taken a minute ago. The 5h window resets in an hour, and the 7d window in two days. */
export const reading = (fiveHour, sevenDay, more = {}) => ({
  primary_used_pct: fiveHour,
  secondary_used_pct: sevenDay,
  primary_reset_at: fiveHour === null ? null : NOW + 3600,
  secondary_reset_at: sevenDay === null ? null : NOW + 2 * 86_400,
  checked_at: NOW - 60,
  ...more,
});

/** A home folder of its own with these files, and the command line run in it at NOW. */
export function home(files = {}) {
  const folder = scratch(files);
  const path = (name) => join(folder, name);
  const env = {
    HOME: folder,
    PATH: `${path("bin")}:${dirname(process.execPath)}:/usr/bin:/bin`,
    SPEND_CAP_DIR: path("caps"),
    SPEND_CAP_NOW: String(NOW),
    XDG_STATE_HOME: path("state"),
    XDG_CONFIG_HOME: path("config"),
    CLAUDE_CONFIG_DIR: "",
    CODEX_HOME: "",
    TZ: "UTC",
  };
  const text = (name) => readFileSync(path(name), "utf8");
  return { path, env, text, json: (name) => JSON.parse(text(name)), run: (...args) => policygen(args, { env }) };
}

/** Starts a real task on a capped account, and waits until it is parked. */
export async function park({ env, path }, account, command = ["true"], cwd = path("")) {
  const args = [CLI, "run", "--account", account, "--", ...command];
  const task = spawn(process.execPath, args, { env, cwd, stdio: "ignore" });
  onTestFinished(() => void task.kill("SIGKILL"));
  await until(() =>
    liveTasks(path("state/policygen")).some(({ pid, state }) => pid === task.pid && state === "waiting"),
  );
  return task;
}
