import { type Command, InvalidArgumentError } from "commander";
import { classify } from "../../runtime/agents/classify/classify.ts";
import { parseResetAt } from "../../runtime/agents/classify/instant.ts";
import { MAX_CHARACTERS } from "../../runtime/agents/classify/messages.ts";
import { formatInstant } from "../../runtime/system/instant.ts";
import { isTimeZone } from "../../runtime/system/zones.ts";

function parseNow(text: string): number {
  const nowMs = parseResetAt(text.toUpperCase().replace(" ", "T"));
  if (nowMs === null) throw new InvalidArgumentError("Give an RFC 3339 instant, such as 2026-08-12T18:20:11Z.");
  return nowMs;
}

function parseZone(name: string): string {
  if (!isTimeZone(name)) throw new InvalidArgumentError("Give an IANA zone, such as Europe/London.");
  return name;
}

export function define(command: Command): void {
  command
    .option("--now <RFC3339>", "the time at which the error was printed (default: now)", parseNow)
    .option("--tz <zone>", "the zone of times that name none (default: this machine's)", parseZone)
    .option("--json", "print JSON, as it does anyway")
    .action(async ({ now, tz }: { now?: number; tz?: string }) => {
      if (process.stdin.isTTY) process.stderr.write("Paste the error text, then press Ctrl-D.\n");
      let text = "";
      for await (const chunk of process.stdin.setEncoding("utf8")) text = (text + chunk).slice(-MAX_CHARACTERS);
      const { resetAtMs, model, ...found } = classify(text, { nowMs: now ?? Date.now(), timeZone: tz });
      console.log(
        JSON.stringify({
          ...found,
          reset_at: resetAtMs === null ? null : formatInstant(resetAtMs),
          ...(model && { model }),
        }),
      );
    });
}
