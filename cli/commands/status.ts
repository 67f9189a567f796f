import type { Command } from "commander";
import { currentTime, documentFolder, spendCapStatus } from "../../generated/ts/spend-cap.node.ts";
import { print, printJson, showsColour, warn } from "../../runtime/system/terminal.ts";
import { nowOption } from "../options.ts";

async function printVerdict(account: string, nowS: number): Promise<void> {
  const { status, windows, reset_at, description, kill, refuse, release, warning } = spendCapStatus(
    account,
    undefined,
    nowS,
  );
  if (warning !== null) {
    const { overview } = await import("../../runtime/caps/overview.ts");
    const [view] = overview(documentFolder(), nowS, account).views;
    // This answer has no field that says so.
    warn(view?.warning ?? `spend-cap: stale: ${account} was ${view?.held_by} when last read, until ${view?.clears_at}`);
  }
  printJson({ status, windows, reset_at, description, kill, refuse, release });
}

export function define(command: Command): void {
  command
    .argument("[account]", "one account (default: all)")
    .addOption(nowOption())
    .option("--json", "print JSON")
    .action(async (account: string | undefined, options: { now?: number; json?: boolean }) => {
      const nowS = currentTime(options.now);
      if (account !== undefined && options.json) return printVerdict(account, nowS);
      const { otherProblems, overview } = await import("../../runtime/caps/overview.ts");
      const found = overview(documentFolder(), nowS, account);
      const warnings = new Set(found.views.flatMap((view) => view.warning ?? []));
      for (const line of [...warnings, ...(account === undefined ? otherProblems(found) : [])]) warn(line);
      const { heldHarnesses } = await import("../../runtime/ui/status/harnesses.ts");
      const held = found.views.every((view) => view.release) ? [] : await heldHarnesses(warn);
      const heldOn = (slug: string): string[] =>
        held.flatMap(({ name, accounts }) => (accounts.includes(slug) ? [name] : []));
      if (options.json)
        return printJson(found.views.map((view) => Object.assign(view, { harnesses: heldOn(view.account) })));
      if (found.views.length === 0) return warn("No accounts yet: policygen account add NAME --provider claude|codex");
      const { statusTable } = await import("../../runtime/ui/status/table.ts");
      print(statusTable(found.views, nowS, showsColour(), held));
    });
}
