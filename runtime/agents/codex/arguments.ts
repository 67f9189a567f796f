import { type Argument, type Grammar, has, parseArguments, words } from "../arguments.ts";

const GRAMMAR: Grammar = {
  program: "codex",
  none: words(`--all --approve-for-me --cloud --dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust
    --ephemeral --experimental-json --full-auto --ignore-rules --ignore-user-config --json --last --oss --search
    --skip-git-repo-check --strict-config --trust --uncommitted --worktree --yolo`),
  one: words(`--add-dir -a --ask-for-approval -C --cd --color -c --config --disable --enable --env --local-provider -m
    --model -o --output-last-message --output-schema -p --profile -s --sandbox`),
  many: ["-i", "--image"],
  subcommands: ["exec", "e", "resume", "fork", "review"],
};

export const codexArguments = (args: readonly string[], program?: string): Argument[] =>
  parseArguments(args, GRAMMAR, program);

export const resumesThread = (args: readonly string[]): boolean => has(codexArguments(args), "resume", "fork");
