/** Meters the benchmark's session from its transcripts, as the daemon does for a run. */
import { createMeter, type Tokens } from "../runtime/agents/meter/meter.ts";

export const SESSION = "0199a213-81c0-7800-8aa1-bbab2a035a53";
export const START_MS = Date.UTC(2026, 5, 1);

export async function meterOnce(agent: string, home: string): Promise<Tokens> {
  const env = { CLAUDE_CONFIG_DIR: home, CODEX_HOME: home };
  const meter = await createMeter({ cwd: "/srv/app", env, startedAtMs: START_MS, prices: new Map() });
  const first =
    agent === "codex" ? { type: "thread.started", thread_id: SESSION } : { type: "system", session_id: SESSION };
  meter.write(Buffer.from(`${JSON.stringify(first)}\n`));
  await meter.close({ code: 0, stdoutTail: "", stderrTail: "", whole: false });
  return meter.totals().tokens;
}
