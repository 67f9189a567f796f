import { once } from "node:events";
import { createReadStream } from "node:fs";
import { MAX_FILE_BYTES } from "../generator/limits.ts";

export interface InputLine {
  /** From 1, counting blank lines. */
  readonly number: number;
  readonly text: string;
  readonly json: unknown;
  /** Why the line is not JSON, if it is not. */
  readonly problem: string | undefined;
}

function parseLine(text: string, number: number): InputLine {
  try {
    return { number, text, json: JSON.parse(text), problem: undefined };
  } catch {
    return { number, text, json: undefined, problem: "is not valid JSON; give one JSON object on each line" };
  }
}

/** The lines of a file or of stdin that are not blank, in batches as they arrive. */
export async function* inputLines(path?: string): AsyncGenerator<InputLine[]> {
  const decoder = new TextDecoder();
  let [rest, count] = ["", 0];
  const parse = (lines: readonly string[]): InputLine[] =>
    lines.flatMap((line) => {
      count++;
      const text = line.trim();
      return text === "" ? [] : [parseLine(text, count)];
    });
  for await (const chunk of path === undefined ? process.stdin : createReadStream(path)) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    const batch = parse(lines);
    if (batch.length > 0) yield batch;
    if (rest.length > MAX_FILE_BYTES)
      throw new Error(`${path ?? "stdin"} line ${count + 1} is longer than the limit of 16 MiB`);
  }
  const last = parse([rest + decoder.decode()]);
  if (last.length > 0) yield last;
}

/** Gathers lines for stdout, and waits for it when it is full. */
export class LineWriter {
  private pending = "";

  constructor() {
    // A reader such as `head` may stop early.
    process.stdout.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") console.error(`policygen: cannot write the output: ${error.message}`);
      process.exit(error.code === "EPIPE" ? undefined : 2);
    });
  }

  add(line: string): void {
    this.pending += `${line}\n`;
  }

  async flush(): Promise<void> {
    const text = this.pending;
    this.pending = "";
    if (!process.stdout.write(text)) await once(process.stdout, "drain");
  }
}
