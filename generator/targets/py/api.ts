import type { ValueEntry } from "../../emit/outline.ts";
import type { Bindings, Decision, Func } from "../../ir/policy.ts";
import { isNumeric, notNull, type Type } from "../../ir/type.ts";
import { isPlainRecord } from "../../ir/zoned.ts";
import { BUILTINS, type Module } from "./module.ts";
import type { Readers } from "./readers.ts";
import type { Results } from "./results.ts";
import {
  atom,
  attributeNames,
  call,
  conditional,
  definition,
  docstring,
  infix,
  line,
  PRECEDENCE,
  type Python,
  quoted,
} from "./syntax.ts";

/** Prints the functions that people call. */
export class Api {
  private readonly module: Module;
  private readonly readers: Readers;
  private readonly results: Results;

  constructor(module: Module, readers: Readers, results: Results) {
    this.module = module;
    this.readers = readers;
    this.results = results;
  }

  decision(decision: Decision): string {
    const { inputs, func, description, name: hint } = decision;
    const name = this.module.vocabulary.publicName(decision);
    const args = inputs.map((field) => this.readers.field(field, "inputs"));
    const uses = inputs.length > 0 ? `Inputs: ${inputs.map((field) => field.name).join(", ")}.` : "It uses no input.";
    return [
      definition(name, ["inputs: Mapping[str, object]"], this.results.annotation(func.result, hint)),
      ...docstring(1, description, uses),
      "    if type(inputs) is not dict:",
      `        ${this.module.use("_check_inputs")}(inputs)`,
      ...this.answer(func, args, hint, false),
    ].join("\n");
  }

  entry({ entry, func, readsDocuments }: ValueEntry, { folder, clock }: Bindings): string {
    const { module, readers } = this;
    const names = attributeNames(entry.arguments, [...BUILTINS, "l", ...(entry.external ? ["directory", "now"] : [])]);
    const lastRequired = entry.arguments.findLastIndex(({ fallback }) => fallback === undefined);
    const parameters: string[] = [];
    const args = entry.arguments.map((field, at) => {
      const given = atom(names[at] ?? "");
      const parameter = `${given.text}: ${this.accepted(field.declared)}`;
      const value = readers.read(field, given);
      if (at <= lastRequired || (field.fallback === null && field.declared.nullable)) {
        parameters.push(at <= lastRequired ? parameter : `${parameter} = None`);
        return value;
      }
      const absent = atom(module.use("_ABSENT"));
      parameters.push(`${parameter} = ${absent.text}`);
      return conditional(infix("is", PRECEDENCE.compare, [given, absent]), readers.fallback(field), value);
    });
    if (entry.external) {
      parameters.push(`directory: str | ${module.use("os")}.PathLike[str] | None = None`);
      parameters.push(`now: ${module.use("SupportsFloat")} | None = None`);
    }
    if (entry.external && clock) {
      const reader = atom(readers.reader(clock.input.declared, clock.input.name));
      args.push(call(module.use("_clock"), [atom("now"), reader, quoted(clock.input.name), quoted(clock.variable)]));
    }
    if (readsDocuments && folder) {
      args.push(call(module.use("_folder"), [atom("directory"), quoted(folder.variable), quoted(folder.default)]));
    }
    const set = func.result.nullable ? "frozenset[str] | None" : "frozenset[str]";
    return [
      definition(
        module.vocabulary.publicName(entry),
        parameters,
        entry.asSet ? set : this.results.annotation(func.result, entry.name),
      ),
      ...docstring(1, entry.description),
      ...this.answer(func, args, entry.name, entry.asSet, names),
    ].join("\n");
  }

  private answer(func: Func, args: Python[], hint: string, asSet: boolean, taken: string[] = []): string[] {
    const value = call(this.module.functionName(func), args);
    const held = atom(taken.includes("held") ? "_" : "held");
    let given = this.results.give(held, func.result, hint);
    if (asSet) {
      const set = call("frozenset", [held]);
      given = func.result.nullable ? conditional(atom(`${held.text} is None`), atom("None"), set) : set;
    }
    if (given === held) return [line(1, "return ", value)];
    return [line(1, `${held.text} = `, value), line(1, "return ", given)];
  }

  /** The annotation of an argument. A record is a mapping or any object with its attributes. */
  private accepted(type: Type): string {
    if (isPlainRecord(type)) return "object";
    if (type.nullable) return `${this.accepted(notNull(type))} | None`;
    if (isNumeric(type)) return this.module.use("SupportsFloat");
    if (type.kind === "list") return `${this.module.use("Iterable")}[${this.accepted(type.item)}]`;
    if (type.kind === "map") return `Mapping[str, ${this.accepted(type.item)}]`;
    return type.kind === "boolean" ? "bool" : "str";
  }
}
