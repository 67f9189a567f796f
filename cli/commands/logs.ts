import type { Command } from "commander";
import { ask, NoDaemon } from "../../runtime/budgets/control/client.ts";
import { harmlessLine, latestRunOf, readLog } from "../../runtime/budgets/logs/read.ts";
import { print } from "../../runtime/system/terminal.ts";

const BATCH_CHARS = 64 << 10;

async function isRunning(run: number): Promise<boolean> {
  try {
    const [record] = await ask(undefined, "runs", { before: run + 1, limit: 1 });
    return record?.id === run && record.ended_at === null;
  } catch (error) {
    if (error instanceof NoDaemon) return false;
    throw error;
  }
}

/** Prints lines many at a time, and the rest as soon as the reading pauses. */
function printer(): (line: string) => void {
  let batch = "";
  const flush = (): void => {
    print(batch, "");
    batch = "";
  };
  return (line) => {
    if (batch === "") queueMicrotask(flush);
    batch += `${line}\n`;
    if (batch.length > BATCH_CHARS) flush();
  };
}

export function define(command: Command): void {
  command
    .argument("<run>", "a run's id, as runs and report show it, or a harness's name for its latest run")
    .option("-f, --follow", "go on printing until the run has ended")
    // Accepted as by the other commands for harnesses, though a log is found without it.
    .option("--config <file>", "ignored: logs are in the state folder")
    .action(async (name: string, { follow }: { follow?: boolean }) => {
      const run = /^\d{1,15}$/.test(name) ? Number(name) : latestRunOf(name);
      if (run === undefined) {
        throw new Error(`no harness named ${JSON.stringify(name)} has a log; policygen runs shows each run's id`);
      }
      const show = printer();
      const onLine = (line: string): void => {
        const text = harmlessLine(line);
        if (text !== undefined) show(text);
      };
      if (await readLog(run, onLine, follow ? () => isRunning(run) : undefined)) return;
      const causes = "it was skipped, ran on another host, or is so old that its log was deleted";
      throw new Error(`run ${run} has no log here; if policygen runs shows it, ${causes}`);
    });
}
