import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { ROOT } from "../support/cli.ts";

export const pageText = (path: string) => readFileSync(join(ROOT, path), "utf8");

export const blocksOf = (path: string) =>
  [...pageText(path).matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, text]) => ({ language, text }));

/** A line of output as a page shows it, where `...` stands for anything. */
function patternOf(line: string) {
  const parts = line.split(/ ?\.\.\. ?/).map((part) => part.replace(/[^\w ]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`, "m");
}

/** Someone who follows a page in a terminal. */
export class Reader {
  /** Without their comments. */
  readonly commands: string[] = [];

  constructor(
    readonly cwd: string,
    readonly env: NodeJS.ProcessEnv,
  ) {}

  /** A command has to succeed and print what is shown. One that runs `until Ctrl-C` gets that when the test ends. */
  async type(command: string, shown: readonly string[] = []) {
    const { cwd, env } = this;
    const serves = command.endsWith("until Ctrl-C");
    const child = spawn("bash", ["-c", `exec 2>&1; ${serves ? "exec " : ""}${command}`], {
      cwd,
      env,
      stdio: ["ignore", "pipe", "ignore"],
    });
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
    const ended = once(child, "close");
    onTestFinished(async () => {
      child.kill("SIGINT");
      await ended;
    });
    if (serves) await expect.poll(() => output).toMatch(patternOf(shown[0]));
    else expect((await ended)[0], `${command}\n${output}`).toBe(0);
    for (const line of shown) expect(output).toMatch(patternOf(line));
    this.commands.push(command.replace(/ +#.*/, ""));
  }

  /** Types a console block's commands, and makes a diff block's edit. */
  async follow({ language, text }: { language: string; text: string }) {
    if (language === "diff") this.edit(text);
    for (const step of language === "console" ? text.split(/^\$ /m).slice(1) : []) {
      const [command, ...shown] = step.trimEnd().split("\n");
      await this.type(command, shown);
    }
  }

  /** A file without its indentation. */
  read(path: string) {
    return readFileSync(join(this.cwd, path), "utf8").replaceAll(/^ +/gm, "");
  }

  private edit(diff: string) {
    const [header, ...lines] = diff.trimEnd().split("\n");
    const side = (other: string) =>
      lines.flatMap((line) => (line.startsWith(other) ? [] : `${line.slice(1)}\n`)).join("");
    const path = join(this.cwd, header.replace("--- ", ""));
    const text = readFileSync(path, "utf8");
    expect(text).toContain(side("+"));
    writeFileSync(path, text.replace(side("+"), side("-")));
  }
}
