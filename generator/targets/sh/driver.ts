import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import adapter from "../../../templates/sh/adapter.hbs";
import type { ShellOutcome } from "../../interpret/fixture.ts";
import type { Decision, Entry, Policy } from "../../ir/policy.ts";
import type { Driver, EntryCall, Prepared, ProcessSpec } from "../driver.ts";
import { firstMissing } from "../process.ts";
import { type ShellEntry, shellNames } from "./names.ts";
import { shellWord } from "./syntax.ts";

const withoutNewline = (text = ""): string => text.replace(/\n$/, "");

/** All calls in one shell. Each ends its part of both streams with a NUL, which no shell text holds. */
async function enter(
  library: string,
  policy: Policy,
  entry: ShellEntry,
  calls: readonly EntryCall[],
): Promise<ShellOutcome[]> {
  const { folder, clock } = policy.bindings;
  const { variables } = entry.shell;
  const script = adapter({
    library: shellWord(library),
    name: shellNames(policy).entries.get(entry),
    variables,
    calls: calls.map((call) => ({
      settings: [
        ...(folder ? [`${folder.variable}=${shellWord(call.folder)}`] : []),
        ...(clock ? [`${clock.variable}=${call.now}`] : []),
      ],
      arguments: call.arguments.map((value) => shellWord(typeof value === "string" ? value : JSON.stringify(value))),
    })),
  });
  const running = promisify(execFile)("bash", ["-s"], { maxBuffer: Infinity });
  running.child.stdin?.on("error", () => {}).end(script);
  const { stdout, stderr } = await running;
  const [fields, messages] = [stdout.split("\0"), stderr.split("\0")];
  const width = 2 + variables.length;
  return calls.map((_, index) => {
    const [printed, code, ...values] = fields.slice(index * width, (index + 1) * width);
    return {
      stdout: withoutNewline(printed),
      stderr: withoutNewline(messages[index]),
      code: Number(code),
      variables: Object.fromEntries(variables.map((name, at) => [name, values[at] ?? ""])),
    };
  });
}

export const shellDriver: Driver = {
  missing: () => firstMissing("bash", "awk"),
  async prepare(folder: string): Promise<Prepared> {
    const libraryOf = (policy: Policy): string => join(folder, "sh", `${policy.name}.sh`);
    return {
      decide: (policy: Policy, decision: Decision): ProcessSpec => ({
        command: "bash",
        args: ["--norc", "-euc", `. "$0"; ${shellNames(policy).evalName} "$1"`, libraryOf(policy), decision.name],
      }),
      enter: (policy: Policy, entry: Entry, calls: readonly EntryCall[]) =>
        enter(libraryOf(policy), policy, entry as ShellEntry, calls),
    };
  },
};
