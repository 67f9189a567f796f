import { type Command, InvalidArgumentError, Option } from "commander";
import { diagnosticJson, PolicyError, renderDiagnostics } from "../../generator/diagnostic.ts";
import { HIT_POLICY_HELP, parseHitPolicy } from "../../generator/foreign/hit-policy.ts";
import { type ImportOptions, importFile } from "../../generator/import/import.ts";
import { describeFields } from "../../generator/ir/describe.ts";
import type { HitPolicy } from "../../generator/ir/policy.ts";
import { describeReplaced } from "../../generator/starter/replace.ts";
import { refuseExisting, savePolicy } from "../../generator/starter/save.ts";
import { withProgress } from "../progress.ts";

interface Options extends ImportOptions {
  readonly out: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

async function run(path: string, options: Options): Promise<void> {
  const { out } = options;
  if (!options.force) refuseExisting(out);
  const { texts, policy, notes, findings } = await withProgress((progress) => importFile(path, options, progress));
  const replaced = savePolicy(out, texts);
  if (replaced) console.error(`${describeReplaced(replaced)}\n`);
  const decisions = policy.decisions.map(({ name }) => name);
  const inputs = describeFields(policy.inputs).map(({ path, holds }) => ({ name: path, type: holds }));
  if (options.json) {
    const diagnostics = [...notes, ...findings].map(diagnosticJson);
    console.log(JSON.stringify({ ok: findings.length === 0, decisions, inputs, diagnostics, replaced }));
  } else {
    if (notes.length > 0) console.error(`${renderDiagnostics(notes)}\n`);
    console.log(
      `Wrote ${out}, with the decision${decisions.length === 1 ? "" : "s"} ${decisions.map((name) => JSON.stringify(name)).join(", ")}.`,
    );
    if (inputs.length > 0) console.log("Its inputs, whose types you can change in schema.json:");
    for (const { name, type } of inputs) console.log(`  ${JSON.stringify(name)}: ${type}`);
  }
  if (findings.length > 0) throw new PolicyError(findings);
}

function hitPolicy(text: string): HitPolicy {
  const hit = parseHitPolicy(text);
  if (!hit) throw new InvalidArgumentError(HIT_POLICY_HELP);
  return hit;
}

function delimiter(text: string): string {
  const character = /^(tab|\\t)$/.test(text) ? "\t" : text;
  if (!/^[^"\n\r]$/.test(character)) throw new InvalidArgumentError("Give one character, or tab.");
  return character;
}

const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export function define(command: Command): void {
  command
    .argument("<file>", "a DMN model, or a table in a CSV or .xlsx file")
    .requiredOption("--out <dir>", "the new policy's folder")
    .option("--force", "replace a policy that is already there, and keep a copy of it")
    .option(
      "--decision <name>",
      "sheet: the decision's name (default: the file's). DMN: import only this one; repeatable",
      repeated,
    )
    .option("--loose", "DMN: go on where allowed values cannot be enforced, or a value is not of its declared type")
    .option("--encoding <name>", "the file's encoding, such as windows-1252 (default: the declared one, or UTF-8)")
    .option("--hit <policy>", "sheet: the hit policy (default: UNIQUE, or FIRST if rows overlap)", hitPolicy)
    .option("--output <column>", "sheet: an output column; repeatable (default: the last)", repeated)
    .option("--input <column>", "sheet: a column that is an input just as it stands; repeatable", repeated)
    .option("--across <name>", "sheet: the input whose values head the last columns, as in a price matrix")
    .option("--sheet <name>", ".xlsx: which sheet, if there are several")
    .option("--priority <values>", "sheet: the first output's values, highest first and with commas between")
    .option("--delimiter <character>", "CSV: what separates cells (default: found from the file)", delimiter)
    .addOption(new Option("--decimal <mark>", "sheet: the decimal mark").choices([".", ","]))
    .addOption(new Option("--dates <order>", "sheet: how to read 01/02/2024").choices(["dmy", "mdy"]))
    .option("--json", "print the result as JSON")
    .action(run);
}
