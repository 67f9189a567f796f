import type { Json } from "../ir/type.ts";
import { conditionText } from "./conditions.ts";
import type { Region } from "./cubes.ts";
import type { DecisionDiff } from "./decisions.ts";
import { hasChanged, type PolicyDiff } from "./diff.ts";

/** A pull request's comment holds 65,536 characters. */
const MARKDOWN_ROOM = 50_000;
const MARKDOWN_REGIONS = 50;
const VALUE_WIDTH = 1000;
const NO_CHANGE = "No answer changes.";

const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** `--json` has the whole of a value that is too long to read. */
function brief(json: Json): string {
  const text = JSON.stringify(json);
  return text.length > VALUE_WIDTH
    ? `${text.slice(0, VALUE_WIDTH).replace(/\p{Cs}$/u, "")}... (${text.length} characters)`
    : text;
}

/** Users' text as a code span, in which Markdown, HTML, mentions and links are all inert. */
function code(text: string): string {
  const fence = "`".repeat(1 + (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0));
  const padding = /^[` ]|[` ]$|^$/.test(text) ? " " : "";
  return fence + padding + printable(text) + padding + fence;
}

/** In a table, a pipe ends the cell even within a code span. A backslash before its escape would undo that. */
const cell = (text: string): string =>
  code(text).replace(/\\*\|/g, (run) => (run.length > 1 ? `${run.slice(0, -1)}\\u007c` : "\\|"));

function whereText({ where, all }: Region, show: (text: string) => string): string {
  const conditions = where.map((condition) => show(conditionText(condition))).join(" and ");
  if (all) return conditions || "every input";
  return conditions ? `some inputs with ${conditions}` : "some inputs";
}

function headline({ name, through, regions, rest }: DecisionDiff, show: (text: string) => string): string {
  const subject = show(name) + (through.length > 0 ? ` (uses ${through.map(show).join(", ")})` : "");
  if (regions.length === 0) return `${subject}: could not decide whether its answers change`;
  const count = `${rest === "unchanged" ? "" : "at least "}${regions.length}`;
  return `${subject}: ${count} ${regions.length === 1 ? "region changes" : "regions change"}`;
}

function remainder({ regions, rest }: DecisionDiff): string[] {
  if (regions.length === 0 || rest === "unchanged") return [];
  return [
    rest === "more" ? "More inputs change than are listed." : "Could not decide whether other inputs change too.",
  ];
}

/** What changes apart from answers, a line each. */
function notices({ inputs, added, removed, bindings }: PolicyDiff, show: (text: string) => string): string[] {
  return [
    ...inputs.map(({ input, before, after }) => {
      if (before !== null && after !== null)
        return `input ${show(input)} was ${show(before)}, and is now ${show(after)}`;
      return after === null ? `input ${show(input)} is removed` : `input ${show(input)} is new: ${show(after)}`;
    }),
    ...added.map((name) => `decision ${show(name)} is new`),
    ...removed.map((name) => `decision ${show(name)} is removed`),
    ...bindings.map((name) => `binding ${show(name)} changes`),
  ];
}

export function diffText(diff: PolicyDiff): string {
  if (hasChanged(diff) === false) return NO_CHANGE;
  const blocks = diff.decisions.map((decision) => {
    const regions = decision.regions.flatMap((region) => [
      `  ${whereText(region, String)}`,
      `    example: ${brief(region.example)}`,
      `    before:  ${brief(region.before)}`,
      `    after:   ${brief(region.after)}`,
    ]);
    return [headline(decision, String), ...regions, ...remainder(decision).map((line) => `  ${line}`)];
  });
  return [notices(diff, String), ...blocks]
    .filter(({ length }) => length > 0)
    .map((lines) => lines.map(printable).join("\n"))
    .join("\n\n");
}

export function diffMarkdown(diff: PolicyDiff): string {
  if (hasChanged(diff) === false) return NO_CHANGE;
  const share = MARKDOWN_ROOM / diff.decisions.length;
  const blocks = diff.decisions.flatMap((decision) => {
    let room = share;
    const rows: string[] = [];
    for (const region of decision.regions.slice(0, MARKDOWN_REGIONS)) {
      const values = [region.example, region.before, region.after].map((json) => cell(brief(json)));
      const row = `| ${[whereText(region, cell), ...values].join(" | ")} |`;
      room -= row.length;
      if (room < 0 && rows.length > 0) break;
      rows.push(row);
    }
    const left = decision.regions.length - rows.length;
    return [
      `### ${headline(decision, code)}`,
      rows.length > 0 ? ["| Inputs | Example | Before | After |", "| --- | --- | --- | --- |", ...rows].join("\n") : "",
      left > 0 ? `${left} more are left out here; \`policygen diff\` without \`--markdown\` lists them.` : "",
      ...remainder(decision),
    ];
  });
  const list = notices(diff, code).map((line) => `- ${line}`);
  return [list.join("\n"), ...blocks].filter(Boolean).join("\n\n");
}

export function diffJson(diff: PolicyDiff): string {
  const decisions = diff.decisions.map(({ name, through, regions, rest }) => ({
    name,
    through,
    regions: regions.map(({ sameAnswers, ...region }) => ({ ...region, same_answers: sameAnswers })),
    rest,
  }));
  return JSON.stringify({ changed: hasChanged(diff) ?? null, ...diff, decisions });
}
