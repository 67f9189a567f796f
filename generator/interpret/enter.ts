import { CHANGE_PATTERN, changeRefusal, hasNullWord } from "../ir/environment.ts";
import type { Document, Entry, Func, Policy } from "../ir/policy.ts";
import type { Json, Value } from "../ir/type.ts";
import { MAX_FILE_BYTES, MAX_NESTING } from "../limits.ts";
import { decode, decodeFields, encodeResult, InputError, isObject } from "./codec.ts";
import { answering } from "./decide.ts";
import { callFunc, type Hooks } from "./evaluate.ts";
import type { EntryFixture, ShellOutcome } from "./fixture.ts";

/** How the folder's path is spelled in an entry's reference answer. */
export const FOLDER_MARK = "$FOLDER";

export type EntryInputs = Pick<EntryFixture, "arguments" | "now" | "files">;

/** The shell cannot hold a NUL. */
const inShell = (text: string): string => text.replaceAll("\0", "");

function nestingOf(validJson: string): number {
  let [depth, deepest] = [0, 0];
  for (const character of validJson.replace(/\\./g, "").replace(/"[^"]*"|[^[\]{}"]+/g, "")) {
    depth += character === "[" || character === "{" ? 1 : -1;
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

function parseDocument(text: string): unknown {
  if (Buffer.byteLength(text) > MAX_FILE_BYTES) throw new InputError([], "is larger than 16 MiB");
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    throw new InputError([], "is not valid JSON");
  }
  if (
    text.split(/[[{]/, MAX_NESTING + 2).length > MAX_NESTING + 1 &&
    nestingOf(text.replace(/^\ufeff/, "")) > MAX_NESTING
  )
    throw new InputError([], `is nested deeper than ${MAX_NESTING} levels`);
  return json;
}

function readDocument(files: EntryInputs["files"], document: Document, entry: string | undefined): Value {
  const key = document.keyed ? entry : undefined;
  const path = `${FOLDER_MARK}/${document.file}`;
  const file = Object.hasOwn(files, document.file) ? files[document.file] : undefined;
  if (!file) return ["missing", null, path, ""];
  try {
    let json = parseDocument(file.text);
    for (const name of document.within) {
      const map = isObject(json) && Object.hasOwn(json, name) ? json[name] : undefined;
      const entries = isObject(map) && Object.entries(map).filter(([other]) => other === entry);
      if (entries) json = { ...(json as object), [name]: Object.fromEntries(entries) };
    }
    if (key !== undefined) {
      if (!isObject(json)) throw new InputError([], "must be an object");
      if (!Object.hasOwn(json, key)) return ["missing", null, path, ""];
      json = json[key];
    }
    const value = decode(document.content, json, key === undefined ? [] : [key]);
    const stamp = (field: Value, index: number): Value =>
      field ?? (index === document.modifiedField ? file.modified * 1000 : null);
    return ["ok", Array.isArray(value) ? value.map(stamp) : value, path, ""];
  } catch (error) {
    if (error instanceof InputError) return ["invalid", null, path, error.message];
    throw error;
  }
}

/** The reference behaviour of an entry point on some files. Throws InputError for a refused argument or time. */
export function enter(
  policy: Policy,
  entry: Entry,
  call: EntryInputs,
  hooks: Hooks = {},
): Pick<EntryFixture, "expect" | "shell"> {
  const clock = entry.external ? policy.bindings.clock?.input : undefined;
  const given: [string, Json | undefined][] = entry.arguments.map(({ name }, index) => [name, call.arguments[index]]);
  const args = decodeFields(entry.arguments, Object.fromEntries(given));
  if (clock) args.push(decode(clock.declared, call.now, [clock.name]));
  const run = (func: Func): Value =>
    callFunc(func, args, { ...hooks, readDocument: (document, key) => readDocument(call.files, document, key) });
  const outcome = ({ func, variables, changesEnvironment }: NonNullable<Entry["shell"]>): ShellOutcome => {
    const [print, stderr, code, ...texts] = run(func) as [string | null, string | null, number, ...string[]];
    const changes = changesEnvironment ? (texts.pop() as unknown as string[]) : [];
    if (!changes.every((change) => new RegExp(CHANGE_PATTERN).test(change))) {
      const cleared = Object.fromEntries(variables.map((name) => [name, ""]));
      return { stdout: "", stderr: changeRefusal(entry), code: 2, variables: cleared };
    }
    return {
      stdout: inShell(print ?? ""),
      stderr: (stderr ?? "").replace(/(?=\p{ASCII})\p{Cc}/gu, " "),
      code,
      variables: Object.fromEntries(variables.map((name, index) => [name, inShell(texts[index] ?? "")])),
    };
  };
  const isSpelled = entry.arguments.every(({ declared }, at) => {
    const value = call.arguments[at];
    return typeof value === "string" ? value === inShell(value) : value !== null || hasNullWord(declared);
  });
  return {
    ...(entry.value && { expect: encodeResult(entry.value.result, run(entry.value)) }),
    ...(entry.shell && isSpelled && { shell: outcome(entry.shell) }),
  };
}

/** A call with its answers, or nothing if its result is too large to give: an entry's fixture holds no error. */
export function entryCase(policy: Policy, entry: Entry, id: string, call: EntryInputs): EntryFixture[] {
  const answers = answering(() => enter(policy, entry, call));
  return "error" in answers
    ? []
    : [{ id, entry: entry.name, ...(!entry.external && { pure: true }), ...call, ...answers }];
}
