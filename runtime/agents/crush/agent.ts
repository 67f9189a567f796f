import type { Agent, Command, Task } from "../agent.ts";
import { flagValue } from "../arguments.ts";
import { crushArguments } from "./arguments.ts";

function command({ program, prompt, model, args }: Task): Command {
  // Only `crush run` takes a model.
  if (prompt === null) return { program, args };
  return { program, args: ["run", "--quiet", ...(model === null ? [] : ["--model", model]), ...args], input: prompt };
}

export const crush: Agent = {
  name: "crush",
  title: "Crush",
  program: "crush",
  stopSignal: "SIGINT",
  approvesEverything: true,
  recordsCost: "live",
  takesMaxTurns: false,
  command,
  modelOf: ({ args }) => flagValue(crushArguments(args), "--model", "-m"),
  unmeasurable: () => undefined,
  cannotStart: () => undefined,
};
