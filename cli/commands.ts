import type { Command } from "commander";

export interface CommandEntry {
  readonly name: string;
  readonly summary: string;
  readonly load: () => Promise<{ define(command: Command): void }>;
}

export const commands: readonly CommandEntry[] = [
  // Compiler
  // Import and export
  // Spend caps
  // Page
  // Run budgets
  // Provider errors
];
