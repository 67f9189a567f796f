/** From the end of the response that breaches a cap to policygen's signal, with the real agents. */
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { AGENTS, breachAt, capAtNinety, startDaemon, startRun } from "../../test/real/guard.ts";
import { Sandbox, type StartOptions } from "../../test/real/sandbox/index.ts";
import type { Agent } from "../../test/real/sandbox/logins.ts";
import { median, printTable } from "../measure.ts";

const ROUNDS = 7;
const BREACHING_RESPONSE = 3;
const GIVE_UP_MS = 3000;

/** Loaded into policygen, to note when it sends each stop signal. */
const WITNESS = `const kill = process.kill;
process.kill = (pid, signal = "SIGTERM") => {
  const at = performance.timeOrigin + performance.now();
  const sent = kill(pid, signal);
  if (/^SIG(INT|TERM)$/.test(signal)) require("node:fs").appendFileSync(__dirname + "/signals", at + "\\n");
  return sent;
};`;

type Scene = (box: Sandbox, agent: Agent, options: StartOptions) => Promise<void>;

const underDaemon =
  (keys: string): Scene =>
  async (box, agent, options) => {
    await startDaemon(box, agent, keys, options);
    await box.policygen("trigger", "review");
  };

const SCENES: Record<string, Scene> = {
  "share, under `run`": async (box, agent, options) => {
    await capAtNinety(box, agent);
    startRun(box, agent, options);
  },
  "share, under the daemon": async (box, agent, options) => {
    await capAtNinety(box, agent);
    await underDaemon("")(box, agent, options);
  },
  // Of 1,000 tokens in and 100 out a response: the third's input passes the first cap, and only its output the second.
  "tokens, passed by input": underDaemon("max_tokens = 2500"),
  "tokens, passed by output": underDaemon("max_tokens = 3250"),
};

/** Infinite if no signal came. */
async function reactionMs(agent: Agent, scene: Scene): Promise<number> {
  const box = await Sandbox.open();
  try {
    box.login(agent, "work");
    box.write({ "witness.cjs": WITNESS });
    box.provider.account("work").set("7d", 90 - 2 * BREACHING_RESPONSE).rise = 2;
    box.provider.script({ delayMs: 300 });
    const breach = breachAt(box, BREACHING_RESPONSE);
    await scene(box, agent, { env: { NODE_OPTIONS: `--require ${box.path("witness.cjs")}` } });
    const { startedAt, endedAt = Number.NaN } = await breach;
    for (let waited = 0; waited < GIVE_UP_MS; waited += 250) {
      await setTimeout(250);
      const signals = existsSync(box.path("signals")) ? box.read("signals").split("\n").map(Number) : [];
      const at = signals.find((time) => time > startedAt);
      // A response whose opening already breaches is cut off, with no delay to measure.
      if (at) return Math.max(0, at - endedAt);
    }
    return Number.POSITIVE_INFINITY;
  } finally {
    await box.close();
  }
}

export async function run(): Promise<void> {
  if (!(await Sandbox.possible())) {
    console.log("Left out: this needs `npm ci --prefix test/real`, and Linux namespaces.");
    return;
  }
  const rows = [];
  for (const agent of AGENTS) {
    for (const [cap, scene] of Object.entries(SCENES)) {
      const samples = [];
      for (let round = 0; round < ROUNDS; round++) samples.push(await reactionMs(agent, scene));
      const worst = Math.max(...samples);
      rows.push({ Agent: agent, Cap: cap, "Median, ms": median(samples), [`Worst of ${ROUNDS}`]: worst, Target: 100 });
    }
  }
  printTable(rows);
}
