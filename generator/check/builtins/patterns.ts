import { concat, op, text } from "../../compose/build.ts";
import { strict } from "../../compose/nulls.ts";
import { Fault } from "../../diagnostic.ts";
import type { Expr } from "../../ir/expr.ts";
import { TEXT } from "../../ir/type.ts";
import { matcherOf } from "../../pattern/matcher.ts";
import { compiling, type Pattern, PatternError, parsePattern, plainText } from "../../pattern/parse.ts";
import { Sampler } from "../../pattern/samples.ts";
import { type Routine, split, trying } from "../../routines/build.ts";
import {
  MAX_MARKED_GROUPS,
  markedGroups,
  matching,
  matchingBackward,
  replacing,
  splitting,
  type Template,
} from "../../routines/patterns.ts";
import type { Operand } from "../scope.ts";
import { type Builtin, builtin } from "./builtin.ts";

function constantText({ expr, span }: Operand, what: string): string {
  if (expr.kind === "literal" && typeof expr.value === "string") return expr.value;
  const help = "write it in quotes, or as a constant in the schema; contains, starts with and ends with take any text";
  throw new Fault(span, `${what} has to be a constant`, help);
}

function flagsOf(flags: Operand | undefined): string {
  return !flags || (flags.expr.kind === "literal" && flags.expr.value === null) ? "" : constantText(flags, "a flag");
}

function templateOf({ expr, span }: Operand, { groups }: Pattern, isQuoted: boolean): Template {
  if (expr.kind !== "literal") return [null];
  const written = String(expr.value);
  if (isQuoted) return [written];
  const foreign = /(?<!\\)\$(&|<\w+>|\{\w+\})/.exec(written)?.[0];
  if (foreign) {
    const help = "write $0 for the whole match, $1 for the first group, or \\$ for a dollar sign";
    throw new Fault(span, `a replacement has no ${foreign}`, help);
  }
  const template = (written.match(/\\[\\$]|\$\d+|./gsu) ?? []).flatMap((token): Template => {
    if (!/^\$\d/.test(token)) return [token.replace(/^\\(?=.)/, "")];
    // As many digits as name a group belong to its number.
    let end = token.length;
    while (end > 2 && Number(token.slice(1, end)) > groups) end--;
    const group = Number(token.slice(1, end));
    if (group <= groups) return [group, ...token.slice(end)];
    throw new Fault(span, `the pattern has no group ${group}`, "write \\$ for a dollar sign");
  });
  if (markedGroups(template).length <= MAX_MARKED_GROUPS) return template;
  throw new Fault(span, `this uses more than ${MAX_MARKED_GROUPS} groups`, "replace in two steps");
}

/** A text with a match, for searches to try. Undefined if the pattern's tables are too large when it is read forward. */
function samplesOf(source: string, flags: string): string[] | undefined {
  try {
    const sample = new Sampler([matcherOf(source, flags)]).sample();
    return sample === undefined ? [] : [sample];
  } catch (error) {
    // It has been parsed, so it can only be too complex.
    if (error instanceof PatternError) return undefined;
    throw error;
  }
}

function testFor(source: string, flags: string): Routine {
  const pattern = parsePattern(source, flags);
  const samples = samplesOf(source, flags);
  return samples ? (value) => trying(samples, matching("pattern", source, flags)(value)) : matchingBackward(pattern);
}

function matches(input: Operand, pattern: Operand, given: Operand | undefined): Expr {
  const [source, flags] = [constantText(pattern, "a pattern"), flagsOf(given)];
  return compiling(pattern.span, () => strict([input.expr], testFor(source, flags)));
}

function replace(input: Operand, source: Operand, replacement: Operand, given: Operand | undefined): Expr {
  const flags = flagsOf(given);
  return compiling(source.span, () => {
    const written = constantText(source, "a pattern");
    const pattern = parsePattern(written, flags);
    const plain = plainText(pattern.tree);
    return strict([input.expr, replacement.expr], (value, by) => {
      const template = templateOf({ ...replacement, expr: by }, pattern, flags.includes("q"));
      if (!plain) {
        const replaced = replacing(pattern, template)(value, ...(template.includes(null) ? [by] : []));
        return trying(samplesOf(written, flags) ?? [], replaced);
      }
      const pieces = template.map((piece) => (piece === null ? by : text(piece === 0 ? plain : String(piece))));
      return op("join", TEXT, split(value, text(plain)), concat(pieces));
    });
  });
}

function splitAt(input: Operand, delimiter: Operand): Expr {
  const source = constantText(delimiter, "a pattern");
  // As patterns these would split at every letter or be refused, which nobody means.
  const isSign = /^[.|+*?^$()[\]{}\\]$/.test(source);
  return compiling(delimiter.span, () => {
    const pattern = parsePattern(source, isSign ? "q" : "");
    const plain = plainText(pattern.tree);
    return strict([input.expr], (value) => (plain ? split(value, text(plain)) : splitting(pattern)(value)));
  });
}

export const PATTERN_BUILTINS = {
  matches: builtin({ input: "text", pattern: "text", "flags?": "text" }, "boolean", ([input, pattern, flags]) =>
    matches(input, pattern, flags),
  ),
  replace: builtin(
    { input: "text", pattern: "text", replacement: "text", "flags?": "text" },
    "text",
    ([input, pattern, replacement, flags]) => replace(input, pattern, replacement, flags),
  ),
  split: builtin({ string: "text", delimiter: "text" }, "text[]", ([input, delimiter]) => splitAt(input, delimiter)),
} satisfies Record<string, Builtin>;
