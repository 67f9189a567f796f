import type { Command } from "commander";
import { documentFolder } from "../../generated/ts/spend-cap.node.ts";
import { print, printable, printJson } from "../../runtime/system/terminal.ts";
import { budgetSection } from "../../runtime/ui/doctor/budgets.ts";
import type { Section } from "../../runtime/ui/doctor/finding.ts";
import { noticeSection } from "../../runtime/ui/doctor/notices.ts";
import { spendCapSection } from "../../runtime/ui/doctor/spend-caps.ts";
import { countText } from "../../runtime/ui/status/words.ts";
import { ExitCode } from "../exit.ts";

interface Options {
  readonly config?: string;
  readonly json?: boolean;
}

async function sections(options: Options): Promise<Section[]> {
  const found = [await spendCapSection(documentFolder()), await budgetSection(options.config), noticeSection()];
  return found.filter((section) => section !== undefined);
}

function lines({ title, summary, notes = [], findings }: Section): string[] {
  return [
    `${title}: ${summary}; ${findings.length > 0 ? countText(findings.length, "finding") : "nothing to fix"}`,
    ...notes.map((note) => `  ${note}`),
    ...findings.flatMap(({ subject, kind, problem, remedy }) => [
      `  ${kind}: ${subject}: ${problem}`,
      `    remedy: ${remedy}`,
    ]),
  ];
}

export function define(command: Command): void {
  command
    .option("--config <file>", "the harness.toml to check")
    .option("--json", "print JSON")
    .action(async (options: Options) => {
      const checked = await sections(options);
      const findings = checked.flatMap(({ title, findings }) => findings.map((one) => ({ section: title, ...one })));
      if (options.json)
        printJson({ ok: findings.length === 0, findings, notes: checked.flatMap(({ notes = [] }) => notes) });
      else print(checked.flatMap(lines).map(printable).join("\n"));
      if (findings.length > 0) process.exitCode = ExitCode.found;
    });
}
