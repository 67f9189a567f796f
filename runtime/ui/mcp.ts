/** What an agent may know of its budgets. It imports only the read API, so nothing here can lift a hold. */
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { currentTime, documentFolder } from "../../generated/ts/spend-cap.node.ts";
import manifest from "../../package.json" with { type: "json" };
import { readReport, readRuns } from "../budgets/views/read.ts";
import type { BudgetReport, HarnessView, RunRecord } from "../budgets/views/types.ts";
import { unknownHarness } from "../budgets/words.ts";
import { overview } from "../caps/overview.ts";
import { shownWindows } from "./status/words.ts";

const MAX_RUNS = 200;
const READ_ONLY = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

function answer(value: object): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: { ...value } };
}

function find(report: BudgetReport, name: string): HarnessView {
  const found = report.harnesses.find((harness) => harness.name === name);
  if (found) return found;
  throw unknownHarness(
    name,
    report.harnesses.map((harness) => harness.name),
  );
}

function usageOf(account: string): object[] {
  return overview(documentFolder(), currentTime(), account).views.map((view) => {
    const { state, clears_at, freshness } = view;
    return { account, state, clears_at, freshness, windows: shownWindows(view) };
  });
}

/** `ownHarness` is the harness whose agent started this server, if any. */
export async function serveMcp(configPath: string | undefined, ownHarness: string | undefined): Promise<void> {
  const server = new McpServer(
    { name: "policygen", version: manifest.version },
    { instructions: "A read-only view of run budgets. Only the operator can lift a hold or change a cap." },
  );
  const harness = z.string().max(200).describe("A harness's name");

  server.registerTool(
    "list_harnesses",
    {
      description: "Every harness with its state and the hold that clears last, and what is left of the shared budget.",
      inputSchema: z.strictObject({}),
      annotations: READ_ONLY,
    },
    async () => {
      const { now, daemon, periods, cost, slots, groups, harnesses } = await readReport(configPath);
      const brief = harnesses.map((one) => {
        const { name, kind, state, stopped_because, held_by, next, next_at, account } = one;
        return { name, kind, state, stopped_because, held_by, next, next_at, account, pending: one.pending.length };
      });
      return answer({ now, daemon_running: daemon !== null, periods, cost, slots, groups, harnesses: brief });
    },
  );

  server.registerTool(
    "describe_harness",
    {
      description:
        "What one harness has left of its runs, its cost caps and its accounts, and why it is held and until when. Without a name: the harness that you run in.",
      inputSchema: z.strictObject({ harness: harness.optional() }),
      annotations: READ_ONLY,
    },
    async ({ harness: name = ownHarness }) => {
      if (!name) throw new Error("name a harness; list_harnesses gives the names");
      const report = await readReport(configPath);
      const view = find(report, name);
      const runsLeft = view.max_runs_per_day === null ? null : Math.max(0, view.max_runs_per_day - view.runs_today);
      return answer({
        now: report.now,
        ...view,
        runs_left_today: runsLeft,
        account_usage: view.accounts.flatMap(usageOf),
        shared_cost: report.cost,
        periods: report.periods,
      });
    },
  );

  server.registerTool(
    "list_runs",
    {
      description:
        "The latest ledger records, oldest first: each run's outcome, reason, tokens and cost. Runs with the same job continue one another. A cost that is not known is null.",
      inputSchema: z.strictObject({ harness: harness.optional(), limit: z.int().min(1).max(MAX_RUNS).default(20) }),
      annotations: READ_ONLY,
    },
    async (filter) => {
      const runs = await readRuns(configPath, filter);
      if (runs.length === 0 && filter.harness !== undefined) find(await readReport(configPath), filter.harness);
      const isUnknown = (run: RunRecord): boolean => run.cost_source === "unknown" && run.cost_usd === 0;
      return answer({ runs: runs.map((run) => (isUnknown(run) ? { ...run, cost_usd: null } : run)) });
    },
  );

  await server.connect(new StdioServerTransport());
}
