import { conditionText } from "./conditions.ts";
import type { Region } from "./cubes.ts";
import type { DecisionDiff } from "./decisions.ts";
import { hasChanged, type PolicyDiff } from "./diff.ts";
import { brief, cell, code, MARKDOWN_ROOM, markdownTable, printable } from "./quoting.ts";

const NO_CHANGE = "No answer changes.";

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
export function notices(
  {
    inputs = [],
    added,
    removed,
    withdrawn,
    bindings,
  }: Omit<PolicyDiff, "inputs" | "decisions"> & Partial<Pick<PolicyDiff, "inputs">>,
  show: (text: string) => string,
): string[] {
  return [
    ...inputs.map(({ input, before, after }) => {
      if (before !== null && after !== null)
        return `input ${show(input)} was ${show(before)}, and is now ${show(after)}`;
      return after === null ? `input ${show(input)} is removed` : `input ${show(input)} is new: ${show(after)}`;
    }),
    ...added.map((name) => `decision ${show(name)} is new`),
    ...removed.map((name) => `decision ${show(name)} is removed`),
    ...withdrawn.map(({ name, targets }) => `${show(name)} is no longer public in ${targets.join(", ")}`),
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

export function diffMarkdown(diff: PolicyDiff, room: number = MARKDOWN_ROOM): string {
  if (hasChanged(diff) === false) return NO_CHANGE;
  const blocks = diff.decisions.flatMap((decision) => {
    const rows = decision.regions.map((region) => [
      whereText(region, cell),
      ...[region.example, region.before, region.after].map((json) => cell(brief(json))),
    ]);
    const { table, leftOut } = markdownTable(
      ["Inputs", "Example", "Before", "After"],
      rows,
      room / diff.decisions.length,
    );
    return [
      `### ${headline(decision, code)}`,
      table,
      leftOut > 0 ? `${leftOut} more are left out here; \`policygen diff\` without \`--markdown\` lists them.` : "",
      ...remainder(decision),
    ];
  });
  const list = notices(diff, code).map((line) => `- ${line}`);
  return [list.join("\n"), ...blocks].filter(Boolean).join("\n\n");
}

export function diffJson(diff: PolicyDiff): object {
  const decisions = diff.decisions.map(({ name, through, regions, rest }) => ({
    name,
    through,
    regions: regions.map(({ sameAnswers, ...region }) => ({ ...region, same_answers: sameAnswers })),
    rest,
  }));
  return { changed: hasChanged(diff) ?? null, ...diff, decisions };
}
