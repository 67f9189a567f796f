/** An agent's command line, taken apart so that it can be read, changed and put together again. */
import { basename } from "node:path";

/** How many values an agent's flags take. One that is not listed takes the next word, unless that is a flag. */
export interface Grammar {
  readonly program: string;
  readonly none: readonly string[];
  /** These take the next word, whatever it is. */
  readonly one: readonly string[];
  /** These take every word up to the next flag. */
  readonly many: readonly string[];
  readonly subcommands: readonly string[];
}

/** A flag with its values, or one word that is no flag. A wrapper's own words come first, and are never changed. */
export interface Argument {
  readonly kind: "wrapper" | "flag" | "subcommand" | "operand";
  /** The flag without its value, or the word itself. */
  readonly name: string;
  readonly value: string | undefined;
  /** As they were typed. */
  readonly words: readonly string[];
}

const isFlag = (word: string): boolean => /^-./s.test(word);

/** `-pc` stands for `-p -c`, as long as its first letter takes no value. */
function ungrouped(word: string, none: readonly string[]): string[] {
  const first = word.slice(0, 2);
  return word.length > 2 && none.includes(first) ? [first, ...ungrouped(`-${word.slice(2)}`, none)] : [word];
}

function valueCount(name: string, following: readonly string[], grammar: Grammar): number {
  if (grammar.none.includes(name)) return 0;
  if (grammar.one.includes(name)) return 1;
  const end = following.findIndex((word) => isFlag(word) || grammar.subcommands.includes(word));
  const available = end < 0 ? following.length : end;
  return grammar.many.includes(name) ? available : Math.min(1, available);
}

/** Whether a word is this program's name or path, and not a prompt that ends in it. */
export const namesProgram = (word: string, program: string): boolean => !/\s/.test(word) && basename(word) === program;

/** How many words are a wrapper's own: up to the agent's name, or else those before the first flag or subcommand. */
function wrapperLength(args: readonly string[], grammar: Grammar): number {
  const named = args.findIndex((word) => namesProgram(word, grammar.program));
  const first = args.findIndex((word) => isFlag(word) || grammar.subcommands.includes(word));
  return named >= 0 ? named + 1 : Math.max(0, first);
}

/** `program` is what the arguments are given to, if that may be a wrapper around the agent. */
export function parseArguments(args: readonly string[], grammar: Grammar, program = grammar.program): Argument[] {
  const plain = (kind: Argument["kind"], name: string): Argument => ({ kind, name, value: undefined, words: [name] });
  const rest = [...args];
  const wrapping = basename(program) === grammar.program ? 0 : wrapperLength(args, grammar);
  const parsed = rest.splice(0, wrapping).map((word) => plain("wrapper", word));
  for (let next = rest.shift(); next !== undefined && next !== "--"; next = rest.shift()) {
    if (!isFlag(next)) {
      parsed.push(plain(grammar.subcommands.includes(next) ? "subcommand" : "operand", next));
      continue;
    }
    const [word = next, ...grouped] = ungrouped(next, grammar.none);
    rest.unshift(...grouped);
    const [, name = word, attached] = /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-[^-])=?(.+)$/s.exec(word) ?? [];
    const values = attached === undefined ? rest.splice(0, valueCount(name, rest, grammar)) : [];
    parsed.push({ kind: "flag", name, value: attached ?? values[0], words: [word, ...values] });
  }
  return [...parsed, ...rest.map((word) => plain("operand", word))];
}

export const isNamed = ({ kind, name }: Argument, names: readonly string[]): boolean =>
  (kind === "flag" || kind === "subcommand") && names.includes(name);

/** Whether one of these flags or subcommands is given. */
export const has = (parsed: readonly Argument[], ...names: string[]): boolean =>
  parsed.some((argument) => isNamed(argument, names));

/** The value of a flag. Of several the last counts. */
export const flagValue = (parsed: readonly Argument[], ...names: string[]): string | undefined =>
  parsed.findLast((argument) => isNamed(argument, names))?.value;

export const without = (parsed: readonly Argument[], ...names: string[]): Argument[] =>
  parsed.filter((argument) => !isNamed(argument, names));

export const operandsOf = (parsed: readonly Argument[]): string[] =>
  parsed.filter(({ kind }) => kind === "operand").map(({ name }) => name);

/** Every word but the operands, in their order. */
export const optionWords = (parsed: readonly Argument[]): string[] =>
  parsed.flatMap(({ kind, words }) => (kind === "operand" ? [] : words));

/** The command line again. Operands go last, behind `--`, where no flag can swallow them. */
export function joinArguments(parsed: readonly Argument[], ...flags: string[]): string[] {
  const operands = operandsOf(parsed);
  return [...optionWords(parsed), ...flags, ...(operands.length > 0 ? ["--", ...operands] : [])];
}

export const words = (text: string): string[] => text.trim().split(/\s+/);
