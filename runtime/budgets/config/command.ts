/** What a harness needs from outside its configuration, read afresh each time so that a fix needs no reload. */
import { readFileSync, statSync } from "node:fs";
import type { Agent, Config, Harness, Webhook } from "./config.ts";

/** Linux refuses a single argument of 128 KiB. */
const MAX_ARGUMENT_BYTES = 100_000;

export interface CommandLine {
  readonly cmd: string;
  readonly args: readonly string[];
  /** Text to write to the process, if any. */
  readonly stdin?: string;
  readonly agent: Agent | null;
  readonly prompt?: string;
}

/** What makes each agent run one prompt and report its usage. */
const HEADLESS: Readonly<Record<Agent, readonly string[]>> = {
  "claude-code": ["-p", "--output-format", "stream-json", "--verbose"],
  codex: ["exec", "--json"],
  crush: ["run", "--quiet"],
};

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

/** The program and its arguments; no shell is involved. Throws if the prompt file cannot be read. */
export function commandLine(harness: Harness): CommandLine {
  const { cmd, args, agent, harness: preset, model, maxTurns } = harness;
  const prompt = harness.promptFile ? readText("prompt_file", harness.promptFile) : harness.prompt;
  // Only `crush run` takes a model.
  const modelFlags = preset && model && (prompt || preset !== "crush") ? ["--model", model] : [];
  if (prompt === null) return { cmd, args: [...modelFlags, ...args], agent };
  if (!preset) return { cmd, args, stdin: prompt, agent, prompt };

  const turnFlags = preset === "claude-code" && maxTurns ? ["--max-turns", String(maxTurns)] : [];
  const flags = [...HEADLESS[preset], ...modelFlags, ...turnFlags, ...args];
  // To Codex, "-" means "read standard input" even after "--".
  const fits = prompt !== "-" && !prompt.includes("\0") && Buffer.byteLength(prompt) <= MAX_ARGUMENT_BYTES;
  if (fits) return { cmd, args: [...flags, "--", prompt], agent, prompt };
  return { cmd, args: preset === "codex" ? [...flags, "-"] : flags, stdin: prompt, agent, prompt };
}

/** Throws if the secret is missing or empty, as anyone can sign with an empty one. */
export function webhookSecret({ secret }: Webhook, env: NodeJS.ProcessEnv = process.env): string {
  if (secret.kind === "text") return secret.text;
  if (secret.kind === "file") return readText("secret_file", secret.path).trim();
  const value = env[secret.variable];
  if (!value) throw new Error(`the variable ${secret.variable} is not set`);
  return value;
}

function failureOf(work: () => unknown): string[] {
  try {
    work();
    return [];
  } catch (error) {
    return [(error as Error).message];
  }
}

/** Why this harness cannot start at all. */
export function startProblems(harness: Harness): string[] {
  const folder = failureOf(() => statSync(`${harness.workdir}/.`));
  return [...failureOf(() => commandLine(harness)), ...folder.map(() => `workdir ${harness.workdir} is not a folder`)];
}

/** What is wrong with this harness alone: its `startProblems`, and each webhook that cannot fire it. */
export function harnessProblems(config: Config, harness: Harness, env: NodeJS.ProcessEnv = process.env): string[] {
  const webhookProblems = harness.webhooks.flatMap((name) => {
    const webhook = config.webhooks.get(name);
    if (!webhook) return [`webhook ${name} is not defined; add [webhook.${name}] with secret_env or secret_file`];
    if (!config.listen) return [`webhook ${name} is not served; set listen in [daemon]`];
    return failureOf(() => webhookSecret(webhook, env)).map((cause) => `webhook ${name} has no secret: ${cause}`);
  });
  return [...startProblems(harness), ...webhookProblems];
}
