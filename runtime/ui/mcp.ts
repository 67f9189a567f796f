/** What an agent may know of its budgets. It imports only the read API, so nothing here can lift a hold. */
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import manifest from "../../package.json" with { type: "json" };
import { readReport, readRuns } from "../budgets/views/read.ts";
import type { BudgetReport, HarnessView } from "../budgets/views/types.ts";
import { unknownHarness } from "../budgets/words.ts";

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
      const brief = harnesses.map(({ name, kind, state, held_by, next, next_at }) => ({
        name,
        kind,
        state,
        held_by,
        next,
        next_at,
      }));
      return answer({ now, daemon_running: daemon !== null, periods, cost, slots, groups, harnesses: brief });
    },
  );

  server.registerTool(
    "describe_harness",
    {
      description:
        "What one harness has left of its runs and cost caps, and why it is held and until when. Without a name: the harness that you run in.",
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
        shared_cost: report.cost,
        periods: report.periods,
      });
    },
  );

  server.registerTool(
    "list_runs",
    {
      description: "The latest ledger records, oldest first: each run's outcome, reason, tokens and cost.",
      inputSchema: z.strictObject({ harness: harness.optional(), limit: z.int().min(1).max(MAX_RUNS).default(20) }),
      annotations: READ_ONLY,
    },
    async (filter) => {
      const runs = await readRuns(configPath, filter);
      if (runs.length === 0 && filter.harness !== undefined) find(await readReport(configPath), filter.harness);
      return answer({ runs });
    },
  );

  await server.connect(new StdioServerTransport());
}
