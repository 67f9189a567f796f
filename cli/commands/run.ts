import { fstatSync } from "node:fs";
import { isatty } from "node:tty";
import { type Command, InvalidArgumentError } from "commander";
import type { Provider } from "../../runtime/caps/accounts/providers.ts";
import { isOutputMetered } from "../../runtime/caps/jobs/nesting.ts";
import { runTask } from "../../runtime/caps/jobs/task.ts";
import { DAY_MS, parseDurationMs } from "../../runtime/system/duration.ts";
import { shellCode, type Tree } from "../../runtime/system/process/index.ts";
import { pauseTreesWithTerminal } from "../../runtime/system/process/piped.ts";
import { flushed, standardStream } from "../../runtime/system/streams.ts";
import { printable } from "../../runtime/system/terminal.ts";
import { accountOption, providerOption } from "../options.ts";
import { endBySignal } from "../signals.ts";

interface Options {
  readonly account?: string[];
  readonly provider?: Provider;
  readonly restart?: boolean;
  readonly wait: boolean;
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
  pauseTreesWithTerminal();
  return cancel.signal;
}

async function run(command: string, args: string[], { poll, grace, restart, ...options }: Options): Promise<void> {
  const [input, out, err] = [fstatSync(0), fstatSync(1), fstatSync(2)];
  let tree: Tree | undefined;
  const cancel = followSignals(() => tree);
  const stdout = standardStream(1);
  // One queue for one destination, so that neither stream overtakes the other.
  const stderr = out.dev === err.dev && out.ino === err.ino && out.ino !== 0 ? stdout : standardStream(2);
  const result = await runTask({
    ...options,
    command,
    args,
    capPollMs: poll,
    graceMs: grace,
    resume: !restart,
    meteredOutside: isOutputMetered(),
    cancel,
    // A terminal, or /dev/null, is not replayed.
    input: input.isCharacterDevice() ? 0 : process.stdin,
    stdout,
    stderr,
    onMessage: (line) => stderr.write(`${printable(line)}\n`),
    onSpawn: (started) => {
      tree = started;
      void started.done.then(() => {
        tree = undefined;
      });
    },
  });
  if (result.error) throw result.error;
  if (result.refusal && !options.wait) stdout.write(`${JSON.stringify(result.refusal)}\n`);
  if (cancel.aborted) await flushed(stdout).then(() => endBySignal(cancel.reason));
  else process.exitCode = shellCode(result);
}

export function define(command: Command): void {
  const account = accountOption("the account that is checked and billed; repeat it to name others to move to");
  const parseOne = account.parseArg as (text: string) => string;
  command
    .argument("<command>", "the job")
    .argument("[args...]")
    .addOption(account.argParser((text, earlier: string[] = []) => [...earlier, parseOne(text)]))
    .addOption(providerOption("follow this provider's routing order (default: that of the command's agent)"))
    .option("--restart", "start a stopped agent from the beginning, instead of continuing its conversation")
    .option("--no-wait", "exit 75 instead of waiting for a cap or a quota")
    .option("--poll <time>", "how often to refresh and look again; files are also watched (default: 60s)", duration(10))
    .option("--grace <time>", "the time between SIGTERM and SIGKILL (default: 5s)", duration(0))
    .option("--max-parks <n>", "give up after this many rate-limit parks (default: 8)", count)
    .option("--max-cap-parks <n>", "exit 75 after this many polls held by a cap (default: 0, no limit)", count)
    .passThroughOptions()
    .action(run);
}
