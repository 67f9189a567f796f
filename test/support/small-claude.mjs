// Stands in for `claude -p --output-format stream-json --verbose`, as test/real shows it to behave, where a test needs
// many jobs or a fault that the sandbox cannot make. Each response adds a line to $PAID, which is the provider's truth.
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

const { env, argv } = process;
const flag = (name) => (argv.includes(name) ? argv[argv.lastIndexOf(name) + 1] : undefined);
const [steps, stepUsd, stepMs] = [env.STEPS ?? 1000, env.STEP_USD ?? 0.1, env.STEP_MS ?? 50].map(Number);
const budget = Number(flag("--max-budget-usd") ?? Number.POSITIVE_INFINITY);
const home = env.CLAUDE_CONFIG_DIR ?? join(homedir(), ".claude");
const project = join(home, "projects", process.cwd().replace(/[^a-z\d]/gi, "-"));
const session_id = flag("--resume") ?? randomUUID();
const transcript = join(project, `${session_id}.jsonl`);
const say = (line) => process.stdout.write(`${JSON.stringify({ ...line, session_id })}\n`);
const paid = () => (existsSync(env.PAID) ? readFileSync(env.PAID, "utf8").split("\n").filter(Boolean) : []);
const usd = (count) => Number((count * stepUsd).toFixed(6));

if (flag("--resume") && (env.FORGETS || !existsSync(transcript))) {
  process.stderr.write(`No conversation found with session ID: ${session_id}\n`);
  process.exit(1);
}
mkdirSync(project, { recursive: true });
writeFileSync(transcript, "", { flag: "a" });
const before = readFileSync(transcript, "utf8").split('"type":"assistant"').length - 1;
let [step, running] = [before, true];

function finish(code, result) {
  const modelUsage = { m: { inputTokens: 100 * step, outputTokens: 0 } };
  appendFileSync(transcript, `${JSON.stringify({ type: "cost-state", totalCostUSD: usd(step), modelUsage })}\n`);
  const usage = { input_tokens: 100 * (step - before) };
  say({ type: "result", num_turns: step, is_error: true, total_cost_usd: usd(step), modelUsage, usage, ...result });
  process.stdout.write("", () => process.exit(code));
  running = false;
}

process.stdout.on("error", () => {});
process.on("SIGINT", () => {
  if (env.CRASHES) process.kill(process.pid, "SIGKILL");
  if (running) finish(0, { subtype: "error_during_execution", terminal_reason: "aborted_streaming" });
});
say({ type: "system", subtype: "init", model: "m" });
while (running) {
  await setTimeout(stepMs);
  if (!running) break;
  appendFileSync(env.PAID, `${home} ${env.POLICYGEN_HARNESS ?? "run"} ${++step} ${budget}\n`);
  const message = { id: `msg_${session_id}_${step}`, model: "m", usage: { input_tokens: 100, output_tokens: 0 } };
  const line = { type: "assistant", message, timestamp: new Date().toISOString() };
  appendFileSync(transcript, `${JSON.stringify(line)}\n`);
  if (env.CHATTER) process.stderr.write("working...");
  say({ ...line, padding: " ".repeat(Number(env.PADDING ?? 0)) });
  if (env.USED) {
    const used = Number(env.USED) + 2 * paid().filter((one) => one.startsWith(`${home} `)).length;
    const seven_day = { utilization: used / 100, resetsAt: Number(env.RESET) };
    say({ type: "rate_limit_event", rate_limit_info: { status: "allowed", unifiedWindows: { seven_day } } });
  }
  if (usd(step - before) >= budget) finish(1, { subtype: "error_max_budget_usd", terminal_reason: "budget_exhausted" });
  else if (step >= steps) finish(0, { subtype: "success", is_error: false, result: "Done." });
  else say({ type: "user" });
}
