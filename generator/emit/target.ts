import type { Program } from "../lower/program.ts";

export const TARGET_IDS = ["ts", "sh", "py", "go"] as const;
export type TargetId = (typeof TARGET_IDS)[number];

/** Where each target writes. TypeScript's tests are apart, so that its modules compile without vitest. */
export const TARGET_FOLDERS = { ts: ["ts", "ts-tests"], sh: ["sh"], py: ["py"], go: ["go"] } as const;

/** Every path at which a build may have written a file for this policy, or with "*" for none. It removes no other. */
export function outputPaths(policy: string): string[] {
  if (policy === "*") return ["go/go.mod"];
  const [module, folder] = [policy.replaceAll("-", "_"), policy.replaceAll("-", "")];
  return [
    ...["ts", "node.ts", "test.ts"].map((end) => `ts/${policy}.${end}`),
    `ts-tests/${policy}.test.ts`,
    ...["sh", "test.sh", "bats"].map((end) => `sh/${policy}.${end}`),
    ...[module, `test_${module}`].map((name) => `py/${name}.py`),
    ...["policy", "convert", "json", "support", "policy_test"].map((name) => `go/${folder}/${name}.go`),
    `fixtures/${policy}.jsonl`,
    `docs/${policy}.md`,
  ];
}

export interface OutputFile {
  /** Under the output folder, with forward slashes. */
  readonly path: string;
  readonly text: string;
}

export interface Target {
  /** Whether terms may hold an `if`. Otherwise each becomes a statement. */
  readonly conditionals: boolean;
  /** Whether its readers know `placeAmong`. */
  readonly keysTexts?: boolean;
  /**
   * The policy's code and its fixture runner, at some of `outputPaths`. Each file has `banner(policy)` in a
   * comment within its first three lines: that is how a build knows its own files from the user's.
   * Throws PolicyError where two public names collide.
   */
  emit(program: Program): OutputFile[] | Promise<OutputFile[]>;
  /** What the output folder `out` needs once, whichever policies are in it. Each file has `SHARED_BANNER`. */
  shared?(out: string): OutputFile[];
}
