import { constants } from "node:os";

/** Ends this process by a signal, so that a shell's loop around it stops too. Node ignores a few, hence the code. */
export function endBySignal(signal: NodeJS.Signals): void {
  process.exitCode = 128 + constants.signals[signal];
  // SIGUSR1 would start Node's debugger.
  if (signal !== "SIGUSR1") process.removeAllListeners(signal).kill(process.pid, signal);
}
