import { fstatSync } from "node:fs";
import { isatty } from "node:tty";
import { type Command, InvalidArgumentError } from "commander";
import { runTask } from "../../runtime/caps/jobs/task.ts";
import { DAY_MS, parseDurationMs } from "../../runtime/system/duration.ts";
import { shellCode, type Tree } from "../../runtime/system/process/index.ts";
import { printable } from "../../runtime/system/terminal.ts";
import { accountOption } from "../options.ts";
import { endBySignal } from "../signals.ts";

interface Options {
  readonly account: string;
  readonly poll?: number;
  readonly grace?: number;
  readonly maxParks?: number;
  readonly maxCapParks?: number;
}

function duration(leastMs: number): (text: string) => number {
  return (text) => {
    // A bare number is seconds, as for sleep and timeout.
    const ms = parseDurationMs(text) ?? parseDurationMs(`${text}s`) ?? Number.NaN;
    if (ms >= leastMs && ms <= DAY_MS) return Math.round(ms);
    throw new InvalidArgumentError(`Give a time from ${leastMs}ms to 24h, such as 60, 500ms or 5m.`);
  };
}

function count(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

/** The job is in a session of its own, so what the terminal tells this process is passed on. */
function followSignals(job: () => Tree | undefined): AbortSignal {
  const cancel = new AbortController();
  // Node forgets that nohup told it to ignore SIGHUP, so go by what nohup leaves: no terminal, and output to a file.
  const output = fstatSync(1);
  const nohup = ![0, 1, 2].some(isatty) && (output.isFile() || output.isCharacterDevice());
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const) {
    process.on(signal, () => {
      if (signal === "SIGHUP" && nohup) return;
      if (!cancel.signal.aborted) return cancel.abort(signal);
      job()?.signal("SIGKILL");
      endBySignal(signal);
    });
  }
  // A job that ran on during Ctrl-Z would have no guard.
  process.on("SIGTSTP", () => {
    job()?.signal("SIGSTOP");
    process.kill(process.pid, "SIGSTOP");
    job()?.signal("SIGCONT");
  });
  return cancel.signal;
}

async function run(command: string, args: string[], { account, poll, grace, ...limits }: Options): Promise<void> {
  const [input, out, err] = [fstatSync(0), fstatSync(1), fstatSync(2)];
  let tree: Tree | undefined;
  const cancel = followSignals(() => tree);
  // A reader that has left is the job's business, not a crash.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const result = await runTask({
    ...limits,
    account,
    command,
    args,
    capPollMs: poll,
    graceMs: grace,
    cancel,
    // A terminal, or /dev/null, is not replayed.
    input: input.isCharacterDevice() ? 0 : process.stdin,
    stdout: process.stdout,
    stderr: out.dev === err.dev && out.ino === err.ino && out.ino !== 0 ? process.stdout : process.stderr,
    onMessage: (line) => process.stderr.write(`${printable(line)}\n`),
    onSpawn: (started) => {
      tree = started;
      void started.done.then(() => {
        tree = undefined;
      });
    },
  });
  if (result.error) throw result.error;
  if (cancel.aborted) process.stdout.write("", () => endBySignal(cancel.reason));
  else process.exitCode = shellCode(result);
}

export function define(command: Command): void {
  command
    .argument("<command>", "the job")
    .argument("[args...]")
    .addOption(accountOption("the account that is checked and billed").makeOptionMandatory())
    .option("--poll <time>", "how often to refresh and look again; files are also watched (default: 60s)", duration(10))
    .option("--grace <time>", "the time between SIGTERM and SIGKILL (default: 5s)", duration(0))
    .option("--max-parks <n>", "give up after this many rate-limit parks (default: 8)", count)
    .option("--max-cap-parks <n>", "exit 75 after this many polls held by a cap (default: 0, no limit)", count)
    .passThroughOptions()
    .action(run);
}
