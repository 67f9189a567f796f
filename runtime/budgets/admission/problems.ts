/** What is wrong with one harness alone. Each is looked at afresh, so that a fix needs no reload. */
import { existsSync, statSync } from "node:fs";
import type { Place, Problem } from "../../agents/agent.ts";
import { onPath } from "../../system/paths.ts";
import { outlineOf, webhookSecret, workOf } from "../config/command.ts";
import type { Config, Harness } from "../config/config.ts";
import { type AccountHolds, placeOf } from "./accounts.ts";
import { hasCostCap } from "./cost.ts";

function failureOf(work: () => unknown): string[] {
  try {
    work();
    return [];
  } catch (error) {
    return [(error as Error).message];
  }
}

const said = (found: Problem | undefined): string[] => (found ? [`${found.problem}; ${found.remedy}`] : []);

/** Why this harness is not started at all. */
export function startProblems(config: Config, harness: Harness, accounts: AccountHolds): string[] {
  const { agent, command } = outlineOf(harness);
  const isCapped = harness.maxTokens !== null || (hasCostCap(config, harness) && harness.unknownCost === "hold");
  return [
    ...failureOf(() => workOf(harness)),
    ...failureOf(() => statSync(`${harness.workdir}/.`)).map(() => `workdir ${harness.workdir} is not a folder`),
    ...(isCapped ? said(agent?.unmeasurable(command, placeOf(harness), "usage")) : []),
    ...accounts.problemsOf(harness),
  ];
}

/** Why no webhook may fire this harness, whoever signed it. */
export function webhookRefusal({ agent, allowAllTools, webhooks }: Harness): string | undefined {
  if (!agent?.approvesEverything || allowAllTools || webhooks.length === 0) return undefined;
  return `${agent.title} runs any tool without asking, so a webhook's text would have a shell; set allow_all_tools = true to accept that`;
}

function missingProgram(program: string, { cwd, env }: Place): string[] {
  if (program.includes("/")) return existsSync(program) ? [] : [`${program} does not exist; correct cmd`];
  return onPath(program, env, cwd).length > 0 ? [] : [`${program} is not on the PATH; give its full path as cmd`];
}

/** Its `startProblems`, what its agent would refuse, and each webhook that cannot fire it. */
export function harnessProblems(config: Config, harness: Harness, accounts: AccountHolds): string[] {
  const webhookProblems = harness.webhooks.flatMap((name) => {
    const webhook = config.webhooks.get(name);
    if (!webhook) return [`webhook ${name} is not defined; add [webhook.${name}] with secret_env or secret_file`];
    if (!config.listen) return [`webhook ${name} is not served; set listen in [daemon]`];
    return failureOf(() => webhookSecret(webhook)).map((cause) => `webhook ${name} has no secret: ${cause}`);
  });
  const { agent, command } = outlineOf(harness);
  const place = placeOf(harness);
  return [
    ...startProblems(config, harness, accounts),
    ...missingProgram(command.program, place),
    ...said(agent?.cannotStart(command, place)),
    ...accounts.unguarded(harness),
    ...webhookProblems,
    ...[webhookRefusal(harness) ?? []].flat(),
  ];
}

/** What is worth saying once, though it keeps nothing from working. */
export function harnessNotices({ agent, hasWorkdir, workdir }: Harness): string[] {
  if (!agent || hasWorkdir) return [];
  return [`it has no workdir, so ${agent.title} works in ${workdir}, beside the file that holds its budget`];
}
