import type { Command } from "commander";

export interface CommandEntry {
  readonly name: string;
  readonly summary: string;
  readonly load: () => Promise<{ define(command: Command): void }>;
}

export const commands: readonly CommandEntry[] = [
  // Compiler
  { name: "build", summary: "Prove policies and generate their code", load: () => import("./commands/build.ts") },
  {
    name: "check",
    summary: "Run the proof, the examples and the invariants",
    load: () => import("./commands/check.ts"),
  },
  { name: "eval", summary: "Ask a decision, for each JSON line on stdin", load: () => import("./commands/eval.ts") },
  { name: "path", summary: "Print where a shipped file is installed", load: () => import("./commands/path.ts") },
  // Import and export
  // Spend caps
  // Page
  // Run budgets
  // Provider errors
  {
    name: "classify",
    summary: "Classify a provider error on stdin, and read its reset time",
    load: () => import("./commands/classify.ts"),
  },
];
