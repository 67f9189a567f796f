import { changeRefusal, hasNullWord } from "../../ir/environment.ts";
import type { Decision } from "../../ir/policy.ts";
import { type Field, isNumeric, isScalar } from "../../ir/type.ts";
import { isZoned } from "../../ir/zoned.ts";
import { spelledOut } from "./constants.ts";
import type { Main } from "./link.ts";
import { fieldOf, invoke } from "./module.ts";
import type { ShellEntry } from "./names.ts";
import { choice, relation } from "./ops.ts";
import type { Procedures } from "./procedures.ts";
import { atom, awkNumber, awkString, type Code, call } from "./syntax.ts";
import { written } from "./writers.ts";

/** An entry's arguments follow the folder, what was found in it, and the time. */
const CLOCK = 3;
const FIRST_ARGUMENT = 4;

/** Answers lines of inputs to the decision that its argument names. */
export function answering(procedures: Procedures, decisions: readonly Decision[], evalName: string): Main {
  const { module, types } = procedures;
  const { words } = procedures.program;
  module.hook("ask", "A decision's value as JSON.", (scope) => {
    scope.takes(["decision", "inputs"]);
    scope.local("value");
    return decisions.map(({ func, inputs, name }) => {
      const args = inputs.map((input) => fieldOf(atom("inputs"), input.name));
      const json = written(module, words, func.result, invoke(procedures.nameOf(func), args), "value");
      return `if (decision == ${awkString(name).text}) return ${json.text}`;
    });
  });
  const takers = new Map<string, string[]>();
  const keys = decisions.find(({ onlyKeys }) => onlyKeys)?.onlyKeys;
  for (const { inputs, onlyKeys, name } of decisions) {
    const fields = [...types.fieldLines(inputs), ...(onlyKeys ? ["closed_to(Input_keys)"] : [])].join("\n");
    takers.set(fields, (takers.get(fields) ?? []).concat(`Inputs[${awkString(name).text}]`));
  }
  const usage = `usage: ${evalName} <decision>, which is one of: ${decisions.map(({ name }) => name).join(", ")}`;
  return {
    start: [
      ...(keys
        ? ['Input_keys = record_type("closed")', ...keys.map((key) => call("required", awkString(key)).text)]
        : []),
      ...Array.from(takers).flatMap(([fields, [first, ...others]]) => [
        `${first} = record_type("open")`,
        ...(fields ? fields.split("\n") : []),
        ...others.map((other) => `${other} = ${first}`),
      ]),
      call("start_answering", awkString(usage)).text,
    ],
    eachLine: "answer($0)",
  };
}

/** A shell word as the JSON value that it spells for this input. */
function jsonOfWord({ name, declared }: Field, word: Code): Code {
  if (isNumeric(declared)) return call("number_word", word);
  if (declared.kind === "boolean") return call("boolean_word", word);
  if (!isScalar(declared) && !isZoned(declared)) return call("json_word", awkString(name), word);
  return call(hasNullWord(declared) ? "text_or_null_word" : "text_word", word);
}

/** Checks an entry's arguments, runs it, and prints its outcome for the shell. */
export function entering(procedures: Procedures, entry: ShellEntry): Main {
  const { types, program } = procedures;
  const { func, variables, changesEnvironment } = entry.shell;
  const clock = entry.external ? program.policy.bindings.clock : undefined;
  const read = (label: string, { declared }: Field, json: Code): Code =>
    call("read_argument", awkString(label), types.of(declared), json);
  const values = entry.arguments.map((field, index) => {
    const given = read(field.name, field, jsonOfWord(field, atom(`ARGV[${FIRST_ARGUMENT + index}]`)));
    if (field.fallback === undefined) return given;
    const isGiven = relation(atom("ARGC"), ">", awkNumber(FIRST_ARGUMENT + index));
    return choice(isGiven, given, spelledOut(field.type, field.fallback));
  });
  if (clock) values.push(read(clock.variable, clock.input, atom(`json_parse(ARGV[${CLOCK}])`)));
  const places = func.params.map(({ name }) => atom(`Given[${awkString(name).text}]`));
  const outcome = atom("Outcome");
  const changes = call("change_words", fieldOf(outcome, "environment"), awkString(changeRefusal(entry)));
  return {
    start: [
      `Entry = ${awkString(entry.name).text}`,
      ...values.map((value, index) => `${places[index]?.text} = ${value.text}`),
      `Outcome = ${invoke(procedures.nameOf(func), places).text}`,
      call("conclude", outcome, awkString(variables.join(" ")), ...(changesEnvironment ? [changes] : [])).text,
    ],
  };
}
