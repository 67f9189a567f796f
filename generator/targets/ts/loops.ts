import type { Statement } from "../../lower/program.ts";
import type { Module } from "./module.ts";
import { operand, PRECEDENCE } from "./syntax.ts";
import type { Terms } from "./terms.ts";

/**
 * What stands in a loop's brackets, and then the lines that open its body. It counts where it can, which spares the
 * engine a list of numbers or a pair for each item.
 */
export function loopHead({ item, index, list }: Statement & { kind: "for" }, terms: Terms, module: Module): string[] {
  const [source] = list.kind === "op" ? list.args : [];
  const counted = (name: string, end: string): string => `let ${name} = 0; ${name} < ${end}; ${name}++`;
  if (list.kind === "op" && list.op === "upTo" && source && !index)
    return [counted(item ? terms.variable(item) : terms.counter(item), operand(terms.print(source), PRECEDENCE.sum))];
  if (list.kind === "op" && list.op === "codePoints" && source?.kind === "variable" && item && !index) {
    const [text, at, point] = [terms.print(source).text, terms.counter(item), terms.variable(item)];
    const opening = [`const ${point} = ${text}.codePointAt(${at}) as number;`, `if (${point} > 0xffff) ${at}++;`];
    return [counted(at, `${text}.length`), ...opening];
  }
  const all = operand(terms.print(list), index ? PRECEDENCE.atom : PRECEDENCE.if);
  const each = item ? terms.variable(item) : "_";
  if (!index) return [`const ${each} of ${all}`];
  const at = terms.variable(index);
  if (list.kind !== "variable") return [`const [${at}, ${each}] of ${all}.entries()`];
  const opening = item ? [`const ${each} = ${all}[${at}] as ${module.held(item.type)};`] : [];
  return [counted(at, `${all}.length`), ...opening];
}
