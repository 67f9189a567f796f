import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli/main.cjs");

/** Runs the bundled command to its end. */
export function policygen(args: string[], options: { cwd?: string; input?: string; env?: NodeJS.ProcessEnv } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    ...options,
    env: { ...process.env, ...options.env },
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  return { code: status, stdout, stderr };
}

/** A folder with these files, removed when the test ends. Values that are not text are written as JSON. */
export function scratch(files: Record<string, unknown> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "policygen-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}

/** Whether a test that needs `tool` can run. Says so if not; under POLICYGEN_TEST_ALL a missing tool fails. */
export function available(tool: string, found = spawnSync("sh", ["-c", 'command -v "$0"', tool]).status === 0) {
  if (found) return true;
  if (process.env.POLICYGEN_TEST_ALL) throw new Error(`${tool} is missing, and POLICYGEN_TEST_ALL leaves nothing out`);
  process.stderr.write(`left out: the tests that need ${tool}, which is not installed\n`);
  return false;
}
