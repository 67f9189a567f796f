import { spawn } from "node:child_process";
import { onTestFinished, vi } from "vitest";
import { identify } from "../../runtime/system/process/index.ts";

/** Waits until `check` returns something truthy without throwing, and returns that. */
export function until<T>(check: () => T, timeout = 40_000) {
  return vi.waitFor(
    () => {
      const value = check();
      if (!value) throw new Error(`still not true: ${check}`);
      return value as NonNullable<T>;
    },
    { timeout, interval: 25 },
  );
}

export const alive = (pid: number) => identify(pid) !== null;

/** Starts Node in a process group of its own, collects its output, and kills it when the test ends. */
export function startNode(
  args: string[],
  options: { cwd?: string; env?: NodeJS.ProcessEnv; input?: string | Buffer | null } = {},
) {
  const child = spawn(process.execPath, args, {
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
    detached: true,
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {});
  // Null leaves stdin open.
  if (options.input !== null) child.stdin.end(options.input);
  const ended = new Promise<{ code: number | null; signal: string | null; stdout: string; stderr: string }>((resolve) =>
    child.on("close", (code, signal) => resolve({ code, signal, ...output })),
  );
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, pid: child.pid as number, output, ended };
}
