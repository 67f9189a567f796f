import { spawn, spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { ProcessSpec } from "./driver.ts";

/** The first of these programs that is not on the PATH. */
export function firstMissing(...programs: readonly string[]): string | undefined {
  return programs.find((program) => spawnSync("sh", ["-c", 'command -v "$0"', program]).status !== 0);
}

/** Feeds `input` to a process and yields its stdout lines as they come. Throws with its stderr if it fails. */
export async function* streamLines(
  spec: ProcessSpec,
  input: Iterable<string> | AsyncIterable<string>,
  cwd?: string,
): AsyncGenerator<string> {
  const child = spawn(spec.command, spec.args, { cwd, env: { ...process.env, ...spec.env } });
  const ended = new Promise<unknown>((resolve) => child.on("error", resolve).on("close", resolve));
  const stderr = text(child.stderr);
  const fed = pipeline(Readable.from(input), child.stdin).catch((error: NodeJS.ErrnoException) => error);
  try {
    yield* createInterface({ input: child.stdout, crlfDelay: Infinity });
    const outcome = await ended;
    if (outcome !== 0) throw new Error(`${spec.command} failed (${outcome ?? "killed"}): ${(await stderr).trim()}`);
    const failure = await fed;
    if (failure && failure.code !== "EPIPE") throw failure;
  } finally {
    child.kill();
  }
}

/** Sends each request as a line of JSON, and returns the line of JSON that answers each. */
export async function exchange<T>(spec: ProcessSpec, requests: readonly unknown[]): Promise<T[]> {
  const answers: T[] = [];
  const input = requests.map((request) => `${JSON.stringify(request)}\n`).join("");
  for await (const line of streamLines(spec, [input])) answers.push(JSON.parse(line));
  if (answers.length !== requests.length) {
    throw new Error(`${spec.command} gave ${answers.length} answers to ${requests.length} requests`);
  }
  return answers;
}
