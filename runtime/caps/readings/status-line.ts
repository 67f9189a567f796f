import { currentTime, openDocuments } from "../../../generated/ts/spend-cap.node.ts";
import { asObject, parseJsonObject } from "../../system/lines.ts";
import { printable } from "../../system/terminal.ts";
import { standingOf } from "../view.ts";

const NOTES = {
  capped: "CAPPED",
  exhausted: "used up",
  stale: "stale",
  unreadable: "rules file broken",
  clear: "",
  "no-caps": "",
};

/** One line for Claude Code to show: the model, the account, each window with its cap, and any hold. */
export function statusLine(directory: string, slug: string, input: Buffer | string = ""): string {
  const { state, usage } = standingOf(openDocuments(directory), slug, false, currentTime());
  const windows = usage.flatMap(({ key, used_pct, cap_pct }) => {
    const cap = cap_pct === null ? "" : ` (stop at ${cap_pct}% left)`;
    return used_pct === null ? [] : [`${key} ${Math.floor(used_pct)}% used${cap}`];
  });
  const model = asObject(parseJsonObject(input)?.model)?.display_name;
  const parts = [
    typeof model === "string" && model,
    slug,
    ...(windows.length > 0 ? windows : ["no reading yet"]),
    NOTES[state],
  ];
  return printable(parts.filter(Boolean).join(" · "));
}
