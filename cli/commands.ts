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
  {
    name: "test",
    summary: "Run fixtures and random inputs through every target",
    load: () => import("./commands/test.ts"),
  },
  { name: "eval", summary: "Ask a decision, for each JSON line on stdin", load: () => import("./commands/eval.ts") },
  { name: "diff", summary: "List the inputs whose answer changes", load: () => import("./commands/diff.ts") },
  { name: "fmt", summary: "Align the tables of policies", load: () => import("./commands/fmt.ts") },
  { name: "path", summary: "Print where a shipped file is installed", load: () => import("./commands/path.ts") },
  // Import and export
  { name: "init", summary: "Start a small working policy", load: () => import("./commands/init.ts") },
  { name: "import", summary: "Make a policy from DMN, CSV or .xlsx", load: () => import("./commands/import.ts") },
  { name: "export", summary: "Write a policy as DMN or CSV", load: () => import("./commands/export.ts") },
  // Spend caps
  { name: "usage", summary: "Record or refresh an account's usage", load: () => import("./commands/usage.ts") },
  { name: "route", summary: "Pick an account that may be used", load: () => import("./commands/route.ts") },
  { name: "exec", summary: "Open a session on an account that may be used", load: () => import("./commands/exec.ts") },
  { name: "run", summary: "Run a job that stops at its cap and resumes", load: () => import("./commands/run.ts") },
  {
    name: "hook",
    summary: "Answer an agent's hook: refuse a prompt at a cap",
    load: () => import("./commands/hook.ts"),
  },
  // Page
  { name: "account", summary: "Add, list, order or remove accounts", load: () => import("./commands/account.ts") },
  { name: "limits", summary: "Set or clear an account's caps", load: () => import("./commands/limits.ts") },
  { name: "status", summary: "Show usage, caps and held tasks", load: () => import("./commands/status.ts") },
  { name: "doctor", summary: "Name each guard that cannot work", load: () => import("./commands/doctor.ts") },
  { name: "ui", summary: "Serve the limits and budgets page", load: () => import("./commands/ui.ts") },
  // Run budgets
  { name: "daemon", summary: "Supervise the harnesses in harness.toml", load: () => import("./commands/daemon.ts") },
  { name: "list", summary: "Show each harness's state and what comes next", load: () => import("./commands/list.ts") },
  {
    name: "describe",
    summary: "Show counters against their caps, and every hold",
    load: () => import("./commands/describe.ts"),
  },
  { name: "start", summary: "Enable a harness and start it now", load: () => import("./commands/start.ts") },
  { name: "stop", summary: "Stop a harness and disable it", load: () => import("./commands/stop.ts") },
  { name: "trigger", summary: "Fire a one-shot harness", load: () => import("./commands/trigger.ts") },
  { name: "runs", summary: "Show the run ledger", load: () => import("./commands/runs.ts") },
  {
    name: "report",
    summary: "Show what finished, failed, is held or was lost, and its cost",
    load: () => import("./commands/report.ts"),
  },
  { name: "logs", summary: "Print a harness run's output", load: () => import("./commands/logs.ts") },
  { name: "notify", summary: "Set or test the command that gets events", load: () => import("./commands/notify.ts") },
  { name: "mcp", summary: "Serve a read-only view of run budgets to agents", load: () => import("./commands/mcp.ts") },
  // Provider errors
  {
    name: "classify",
    summary: "Classify a provider error on stdin, and read its reset time",
    load: () => import("./commands/classify.ts"),
  },
];
