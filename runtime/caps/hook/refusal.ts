import { type AccountPromptHoldResult, hookRefuses } from "../../../generated/ts/spend-cap.ts";
import { agentOfProvider } from "../../agents/index.ts";
import { shellQuote } from "../../system/shell.ts";
import { jobEnvironment } from "../accounts/billing.ts";
import { type Account, readRegistry } from "../accounts/registry.ts";
import { cappedText } from "../words.ts";
import { JOB_VARIABLE, noteRefusal, OVER_CAP_VARIABLE } from "./marks.ts";

function accountNamed(directory: string, slug: string): Account | undefined {
  try {
    return readRegistry(directory)?.get(slug);
  } catch {
    // A broken registry lifts no cap.
    return undefined;
  }
}

/** What a hook tells the person whose prompt meets a cap, or undefined if this prompt may pass all the same. */
export function refusalOf(
  directory: string,
  slug: string,
  hold: AccountPromptHoldResult,
  until: string,
): string | undefined {
  const account = accountNamed(directory, slug);
  const job = process.env[JOB_VARIABLE];
  const refuses = hookRefuses({
    supervised: Boolean(job),
    over_cap: process.env[OVER_CAP_VARIABLE] === slug,
    other_login: account !== undefined && jobEnvironment(account, process.env).removed.length > 0,
  });
  if (!refuses) return undefined;
  if (job) noteRefusal(job);
  const name = shellQuote(slug);
  const program = (account && agentOfProvider(account.provider)?.program) ?? "COMMAND";
  return [
    `policygen: ${slug} is ${cappedText(hold.held)}, and resets ${until}.`,
    `To spend the reserve in one session: policygen exec --over-cap --account ${name} -- ${program}`,
    `To lift the cap: policygen limits clear ${name}${hold.held.length === 1 ? ` ${hold.held[0]?.key}` : ""}`,
  ].join("\n");
}
