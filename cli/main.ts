import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { commands } from "./commands.ts";
import { ExitCode, reportFailure } from "./exit.ts";

/** Loads only the command that was asked for; the others are listed by their summary alone. */
async function main(argv: readonly string[]): Promise<void> {
  const program = new Command("policygen")
    .description("Compile decision tables to proven code, and enforce spend caps and run budgets.")
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride();
  const asked = argv[0] === "help" ? argv[1] : argv[0];
  const wanted = commands.filter((entry) => entry.name === asked);
  for (const { name, summary } of wanted.length > 0 ? [] : commands) program.command(name).description(summary);
  for (const { name, summary, load } of wanted) (await load()).define(program.command(name).description(summary));
  await program.parseAsync(argv, { from: "user" });
}

main(process.argv.slice(2)).catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? ExitCode.done : ExitCode.bad;
  else reportFailure(error);
});
