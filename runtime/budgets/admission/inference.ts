/** Which account a harness bills when it names none. */
import { basename } from "node:path";
import type { Place } from "../../agents/agent.ts";
import { agentOfProgram, agentOfProvider } from "../../agents/index.ts";
import { billedAccount, hasOwnLogin } from "../../caps/accounts/billing.ts";
import type { Account, Registry } from "../../caps/accounts/registry.ts";
import type { Harness } from "../config/config.ts";

/** The names in its command, with those inside a script that it gives to a shell. */
const wordsOf = ({ cmd, args }: Harness): string[] =>
  [cmd, ...args].flatMap((word) => word.split(/[\s;&|()'"`=]+/)).map((word) => basename(word));

/** Whether it is a wrapper that selects a login by itself, as `policygen run` and `wrapper.sh spare claude` do. */
function selectsAnother(harness: Harness, registry: Registry, billed: Account | undefined): boolean {
  const { cmd, args, preset } = harness;
  if (preset || agentOfProgram(cmd)) return false;
  return basename(cmd) === "policygen" || args.some((word) => registry.has(word) && word !== billed?.slug);
}

/** The provider of its agent, of the folder variable that it sets, or of its program's name. */
function providerOf({ agent, cmd, env }: Harness, registry: Registry): string {
  if (agent) return agent.login?.provider ?? agent.name;
  const chosen = [...registry.values()].find(({ folderVariable }) => Object.hasOwn(env, folderVariable));
  return chosen?.provider ?? basename(cmd);
}

/** The registered account whose folder its agent will use. */
export function inferredAccount(harness: Harness, registry: Registry, place: Place): Account | undefined {
  const name = providerOf(harness, registry);
  const agent = agentOfProvider(name);
  if (agent && hasOwnLogin(agent, harness.env)) return undefined;
  const billed = billedAccount(registry, agent ?? { name }, place);
  return selectsAnother(harness, registry, billed) ? undefined : billed;
}

/** The accounts that a harness with none may well bill: its command names their agent, and nothing names a login. */
export function suspectedAccounts(harness: Harness, registry: Registry): Account[] {
  const words = wordsOf(harness);
  if (harness.agent?.login || words.some((word) => word === "policygen" || registry.has(word))) return [];
  return [...registry.values()].filter(({ provider, folderVariable }) => {
    const agent = agentOfProvider(provider);
    const hasLogin = Object.hasOwn(harness.env, folderVariable) || (agent && hasOwnLogin(agent, harness.env));
    return !hasLogin && words.includes(agent?.program ?? provider);
  });
}
