import { type Argument, type Grammar, parseArguments, words } from "../arguments.ts";

const GRAMMAR: Grammar = {
  program: "crush",
  none: words("-C --continue -d --debug -q --quiet -v --verbose -y --yolo"),
  one: words("-c --cwd -D --data-dir -H --host -m --model -s --session --small-model"),
  many: [],
  subcommands: ["run", "r"],
};

export const crushArguments = (args: readonly string[], program?: string): Argument[] =>
  parseArguments(args, GRAMMAR, program);
