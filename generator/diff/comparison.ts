import { hasChanged, type PolicyDiff } from "./diff.ts";
import { code, MARKDOWN_ROOM, printable } from "./quoting.ts";
import { hasReplayChanged, type PolicyReplay } from "./replay.ts";
import { replayJson, replayMarkdown, replayText } from "./replay-report.ts";
import { diffJson, diffMarkdown, diffText } from "./report.ts";

/** What was found for one policy, or for a folder of them, in each of the forms that it is printed in. */
export interface Comparison {
  /** Undefined if that could not be decided. */
  readonly changed: boolean | undefined;
  text(): string;
  /** In about `room` characters at most. */
  markdown(room?: number): string;
  json(): object;
}

export function ofDiff(diff: PolicyDiff): Comparison {
  return {
    changed: hasChanged(diff),
    text: () => diffText(diff),
    markdown: (room) => diffMarkdown(diff, room),
    json: () => diffJson(diff),
  };
}

export function ofReplay(replay: PolicyReplay, most: number): Comparison {
  return {
    changed: hasReplayChanged(replay),
    text: () => replayText(replay, most),
    markdown: (room = MARKDOWN_ROOM) => replayMarkdown(replay, most, room),
    json: () => replayJson(replay),
  };
}

/** A policy that only one side has. */
export function ofUnpaired(state: "new" | "removed"): Comparison {
  const text = (): string => `This policy is ${state}.`;
  return { changed: true, text, markdown: text, json: () => ({ changed: true, state }) };
}

export function ofFolder(policies: ReadonlyMap<string, Comparison>): Comparison {
  const each = <T>(show: (name: string, one: Comparison) => T): T[] =>
    [...policies].map(([name, one]) => show(name, one));
  const busy = each((_, one) => one.changed).filter((one) => one !== false);
  const changed = busy.includes(true) || (busy.length > 0 ? undefined : false);
  return {
    changed,
    text: () => each((name, one) => `== ${printable(name)} ==\n${one.text()}`).join("\n\n"),
    markdown: (room = MARKDOWN_ROOM) =>
      each((name, one) => `## ${code(name)}\n\n${one.markdown(room / (busy.length || 1))}`).join("\n\n"),
    json: () => ({ changed: changed ?? null, policies: each((name, one) => ({ name, ...one.json() })) }),
  };
}
