/** harness.toml, checked and with its defaults filled in. A cap that is not set is null. */
import type { Overlap } from "../../../generated/ts/run-budget.ts";
import type { Agent } from "../../agents/agent.ts";
import type { Price } from "../../agents/meter/totals.ts";

export interface Config {
  /** Absolute. */
  readonly path: string;
  /** Where webhooks and metrics are served. */
  readonly listen: { readonly host: string; readonly port: number } | null;
  /** A PostgreSQL URL, which may hold a password; null is the embedded ledger. */
  readonly databaseUrl: string | null;
  /** The variables that hold a webhook's secret or the way into the ledger. No child inherits them. */
  readonly secretVariables: readonly string[];
  /** This host's name in a shared ledger; null lets the ledger choose one. */
  readonly hostName: string | null;
  /** How long a silent host keeps its slots in a shared ledger. */
  readonly leaseMs: number;
  readonly budget: Budget;
  readonly webhooks: ReadonlyMap<string, Webhook>;
  readonly harnesses: ReadonlyMap<string, Harness>;
  /** Settings that load but have no effect, each with its line. */
  readonly warnings: readonly string[];
}

export interface CostCaps {
  readonly dailyCostUsd: number | null;
  readonly weeklyCostUsd: number | null;
  readonly monthlyCostUsd: number | null;
}

export interface Budget extends CostCaps {
  readonly dayStarts: DayStart;
  /** 1 is Monday and 7 is Sunday. */
  readonly weekStarts: number;
  readonly maxConcurrent: number | null;
  readonly prices: ReadonlyMap<string, Price>;
  readonly groups: ReadonlyMap<string, { readonly maxConcurrent: number | null }>;
}

export interface DayStart {
  readonly timeZone: string;
  /** Minutes after midnight on the wall clock. */
  readonly minute: number;
}

export interface Webhook {
  readonly name: string;
  readonly secret:
    | { readonly kind: "env"; readonly variable: string }
    | { readonly kind: "file"; readonly path: string }
    | { readonly kind: "text"; readonly text: string };
}

export interface Hours {
  /** As written. */
  readonly text: string;
  readonly timeZone: string;
  /** Minutes after the midnight that starts `weekday` (1 is Monday); `to` passes 1440 in an overnight window. */
  readonly windows: readonly { readonly weekday: number; readonly from: number; readonly to: number }[];
}

export type Schedule = { readonly text: string } & (
  | { readonly kind: "cron"; readonly pattern: string; readonly timeZone: string }
  | { readonly kind: "every"; readonly intervalMs: number }
);

export interface Harness extends CostCaps {
  readonly name: string;
  readonly kind: "one-shot" | "resident";
  /** The `harness` key: the agent whose command line is built. */
  readonly preset: Agent | null;
  /** The agent that runs, as far as `harness`, `agent` or the name of `cmd` tells. */
  readonly agent: Agent | null;
  readonly cmd: string;
  readonly args: readonly string[];
  /** Added to the daemon's environment. */
  readonly env: Readonly<Record<string, string>>;
  /** Absolute; by default the folder of the configuration. */
  readonly workdir: string;
  readonly hasWorkdir: boolean;
  readonly prompt: string | null;
  /** Absolute. */
  readonly promptFile: string | null;
  readonly model: string | null;
  readonly maxTurns: number | null;
  /** Whether an interrupted agent continues its conversation. */
  readonly resume: boolean;
  /** The owner accepts that a webhook starts an agent which runs any tool without asking. */
  readonly allowAllTools: boolean;

  readonly enabled: boolean;
  readonly schedule: Schedule | null;
  /** The webhooks that `triggers` names, defined or not. Any one-shot can be triggered by hand. */
  readonly webhooks: readonly string[];
  readonly onOverlap: Overlap;
  readonly catchUp: boolean;
  readonly timeoutMs: number | null;
  readonly stopGraceMs: number;
  readonly restart: "always" | "on-failure" | "never";
  readonly restartBackoffMs: number;
  readonly restartBackoffMaxMs: number;
  /** Crashes in a row after which a resident is given up. */
  readonly giveUpAfter: number;
  /** A resident that has lived this long starts its count of crashes afresh. */
  readonly stableAfterMs: number;
  readonly operatingHours: Hours | null;
  readonly hoursShutdown: "graceful" | "immediate";
  readonly hoursShutdownTimeoutMs: number;

  readonly maxRunsPerDay: number | null;
  readonly maxTokens: number | null;
  readonly maxCostUsd: number | null;
  /** This and `unknownCost` default to their values in `[budget]`. */
  readonly predictiveAdmission: boolean;
  readonly unknownCost: "hold" | "allow";
  /** The accounts that it names, in order. With none, its agent's folder decides. */
  readonly accounts: readonly string[];
  readonly quotaGroup: string | null;
  readonly quotaBackoffMs: number;
  readonly quotaBackoffMaxMs: number;
}
