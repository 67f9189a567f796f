import { CHANGE_PATTERN, changeRefusal } from "../../ir/environment.ts";
import type { Decision } from "../../ir/policy.ts";
import type { Field, RecordType } from "../../ir/type.ts";
import { constant } from "./constants.ts";
import { fieldOf, invoke } from "./module.ts";
import type { ShellEntry } from "./names.ts";
import type { Procedures } from "./procedures.ts";
import { inputReader, reader } from "./readers.ts";
import { atom, awkString } from "./syntax.ts";
import { written } from "./writers.ts";

/** An entry's arguments follow the folder, what was found in it, and the time. */
const FIRST_ARGUMENT = 4;

/** The function from a parsed line of inputs to the decision's value as JSON. */
export function asker(procedures: Procedures, decision: Decision): string {
  const { module } = procedures;
  const { func, inputs, name } = decision;
  return module.function("ask", decision, { name }, (scope) => {
    scope.takes(["json"]);
    for (const local of ["members", "value"]) scope.local(local);
    const places = inputs.map((input) => scope.local(input.name));
    return [
      "json_object(json, members)",
      ...inputs.map((input, index) => `${places[index]} = ${inputReader(module, input)}(members)`),
      "if (Problem) return",
      `value = ${invoke(procedures.nameOf(func), places.map(atom)).text}`,
      `return ${written(module, func.result, atom("value"), name).text}`,
    ];
  });
}

/** The function that checks an entry's arguments, runs it, and prints its outcome and variables for the shell. */
export function enterer(procedures: Procedures, entry: ShellEntry): string {
  const { module, program } = procedures;
  const { func } = entry.shell;
  const clock = entry.external ? program.policy.bindings.clock : undefined;
  return module.function("enter", entry, { name: entry.name }, (scope) => {
    const outcome = atom(scope.local("outcome"));
    const words = scope.local("variables");
    const places = func.params.map(({ name }) => scope.local(name));
    const checked = (index: number, name: string, value: string): string[] => [
      `${places[index]} = ${value}`,
      `if (Problem) give_up(${awkString(entry.name).text}, ${awkString(name).text})`,
    ];
    const argument = ({ name, type, declared, fallback }: Field, index: number): string[] => {
      const given = `${reader(module, declared, name)}(json_argument(ARGV[${FIRST_ARGUMENT + index}]))`;
      if (fallback === undefined) return checked(index, name, given);
      const absent = constant(module, name, type, fallback).text;
      return checked(index, name, `ARGC > ${FIRST_ARGUMENT + index} ? ${given} : ${absent}`);
    };
    const time = clock && `${reader(module, clock.input.declared, clock.input.name)}(json_parse(ARGV[3]))`;
    const [print, stderr, code, ...variables] = (func.result as RecordType).fields.map(
      ({ name }) => fieldOf(outcome, name).text,
    );
    const changes = entry.shell.changesEnvironment ? variables.pop() : undefined;
    const changeLines = (list: string, at: string, change: string): string[] => [
      `for (${at} = 0; ${at} < Size[${list}]; ${at}++) {`,
      `  ${change} = Value[${list}, ${at}]`,
      `  if (${change} !~ /${CHANGE_PATTERN}/) reply(NULL, ${awkString(changeRefusal(entry)).text}, 2)`,
      `  if (match(${change}, /^[^=]*=~\\//)) ${change} = substr(${change}, 1, RLENGTH - 2) ENVIRON["HOME"] substr(${change}, RLENGTH)`,
      `  ${words} = ${words} " " shell_word(${change})`,
      "}",
    ];
    return [
      ...entry.arguments.flatMap(argument),
      ...(time ? checked(entry.arguments.length, clock.variable, time) : []),
      `outcome = ${invoke(procedures.nameOf(func), places.map(atom)).text}`,
      ...variables.map((variable) => `${words} = ${words} " " shell_word(${variable})`),
      ...(changes ? changeLines(changes, scope.local("at"), scope.local("change")) : []),
      `reply(${print}, ${stderr}, ${code}, ${words})`,
    ];
  });
}
