import type { Answer } from "../interpret/fixture.ts";
import { counted } from "../limits.ts";
import { brief, cell, code, markdownTable, printable } from "./quoting.ts";
import { type Cause, type DecisionReplay, hasReplayChanged, type PolicyReplay } from "./replay.ts";
import { notices } from "./report.ts";

type Show = (text: string) => string;

const SAME_RULES = "No recorded answer changes: no decision that these inputs ask was edited.";

const CAUSES = {
  expression: "an expression changes, and no row",
  "now-refused": "the input is now refused",
  "now-accepted": "the input was refused before",
  other: "other rows",
} as const;

function causeText(cause: Cause, show: Show): string {
  if (cause.kind !== "rows") return CAUSES[cause.kind];
  const [before, after] = [cause.before, cause.after].map((rows) => {
    if (!rows) return "not consulted";
    return rows.length === 0 ? "no row" : `${rows.length === 1 ? "row" : "rows"} ${rows.map(show).join(", ")}`;
  });
  return `${show(cause.table)}: ${before === after ? before : `${before} -> ${after}`}`;
}

const answerText = (answer: Answer): string => ("error" in answer ? `refused: ${answer.error}` : brief(answer.value));

function headline({ name, answered, changed }: DecisionReplay, show: Show): string {
  if (answered === 0) return `${show(name)}: edited, but no line has inputs for it`;
  const answers = answered === 1 ? "answer" : "answers";
  return `${show(name)}: ${counted(changed)} of ${counted(answered)} ${answers} ${changed === 1 ? "changes" : "change"}`;
}

function footnotes({ groups, refused, firstRefusal }: DecisionReplay, listed: number, show: Show): string[] {
  const left = groups.length - listed;
  const lines = refused === 1 ? "1 line" : `${counted(refused)} lines, the first of them`;
  return [
    ...(left > 0 ? [`${counted(left)} smaller ${left === 1 ? "group is" : "groups are"} not listed.`] : []),
    ...(firstRefusal ? [`Both versions refuse ${lines} (line ${firstRefusal.line}): ${show(firstRefusal.error)}`] : []),
  ];
}

/** Each decision lists at most `most` groups. */
export function replayText(replay: PolicyReplay, most: number): string {
  const blocks = replay.decisions.map((decision) => {
    const groups = decision.groups.slice(0, most);
    const width = counted(groups[0]?.count ?? 0).length;
    const lines = groups.flatMap(({ cause, count, first }) => [
      `${counted(count).padStart(width)}  ${causeText(cause, String)}`,
      ...[
        `line ${first.line}: ${brief(first.input)}`,
        `before: ${answerText(first.before)}`,
        `after:  ${answerText(first.after)}`,
      ].map((line) => `${" ".repeat(width)}    ${line}`),
    ]);
    return [headline(decision, String), ...[...lines, ...footnotes(decision, most, String)].map((line) => `  ${line}`)];
  });
  const parts = [notices(replay, String), ...blocks].filter(({ length }) => length > 0);
  return parts.map((lines) => lines.map(printable).join("\n")).join("\n\n") || SAME_RULES;
}

export function replayMarkdown(replay: PolicyReplay, most: number, room: number): string {
  const heads = ["Lines", "Cause", "Example", "Before", "After"];
  const blocks = replay.decisions.flatMap((decision) => {
    const rows = decision.groups
      .slice(0, most)
      .map(({ cause, count, first }) => [
        counted(count),
        causeText(cause, cell),
        ...[brief(first.input), answerText(first.before), answerText(first.after)].map(cell),
      ]);
    const { table, leftOut } = markdownTable(heads, rows, room / replay.decisions.length);
    return [`### ${headline(decision, code)}`, table, ...footnotes(decision, rows.length - leftOut, code)];
  });
  const list = notices(replay, code).map((line) => `- ${line}`);
  return [list.join("\n"), ...blocks].filter(Boolean).join("\n\n") || SAME_RULES;
}

export function replayJson(replay: PolicyReplay): object {
  const decisions = replay.decisions.map(({ firstRefusal, groups, ...counts }) => ({
    ...counts,
    first_refusal: firstRefusal,
    groups: groups.map(({ cause, count, first }) => ({ ...cause, count, first })),
  }));
  return { changed: hasReplayChanged(replay) ?? null, ...replay, decisions };
}
