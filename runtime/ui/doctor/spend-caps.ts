import { accessSync, constants } from "node:fs";
import { currentTime, openDocuments } from "../../../generated/ts/spend-cap.node.ts";
import type { Documents } from "../../../generated/ts/spend-cap.ts";
import { twinOf } from "../../caps/accounts/billing.ts";
import type { Account, Registry } from "../../caps/accounts/registry.ts";
import { NO_SHARE } from "../../caps/guard/holds.ts";
import { unknownSlugs } from "../../caps/limits/rules.ts";
import { type Overview, overview } from "../../caps/overview.ts";
import { attemptsPath, readAttempts } from "../../caps/readings/attempts.ts";
import { probes, Verdict } from "../../caps/router/verdict.ts";
import type { AccountView } from "../../caps/view.ts";
import { shellQuote } from "../../system/shell.ts";
import { BrokenFileError } from "../../system/store/errors.ts";
import { readJson } from "../../system/store/read.ts";
import { countText } from "../status/words.ts";
import type { Finding, Section } from "./finding.ts";
import { addCommand, disarmed, type Fault, hookFault, sourceFault, unmeasurable } from "./sources.ts";

/** With a shorter staleness bound a reading is old before it can stop a job. */
const SHORTEST_BOUND_S = 1;

const capsOf = (view: AccountView): AccountView["usage"] => view.usage.filter((window) => window.cap_pct !== null);

/** An idle account that is refreshed by a probe has an old reading as a matter of course, so that alone is no fault. */
function staleFault(view: AccountView, account: Account | undefined, documents: Documents): Fault | undefined {
  const slug = view.account;
  const attempts = readAttempts(documents.folder, slug);
  const subject = { slug, account, provider: view.provider ?? "" };
  const { backoff, rules, status } = new Verdict(documents, subject, "new", attempts, currentTime());
  if (rules.bound_s < SHORTEST_BOUND_S) {
    return disarmed(
      `with stale_after_s at ${rules.bound_s}, no reading stays fresh long enough to stop a job`,
      "raise or remove it",
    );
  }
  if (view.status !== "stale") return undefined;
  // The policy's warning, without its heading and its general remedy.
  const problem = status.warning?.replace(/^spend-cap: stale: |; [^;]*$/g, "") ?? "";
  const stale = (remedy: string): Fault => ({ kind: "stale", problem, remedy });
  if (!account) return stale(`${addCommand(slug)} --provider claude|codex, so that it can be refreshed`);
  if (!probes(account)) return stale("make its refresh report every capped window, with the present time");
  if (backoff.earned_s !== null && attempts.probe_failure === "no-share")
    return unmeasurable(NO_SHARE.cause, NO_SHARE.remedy);
  if (backoff.earned_s !== null) {
    const remedy = `run an agent that prints its usage, or ${addCommand(slug)} --refresh-command CMD`;
    return unmeasurable("its last job printed no reading, and was stopped", remedy);
  }
  if (view.freshness === "old" || view.freshness === "fresh") return undefined;
  return stale(
    `policygen exec --account ${shellQuote(slug)} -- ${account.provider}, or policygen run: either takes a reading`,
  );
}

function twinFault(registry: Registry, account: Account): Fault | undefined {
  const twin = twinOf(registry, account);
  const remedy = `${addCommand(account.slug)} --config-dir FOLDER, or remove one of them`;
  return twin && disarmed(`${twin.slug} has the same folder, so its work bills this login past these caps`, remedy);
}

/** Without the folder no reading is stored, and without attempts.json no probe is rationed. */
function storeFindings(directory: string): Finding[] {
  try {
    accessSync(directory, constants.W_OK);
    readJson(attemptsPath(directory));
    return [];
  } catch (error) {
    if (error instanceof BrokenFileError) {
      return [{ subject: error.path, kind: "unreadable", problem: error.problem, remedy: "delete the file" }];
    }
    const { code, message } = error as NodeJS.ErrnoException;
    const fault = unmeasurable(`readings cannot be stored: ${message}`, "give yourself the right to write there");
    return code === "ENOENT" ? [] : [{ subject: directory, ...fault }];
  }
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

/** Each cap or hook that is disarmed or cannot be measured. A cap that has fired is working, and is no finding. */
export async function spendCapSection(directory: string): Promise<Section> {
  // Before any refresh, which would set a broken file aside.
  const before = overview(directory, currentTime());
  const files = [...fileFindings(before), ...storeFindings(directory)];
  const registry: Registry = before.registry ?? new Map();
  const sourceFaults = new Map<string, Fault | undefined>();
  for (const view of before.views) {
    const account = registry.get(view.account);
    if (!account || capsOf(view).length === 0) continue;
    sourceFaults.set(
      account.slug,
      twinFault(registry, account) ?? (await sourceFault(account, directory, view.status === "stale")),
    );
  }
  const { views } = overview(directory, currentTime());
  const documents = openDocuments(directory);
  const caps = views
    .filter((view) => capsOf(view).length > 0)
    .flatMap((view) => {
      const fault = sourceFaults.get(view.account) ?? staleFault(view, registry.get(view.account), documents);
      const subject = `${view.account} ${capsOf(view).map((window) => window.key)}`;
      return [...(fault ? [{ subject, ...fault }] : []), ...absentWindows(view)];
    });
  const hooks = [...registry.values()].flatMap((account) => {
    const fault = hookFault(account);
    return fault ? [{ subject: `${account.slug} hooks`, ...fault }] : [];
  });
  const notes = views.flatMap((view) =>
    capsOf(view)
      .filter(({ paced, used_pct, reset_at }) => paced && used_pct !== null && reset_at === null)
      .map(({ key }) => `${view.account} ${key}: no reset time is known, so the plain cap applies without its pace`),
  );
  const summary = `${countText(views.length, "account")}, ${countText(views.flatMap(capsOf).length, "cap")}`;
  return { title: "Spend caps", summary, notes, findings: [...files, ...caps, ...hooks] };
}
