import { accountOverview } from "../../../generated/ts/spend-cap.node.ts";
import { asObject, parseJsonObject } from "../../system/lines.ts";
import { printable } from "../../system/terminal.ts";

/** One line for Claude Code to show: the model, the account, each window with its cap, and any hold. */
export function statusLine(directory: string, slug: string, input: Buffer | string = ""): string {
  const { status, usage } = accountOverview(slug, directory);
  const windows = usage.flatMap(({ key, used_pct, cap_pct }) => {
    const cap = cap_pct === null ? "" : ` (stop at ${cap_pct}% left)`;
    return used_pct === null ? [] : [`${key} ${Math.floor(used_pct)}% used${cap}`];
  });
  const model = asObject(parseJsonObject(input)?.model)?.display_name;
  const note = { capped: "CAPPED", stale: "stale", unreadable: "rules file broken", clear: "", "no-caps": "" }[
    status.status
  ];
  const parts = [
    typeof model === "string" && model,
    slug,
    ...(windows.length > 0 ? windows : ["no reading yet"]),
    note,
  ];
  return printable(parts.filter(Boolean).join(" · "));
}
