import { existsSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import { type Command, Option } from "commander";
import { documentFolder, openDocuments } from "../../generated/ts/spend-cap.node.ts";
import { agentOfProvider } from "../../runtime/agents/index.ts";
import { type StatusLineSetting, statusLineOf } from "../../runtime/agents/settings.ts";
import {
  hookPlan,
  hooksTakeReadings,
  installedHooks,
  installHooks,
  removeHooks,
} from "../../runtime/caps/accounts/hooks.ts";
import { addAccount, orderAccounts, removeAccount } from "../../runtime/caps/accounts/manage.ts";
import { orderOf } from "../../runtime/caps/accounts/order.ts";
import { type Provider, providerTitle } from "../../runtime/caps/accounts/providers.ts";
import { type Account, type Refresh, readRegistry } from "../../runtime/caps/accounts/registry.ts";
import { readRules, unknownSlugs } from "../../runtime/caps/limits/rules.ts";
import { launcher, shellQuote } from "../../runtime/system/shell.ts";
import { columns, print, printable, printJson, warn } from "../../runtime/system/terminal.ts";
import { harnessesAtWork } from "../../runtime/ui/status/harnesses.ts";
import { providerOption } from "../options.ts";

interface AddOptions {
  readonly provider?: Provider;
  readonly configDir?: string;
  readonly refresh?: "app-server" | "probe";
  readonly refreshCommand?: string;
  readonly default?: boolean;
  readonly fallback?: boolean;
  readonly statusLine?: boolean;
  readonly hooks?: boolean;
  readonly folderVariable?: string;
  readonly loginEnv?: string[] | false;
}

const say = (line: string): void => print(printable(line));

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${printable(question)} [Y/n] `).catch(() => "no");
  terminal.close();
  return /^\s*(y|yes)?\s*$/i.test(answer);
}

/** The agent's settings change only on a yes, or with --status-line. */
async function offerStatusLine(
  account: Account,
  setting: StatusLineSetting,
  asked: boolean | undefined,
): Promise<void> {
  const title = providerTitle(account.provider);
  if (asked === undefined) {
    const { records, own } = setting.read(account);
    if (records === account.slug) return;
    const keeping = own === undefined ? "" : ", keeping your own";
    const question = `Record usage through ${title}'s status line${keeping} (edits ${setting.path(account)})?`;
    if (!(process.stdin.isTTY && process.stderr.isTTY && (await confirm(question)))) {
      const again = `policygen account add ${shellQuote(account.slug)} --status-line`;
      return warn(`To record usage through ${title}'s status line${keeping}: ${again}`);
    }
  }
  await setting.install(account, launcher(process.argv[1] as string));
  say(`The status line in ${setting.path(account)} records its usage.`);
}

async function setHooks(account: Account, wanted: boolean): Promise<void> {
  if (!wanted) return say((await removeHooks(account)) ? "Its hooks are removed." : "It has no hooks.");
  const path = await installHooks(account, launcher(process.argv[1] as string));
  say(`Hooks in ${path} refuse new prompts at its cap.`);
  const approval = agentOfProvider(account.provider)?.login?.hooks.approval;
  if (approval) warn(`A hook does not run until you ${approval}.`);
  if (!hooksTakeReadings(account) && statusLineOf(account.provider)?.read(account).records !== account.slug) {
    warn("They go by the last reading, and without the status line a session takes none.");
  }
}

async function add(slug: string, options: AddOptions): Promise<void> {
  const { provider, configDir, folderVariable, loginEnv, refreshCommand: command } = options;
  const refresh: Refresh | undefined =
    command === undefined ? options.refresh && { kind: options.refresh } : { kind: "command", command };
  const place = options.default ? "default" : options.fallback ? "fallback" : undefined;
  const directory = documentFolder();
  const old = readRegistry(directory)?.get(slug);
  // Hooks follow an account to its new folder.
  const hooks = options.hooks ?? (old && configDir && installedHooks(old).length > 0 ? true : undefined);
  const account = await addAccount(directory, { slug, provider, configDir, folderVariable, loginEnv, refresh, place });
  const title = providerTitle(account.provider);
  say(`${slug}: ${title} in ${account.configDir}, refreshed by ${account.refresh.kind}.`);
  if (!account.usesDefaultDir && !existsSync(account.configDir)) {
    const folder = shellQuote(account.configDir);
    warn(`Log in there first: mkdir -p ${folder} && ${account.folderVariable}=${folder} ${account.provider}`);
  }
  if (account.loginEnv.length > 0) say(`Its jobs keep ${account.loginEnv.join(", ")}.`);
  const registry = readRegistry(directory);
  const unknown = readRules(openDocuments(directory)).flatMap((file) => unknownSlugs(file, registry));
  if (unknown.length > 0) warn(`The rules also name ${unknown.join(", ")}: add them too, or routing will fail.`);
  const setting = statusLineOf(account.provider);
  if (!setting) {
    if (options.statusLine) warn(`${title} has no status line to set up.`);
  } else if (options.statusLine !== false) await offerStatusLine(account, setting, options.statusLine);
  if (hooks && !hookPlan(account)) warn(`${title} has no hooks to set up; start it through policygen exec or run.`);
  else if (hooks !== undefined) await setHooks(account, hooks);
}

function list(options: { json?: boolean }): void {
  const directory = documentFolder();
  const rules = readRules(openDocuments(directory));
  const registry = readRegistry(directory);
  const rows = [...(registry?.values() ?? [])].map(({ slug, provider, configDir, refresh }) => {
    const index = orderOf(rules, registry, provider).indexOf(slug);
    const routing = index < 0 ? null : index === 0 ? "default" : `fallback ${index}`;
    return { account: slug, provider, routing, refresh, config_dir: configDir };
  });
  if (options.json) printJson(rows);
  else if (rows.length === 0) warn("No accounts yet: policygen account add NAME --provider claude|codex");
  else {
    const cells = rows.map((row) => [row.account, row.provider, row.routing ?? "-", row.refresh.kind, row.config_dir]);
    print(columns([["ACCOUNT", "PROVIDER", "ROUTING", "REFRESH", "CONFIG FOLDER"], ...cells]).join("\n"));
  }
}

export function define(command: Command): void {
  command
    .command("add")
    .description("Register an account, or change one")
    .argument("<name>")
    .addOption(providerOption("whose account it is: claude, codex or any other"))
    .option("--config-dir <folder>", "the agent's config folder, with this login (default: the one it uses now)")
    .option("--folder-variable <name>", "for any other provider: the variable that names that folder")
    .option(
      "--login-env <name>",
      "keep this inherited login variable in its jobs; may be repeated",
      (name: string, names: string[] | false | undefined) => [...(names || []), name],
    )
    .option("--no-login-env", "keep none")
    .addOption(new Option("--refresh <way>", "how to get a new reading").choices(["app-server", "probe"]))
    .addOption(new Option("--refresh-command <command>", "a shell command that prints a reading").conflicts("refresh"))
    .addOption(
      new Option("--default", "route to it first (a provider's first account always is)").conflicts("fallback"),
    )
    .option("--fallback", "put it at the end of the fallback chain")
    .option("--status-line", "record usage through the agent's status line, without asking")
    .option("--no-status-line", "leave the agent's settings alone")
    .option("--hooks", "have the agent refuse new prompts at a cap, however it was started")
    .option("--no-hooks", "take those hooks out")
    .action(add);
  command.command("list").description("List the accounts").option("--json", "print JSON").action(list);
  command
    .command("order")
    .description("Set a provider's default account and its fallback chain")
    .argument("<default>")
    .argument("[fallbacks...]")
    .addOption(providerOption("for accounts that are not registered"))
    .action(async (first: string, rest: string[], options: { provider?: Provider }) => {
      const provider = await orderAccounts(documentFolder(), [first, ...rest], options.provider);
      say(`${provider}: ${[first, ...rest].join(", then ")}`);
    });
  command
    .command("remove")
    .description("Forget an account, with its caps, routing, reading, status line and hooks; its login stays")
    .argument("<name>")
    .action(async (slug: string) => {
      const [busy] = await harnessesAtWork(slug);
      if (busy) {
        throw new Error(
          `harness ${busy} has work on ${slug}, which would go on with no cap; first run policygen stop ${busy}`,
        );
      }
      await removeAccount(documentFolder(), slug);
      say(`Removed ${slug}.`);
    });
}
