import type { Command } from "commander";
import { checkFolder } from "../../generator/build.ts";
import { diagnosticJson, isProblem, PolicyError, renderDiagnostics } from "../../generator/diagnostic.ts";
import { policyHash } from "../../generator/emit/hash.ts";
import { withProgress } from "../progress.ts";

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

async function check(folder: string, { json }: { json?: boolean }): Promise<void> {
  const { policies, diagnostics } = await withProgress((progress) => checkFolder(folder, progress));
  const failure = diagnostics.some(isProblem) ? new PolicyError(diagnostics) : undefined;
  if (json) {
    console.log(
      JSON.stringify({
        ok: !failure,
        policies: policies.map(({ name }) => name),
        hashes: Object.fromEntries(policies.map((policy) => [policy.name, policyHash(policy)])),
        diagnostics: diagnostics.map(diagnosticJson),
      }),
    );
    process.exitCode = failure?.exitCode;
    return;
  }
  if (failure) throw failure;
  if (diagnostics.length > 0) console.error(renderDiagnostics(diagnostics));
  for (const { name, tables, examples, invariants } of policies) {
    const tested = invariants.filter(({ onlyTested }) => onlyTested).length;
    const caveat = tested > 0 ? ` (${tested} tested, not proven)` : "";
    const held = `${counted(examples.length, "example")} and ${counted(invariants.length, "invariant")} hold${caveat}`;
    console.log(`${name}: ${counted(tables.length, "table")} with no gap or forbidden overlap; ${held}`);
  }
}

export function define(command: Command): void {
  command
    .argument("[dir]", "a policy's folder, or a folder of them", "schema")
    .option("--json", "print the result as JSON")
    .action(check);
}
