import type { Command } from "commander";
import { accountLimits, currentTime, documentFolder } from "../../generated/ts/spend-cap.node.ts";
import type { Provider } from "../../runtime/caps/accounts/providers.ts";
import { clearCaps, setCap } from "../../runtime/caps/limits/limits.ts";
import { parsePercent } from "../../runtime/caps/limits/range.ts";
import { unknownSlugs } from "../../runtime/caps/limits/rules.ts";
import { otherProblems, overview } from "../../runtime/caps/overview.ts";
import type { AccountView } from "../../runtime/caps/view.ts";
import { print, printable, warn } from "../../runtime/system/terminal.ts";
import { capText, leftText } from "../../runtime/ui/status/words.ts";
import { providerOption } from "../options.ts";

/** Prints the caps that now apply, which is what both rules files say together, and whatever stands in their way. */
function report(account: string): AccountView {
  const found = overview(documentFolder(), currentTime(), account);
  const view = found.views[0] as AccountView;
  const caps = view.usage.flatMap(({ key, cap_pct, left_pct, paced }) => {
    const left = left_pct === null ? "no reading" : `${leftText(left_pct)} remaining`;
    return cap_pct === null ? [] : [`${key} ${capText(cap_pct, paced)} (now: ${left})`];
  });
  print(printable(`${account}: ${caps.length > 0 ? `${caps.join(", ")}; ${view.state}` : "no caps"}`));
  for (const line of [view.warning ?? [], otherProblems(found)].flat()) warn(line);
  for (const file of found.rules) {
    const unknown = unknownSlugs(file, found.registry).join(", ");
    if (unknown) warn(`${file.path} names ${unknown}, not in accounts.json; policygen doctor has the remedy`);
  }
  return view;
}

const onRepair = (path: string, removed: string): void =>
  warn(`Removed from ${path}, as it was no valid cap: ${removed}`);

export function define(command: Command): void {
  command
    .command("set")
    .description("Stop an account when what remains of a window falls to or below a percentage")
    .argument("<account>")
    .argument("<window>", "5h, 7d or 30d")
    .argument("<pct>", "the percent REMAINING: 10 stops the account at 90% used")
    .addOption(providerOption("write to this provider's rules file (default: the account's)"))
    .option("--pace", "release the allowance in equal parts: one a day, or one an hour for 5h")
    .action(
      async (account: string, window: string, typed: string, options: { provider?: Provider; pace?: boolean }) => {
        const { provider, pace: paced = false } = options;
        const pct = parsePercent(typed);
        const before = accountLimits(account).limits;
        const key = await setCap(documentFolder(), { account, window, provider, paced, onRepair }, pct);
        const inForce = report(account).usage.find((state) => state.key === key);
        if (provider && inForce?.cap_pct !== pct) warn(`The other rules file has a larger ${key} cap, which wins.`);
        const wasPaced = before.some((limit) => limit.window.key === key && limit.paced);
        if (wasPaced && !inForce?.paced) warn(`The ${key} cap is no longer paced; add --pace to keep it so.`);
      },
    );
  command
    .command("clear")
    .description("Remove an account's cap on one window, or on all")
    .argument("<account>")
    .argument("[window]")
    .addOption(providerOption("only from this provider's rules file (default: both)"))
    .action(async (account: string, window: string | undefined, { provider }: { provider?: Provider }) => {
      if (!(await clearCaps(documentFolder(), { account, window, provider, onRepair }))) warn("There was no such cap.");
      report(account);
    });
}
