import type { Report } from "./init.ts";

export interface Ending {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** The whole lines of `text` that are JSON objects. */
// biome-ignore lint/suspicious/noExplicitAny: tests look into the agents' own formats
export function jsonLines(text: string): any[] {
  return (text.match(/^\{.*\}(?=\n)/gm) ?? []).map((line) => JSON.parse(line));
}

/** A process in the sandbox, with what it has printed so far. */
export class Job {
  stdout = "";
  stderr = "";
  readonly ended: Promise<Ending>;
  private end: (ending: Ending) => void = () => {};

  constructor(readonly kill: (signal: NodeJS.Signals) => void) {
    this.ended = new Promise((resolve) => {
      this.end = resolve;
    });
  }

  take(report: Report): void {
    if (report.kind === "output") this[report.stream] += report.text;
    else this.end({ code: report.code, signal: report.signal, stdout: this.stdout, stderr: this.stderr });
  }
}
