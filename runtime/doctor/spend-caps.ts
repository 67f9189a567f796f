import { existsSync } from "node:fs";
import { PROVIDERS } from "../accounts/providers.ts";
import type { Account } from "../accounts/registry.ts";
import { readStatusLine, settingsPath, shellQuote } from "../accounts/status-line.ts";
import { unknownSlugs } from "../limits/rules.ts";
import { onPath } from "../paths.ts";
import { overview } from "../status/overview.ts";
import type { AccountView } from "../status/view.ts";
import { countText, shownWindows } from "../status/words.ts";
import type { Finding, Section } from "./finding.ts";

type Fault = readonly [problem: string, remedy: string];

function statusLineFault(account: Account): Fault | undefined {
  const install = `policygen account add ${shellQuote(account.slug)} --status-line`;
  const unseen = "so what interactive sessions use goes unseen";
  try {
    const { records, disabled } = readStatusLine(account);
    if (records !== account.slug) {
      const what = records === undefined ? "does not record usage" : `records usage as ${records}`;
      return [`Claude Code's status line ${what}, ${unseen}`, install];
    }
    if (!disabled) return undefined;
    return [`disableAllHooks turns the status line off, ${unseen}`, `remove it from ${settingsPath(account)}`];
  } catch (error) {
    return [(error as Error).message, `fix the file, then ${install}`];
  }
}

/** What keeps a registered account from getting new readings. */
function sourceFault(account: Account): Fault | undefined {
  const add = `policygen account add ${shellQuote(account.slug)}`;
  if (account.refresh.kind === "command") return undefined;
  if (account.refresh.kind === "probe") return account.provider === "claude" ? statusLineFault(account) : undefined;
  if (onPath("codex").length === 0) {
    return [
      "codex is not on the PATH, so its app server cannot be asked",
      `install it, or ${add} --refresh-command CMD`,
    ];
  }
  if (existsSync(account.configDir)) return undefined;
  const remedy = `log in with ${PROVIDERS[account.provider].configVariable} set to it, or ${add} --config-dir FOLDER`;
  return [`its config folder ${account.configDir} does not exist`, remedy];
}

function readingFault(view: AccountView, account: Account | undefined): Fault | undefined {
  if (view.status !== "stale") return undefined;
  const name = shellQuote(view.account);
  const cause = `new work is refused, as ${view.warning?.replace(/^spend-cap: stale: |; [^;]*$/g, "")}`;
  if (!account) return [cause, `policygen account add ${name} --provider claude|codex, so that it can be refreshed`];
  if (account.refresh.kind !== "probe") return [cause, `policygen usage refresh --account ${name}`];
  return [cause, `policygen exec --account ${name} -- ${account.provider}, or policygen run: either takes a reading`];
}

function capFindings(view: AccountView, account: Account | undefined): Finding[] {
  const caps = view.usage.filter((window) => window.cap_pct !== null);
  if (caps.length === 0) return [];
  const finding = (kind: string, keys: string, fault?: Fault): Finding[] =>
    fault ? [{ subject: `${view.account} ${keys}`, kind, problem: fault[0], remedy: fault[1] }] : [];
  const keys = caps.map((window) => window.key).join(",");
  const lacking = view.status === "stale" ? [] : caps.filter((window) => window.used_pct === null);
  const reported = shownWindows(view).flatMap((window) => (window.used_pct === null ? [] : [window.key]));
  return [
    ...finding("unmeasurable", keys, account && sourceFault(account)),
    ...finding("stale", keys, readingFault(view, account)),
    ...finding("unmeasurable", keys, probeFault(view)),
    ...lacking.flatMap(({ key }) =>
      finding("disarmed", key, [
        `the account's reading has no ${key} window, so this cap can never fire`,
        `policygen limits clear ${shellQuote(view.account)} ${key}${reported.length > 0 ? `, and cap ${reported.join(" or ")}` : ""}`,
      ]),
    ),
  ];
}

function probeFault({ tasks }: AccountView): Fault | undefined {
  const silent = tasks.find((task) => task.reason === "unmeasurable");
  const remedy = "run the agent with --output-format stream-json --verbose, or give the account a --refresh-command";
  return silent && [`${silent.command} (pid ${silent.pid}) is parked, as it printed no reading`, remedy];
}

/** Each cap that is disarmed or cannot be measured. A cap that has fired is working, and is no finding. */
export function spendCapSection(directory: string, nowS: number): Section {
  const { views, registry, rules, broken } = overview(directory, nowS);
  const findings: Finding[] = broken.map(({ path, problem, remedy }) => {
    const kind = rules.some((file) => file.path === path) ? "disarmed" : "unreadable";
    return { subject: path, kind, problem, remedy };
  });
  for (const file of rules) {
    for (const slug of unknownSlugs(file, registry)) {
      const name = shellQuote(slug);
      findings.push({
        subject: slug,
        kind: "unknown-account",
        problem: `${file.path} names it and accounts.json does not, so routing fails and a cap on it guards nothing`,
        remedy: `policygen account add ${name} --provider ${file.provider}, or policygen account remove ${name}`,
      });
    }
  }
  for (const view of views) findings.push(...capFindings(view, registry?.get(view.account)));
  const caps = views.flatMap((view) => view.usage).filter((window) => window.cap_pct !== null).length;
  return { title: "Spend caps", summary: `${countText(views.length, "account")}, ${countText(caps, "cap")}`, findings };
}
