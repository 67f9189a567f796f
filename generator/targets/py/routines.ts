import { stretches } from "../../cuts.ts";
import type { Func } from "../../ir/policy.ts";
import { TEXT } from "../../ir/type.ts";
import { parsePattern } from "../../pattern/parse.ts";
import { SPACES } from "../../pattern/unicode.ts";
import { definitionOf } from "../../routines/build.ts";
import { snakeCase } from "../../words.ts";
import type { Module } from "./module.ts";
import { linearRegex } from "./regex.ts";
import { atom, call, infix, integer, line, member, membership, PRECEDENCE, type Python, testWith } from "./syntax.ts";

// Routines are written once, over the primitives. Where one call of Python's library does just the same, it stands in.

const WHITE_SPACE = stretches(SPACES)
  .flatMap(([from, to]) => Array.from({ length: to - from }, (_, at) => String.fromCodePoint(from + at)))
  .join("");

function matching(module: Module, func: Func, key: string, text: Python): Python | undefined {
  const end = key.lastIndexOf("/");
  const regex = linearRegex(parsePattern(key.slice(1, end), key.slice(end + 1)).tree);
  if (!regex) return undefined;
  const words = module.words.func(func).replace(/^matches /, "");
  const wanted = `_${snakeCase(/\bpattern\b/.test(words) ? words : `${words} pattern`).toUpperCase()}`;
  const name = module.declare("constants", key, wanted, (name) =>
    line(0, `${name} = `, call(`${module.use("re")}.compile`, [atom(`r"${regex.source}"`)])),
  );
  return testWith("is not", "is", [call(`${name}.${regex.method}`, [text]), atom("None")]);
}

/** The call of a routine in Python's own terms, if it has any. */
export function nativeCall(module: Module, func: Func, args: readonly Python[]): Python | undefined {
  const [name = "", key = ""] = definitionOf(func) ?? [];
  const [a, b] = args as [Python, Python];
  switch (name) {
    case "list contains":
      return membership(b, a);
    case "least item":
      return call("min", args);
    case "greatest item":
      return call("max", args);
    case "stretch of":
      return infix("-", PRECEDENCE.sum, [call(module.use("_bisect"), [a, b, integer(1)]), integer(1)]);
    case "count passed":
      return call(module.use("_bisect"), args);
    case "all differ":
      return testWith("==", "!=", [call("len", [call("set", args)]), call("len", args)]);
    case "has null":
      return membership(atom("None"), a);
    case "trim":
      return call(member(a, "strip"), [module.constant(WHITE_SPACE, TEXT, "white space")]);
    default:
      return name.startsWith("matches ") ? matching(module, func, key, a) : undefined;
  }
}

/** The first lines of a routine for which Python agrees only on ASCII: its tables of case differ between versions. */
export function shortcut(func: Func, [text]: readonly string[]): string[] {
  const to = /^(upper|lower) case$/.exec(definitionOf(func)?.[0] ?? "")?.[1];
  return to ? [`    if ${text}.isascii():`, `        return ${text}.${to}()`] : [];
}
