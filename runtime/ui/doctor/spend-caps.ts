import { existsSync } from "node:fs";
import { currentTime, openDocuments } from "../../../generated/ts/spend-cap.node.ts";
import type { Documents } from "../../../generated/ts/spend-cap.ts";
import { agentOfProvider } from "../../agents/index.ts";
import { statusLineOf } from "../../agents/settings.ts";
import { PROVIDERS } from "../../caps/accounts/providers.ts";
import type { Account } from "../../caps/accounts/registry.ts";
import { unknownSlugs } from "../../caps/limits/rules.ts";
import { type Overview, overview } from "../../caps/overview.ts";
import { readAttempts } from "../../caps/readings/attempts.ts";
import { refreshAccount } from "../../caps/readings/refresh.ts";
import { probes, refreshes, verdictOn } from "../../caps/router/verdict.ts";
import type { AccountView } from "../../caps/view.ts";
import { onPath } from "../../system/paths.ts";
import { shellQuote } from "../../system/shell.ts";
import { countText } from "../status/words.ts";
import type { Finding, Section } from "./finding.ts";

type Fault = Pick<Finding, "kind" | "problem" | "remedy">;

const unmeasurable = (problem: string, remedy: string): Fault => ({ kind: "unmeasurable", problem, remedy });
const addCommand = (slug: string): string => `policygen account add ${shellQuote(slug)}`;
const capsOf = (view: AccountView): AccountView["usage"] => view.usage.filter((window) => window.cap_pct !== null);

function statusLineFault(account: Account): Fault | undefined {
  const setting = statusLineOf(account.provider);
  if (!setting) return undefined;
  const install = `${addCommand(account.slug)} --status-line`;
  const unseen = "so what interactive sessions use goes unseen";
  try {
    const { records, disabledBy } = setting.read(account);
    if (records !== account.slug) {
      const what = records === undefined ? "does not record usage" : `records usage as ${records}`;
      return unmeasurable(`${PROVIDERS[account.provider].title}'s status line ${what}, ${unseen}`, install);
    }
    if (!disabledBy) return undefined;
    const remedy = `remove it from ${setting.path(account)}`;
    return unmeasurable(`${disabledBy} turns the status line off, ${unseen}`, remedy);
  } catch (error) {
    return unmeasurable((error as Error).message, `fix the file, then ${install}`);
  }
}

/** What is wrong with a registered account's source of readings, as far as can be told without asking it. */
function setUpFault(account: Account): Fault | undefined {
  const add = addCommand(account.slug);
  if (probes(account)) return statusLineFault(account);
  if (account.refresh.kind !== "app-server") return undefined;
  const program = agentOfProvider(account.provider)?.program ?? account.provider;
  if (onPath(program).length === 0) {
    return unmeasurable(
      `${program} is not on the PATH, so it cannot be asked`,
      `install it, or ${add} --refresh-command CMD`,
    );
  }
  if (existsSync(account.configDir)) return undefined;
  const remedy = `log in with ${PROVIDERS[account.provider].configVariable} set to it, or ${add} --config-dir FOLDER`;
  return unmeasurable(`its config folder ${account.configDir} does not exist`, remedy);
}

async function refreshFault(account: Account, directory: string): Promise<Fault | undefined> {
  const remedy = `mend it until policygen usage refresh ${shellQuote(account.slug)} works`;
  return refreshAccount(account, directory).then(
    () => undefined,
    (error: Error) => unmeasurable(error.message, remedy),
  );
}

/** An idle account that is refreshed by a probe has an old reading as a matter of course, so that alone is no fault. */
function staleFault(view: AccountView, account: Account | undefined, documents: Documents): Fault | undefined {
  if (view.status !== "stale") return undefined;
  const stale = (remedy: string): Fault => ({ kind: "stale", problem: causeOf(view), remedy });
  if (!account) return stale(`${addCommand(view.account)} --provider claude|codex, so that it can be refreshed`);
  if (!probes(account)) return stale("make its refresh report every capped window, with the present time");
  const { slug, provider } = account;
  const attempts = readAttempts(documents.folder, slug);
  if (verdictOn(documents, { slug, account, provider }, "new", attempts, currentTime()).backoff_s !== null) {
    const remedy = `run an agent that prints its usage, or ${addCommand(slug)} --refresh-command CMD`;
    return unmeasurable("its last job printed no reading, and was stopped", remedy);
  }
  if (view.freshness === "old" || view.freshness === "fresh") return undefined;
  return stale(`policygen exec --account ${shellQuote(slug)} -- ${provider}, or policygen run: either takes a reading`);
}

/** The policy's warning, without its heading and its general remedy. */
function causeOf({ warning }: AccountView): string {
  return warning?.replace(/^spend-cap: stale: |; [^;]*$/g, "") ?? "";
}

function absentWindows(view: AccountView): Finding[] {
  const reported = view.usage.flatMap((window) => (window.used_pct === null ? [] : [window.key]));
  const instead = reported.length > 0 ? `, and cap ${reported.join(" or ")}` : "";
  return capsOf(view)
    .filter((window) => window.used_pct === null && view.checked_at !== null)
    .map(({ key }) => ({
      subject: `${view.account} ${key}`,
      kind: "disarmed",
      problem: `the account's reading has no ${key} window, so this cap cannot fire`,
      remedy: `policygen limits clear ${shellQuote(view.account)} ${key}${instead}`,
    }));
}

function fileFindings({ broken, rules, registry }: Overview): Finding[] {
  const faults = broken.map(({ path, problem, remedy }) => {
    const kind = rules.some((file) => file.path === path) ? "disarmed" : "unreadable";
    return { subject: path, kind, problem, remedy };
  });
  const strangers = rules.flatMap((file) =>
    unknownSlugs(file, registry).map((slug) => ({
      subject: slug,
      kind: "unknown-account",
      problem: `${file.path} names it and accounts.json does not, so routing fails`,
      remedy: `${addCommand(slug)} --provider ${file.provider}, or policygen account remove ${shellQuote(slug)}`,
    })),
  );
  return [...faults, ...strangers];
}

/**
 * Each cap that is disarmed or cannot be measured. A cap that has fired is working, and is no finding. A stale account
 * is refreshed first, as the router would: that is the only test of its refresh.
 */
export async function spendCapSection(directory: string): Promise<Section> {
  const before = overview(directory, currentTime());
  const sourceFaults = new Map<string, Fault | undefined>();
  for (const view of before.views) {
    const account = before.registry?.get(view.account);
    if (!account || capsOf(view).length === 0) continue;
    const isDue = view.status === "stale" && refreshes(account);
    sourceFaults.set(account.slug, setUpFault(account) ?? (isDue ? await refreshFault(account, directory) : undefined));
  }
  const found = overview(directory, currentTime());
  const documents = openDocuments(directory);
  const capFindings = found.views.flatMap((view) => {
    const fault = sourceFaults.get(view.account) ?? staleFault(view, found.registry?.get(view.account), documents);
    const subject = `${view.account} ${capsOf(view).map((window) => window.key)}`;
    return [...(fault ? [{ subject, ...fault }] : []), ...absentWindows(view)];
  });
  const summary = `${countText(found.views.length, "account")}, ${countText(found.views.flatMap(capsOf).length, "cap")}`;
  return { title: "Spend caps", summary, findings: [...fileFindings(found), ...capFindings] };
}
