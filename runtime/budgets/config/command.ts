/** What a harness needs from outside its configuration, read afresh each time so that a fix needs no reload. */
import { readFileSync } from "node:fs";
import type { Agent } from "../../agents/agent.ts";
import { namesProgram } from "../../agents/arguments.ts";
import { agentOfProgram } from "../../agents/index.ts";
import type { Work } from "../../caps/jobs/progress.ts";
import type { Harness, Webhook } from "./config.ts";

export interface HarnessWork extends Work {
  readonly prompt: string | undefined;
}

function readText(key: string, file: string): string {
  let content: string;
  try {
    content = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Error(`${key} ${file} ${code === "ENOENT" ? "does not exist" : `cannot be read: ${message}`}`);
  }
  if (content.trim() === "") throw new Error(`${key} ${file} is empty`);
  return content;
}

/** The harness's agent, if its command line stands behind a wrapper's words, as in `timeout 1h claude -p`. */
function wrapped({ agent, args }: Harness): Agent | null {
  return agent && args.some((word) => namesProgram(word, agent.program)) ? agent : null;
}

/** What the harness runs. Throws if its prompt file cannot be read, unless `standIn` stands in for it. */
export function workOf(harness: Harness, standIn?: string): HarnessWork {
  const { cmd: program, args, preset, model, maxTurns, resume } = harness;
  const prompt = harness.promptFile ? (standIn ?? readText("prompt_file", harness.promptFile)) : harness.prompt;
  const command = preset?.command({ program, prompt, model, maxTurns, args }) ?? {
    program,
    args,
    input: prompt ?? undefined,
  };
  return { command, agent: preset ?? agentOfProgram(program) ?? wrapped(harness), resume, prompt: prompt ?? undefined };
}

/** The same without reading a file, for questions that do not depend on the prompt's words. */
export const outlineOf = (harness: Harness): HarnessWork => workOf(harness, "a prompt");

/** Throws if the secret is missing or empty, as anyone can sign with an empty one. */
export function webhookSecret({ secret }: Webhook, env: NodeJS.ProcessEnv = process.env): string {
  if (secret.kind === "text") return secret.text;
  if (secret.kind === "file") return readText("secret_file", secret.path).trim();
  const value = env[secret.variable];
  if (!value) throw new Error(`the variable ${secret.variable} is not set`);
  return value;
}
