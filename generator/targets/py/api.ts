import type { ValueEntry } from "../../emit/outline.ts";
import type { Bindings, Decision, Func, Policy } from "../../ir/policy.ts";
import type { Field, Type } from "../../ir/type.ts";
import { BUILTINS, type Module } from "./module.ts";
import { READING, type Readers } from "./readers.ts";
import type { Results } from "./results.ts";
import {
  atom,
  attributeNames,
  call,
  conditional,
  definition,
  docstring,
  enclosed,
  infix,
  keywords,
  line,
  PRECEDENCE,
  type Python,
  quoted,
  unlabelled,
} from "./syntax.ts";
import { givesFraction, type InputTypes, isLiteralResult } from "./types.ts";

/** The names that a public function has besides its arguments. */
interface Own {
  readonly number: string;
  readonly kinds: string;
  readonly held: string;
}

const OWN: Own = { number: "number", kinds: "kinds", held: "held" };

const isLike = (a: Field, b: Field): boolean =>
  a.name === b.name &&
  (a.fallback === undefined) === (b.fallback === undefined) &&
  a.declared.nullable === b.declared.nullable;

/** Text is held as `str`, so type checkers cannot see that it is one of a Literal's values. */
const givesLiteral = (type: Type): boolean => ("item" in type ? givesLiteral(type.item) : isLiteralResult(type));

/** Prints the functions that people call. */
export class Api {
  private readonly module: Module;
  private readonly readers: Readers;
  private readonly results: Results;
  private readonly types: InputTypes;
  private readonly inputs: readonly Field[];
  /** Its decisions refuse other keys, which its functions do not. */
  private readonly isClosed: boolean;

  constructor(policy: Policy, module: Module, types: InputTypes, readers: Readers, results: Results) {
    this.module = module;
    this.types = types;
    this.readers = readers;
    this.results = results;
    this.inputs = policy.inputs;
    this.isClosed = policy.decisions.some(({ onlyKeys }) => onlyKeys);
    const used = new Set(
      policy.decisions.flatMap((one) => (this.hasOwnInputs(one) ? [] : one.inputs.map(({ name }) => name))),
    );
    if (used.size > 0) types.all(policy.inputs.filter(({ name }) => used.has(name)));
  }

  decision(decision: Decision): string {
    const { inputs, onlyKeys, func, description } = decision;
    const { module, readers } = this;
    const parameters = [`inputs: ${this.types.decision(decision)}`, ...this.numberParameter(func, OWN)];
    const locals = attributeNames(inputs, [...READING, ...Object.values(OWN), "inputs", "error"]);
    const isOwn = this.hasOwnInputs(decision) || (this.isClosed && !onlyKeys);
    const listing = isOwn
      ? readers.listing(`${decision.name} inputs`, inputs)
      : readers.listing("inputs", this.inputs, onlyKeys !== undefined);
    const names = enclosed("[", unlabelled(inputs.map(({ name }) => quoted(name))), "]");
    const only = isOwn || inputs.length === this.inputs.length || inputs.length === 0 ? undefined : names;
    const converted = enclosed(`${listing.name}.of(`, [...unlabelled([atom("inputs")]), ...keywords({ only })], ")");
    const mayBeAbsent = inputs.some(({ fallback }) => fallback === undefined);
    const reading = readers.fields(inputs, locals, listing, givesFraction(func.result) ? OWN.kinds : "None");
    return [
      definition(module.vocabulary.publicName(decision), parameters, this.results.annotation(func.result)),
      ...docstring(1, description),
      inputs.length > 0 || onlyKeys
        ? line(1, "fields: Any = ", conditional(atom("type(inputs) is dict"), atom("inputs"), converted))
        : line(1, "", converted),
      ...this.kindsLine(func, OWN),
      ...(mayBeAbsent
        ? [
            "    try:",
            ...reading,
            "    except KeyError as error:",
            `        raise ${module.use("_under")}(None, error) from None`,
          ]
        : reading.map((text) => text.replace(/^ {4}/gm, ""))),
      ...this.answer(func, locals.map(atom), false, OWN),
    ].join("\n");
  }

  entry({ entry, func, readsDocuments }: ValueEntry, { folder, clock }: Bindings): string {
    const { module, readers } = this;
    const names = attributeNames(entry.arguments, [...BUILTINS, "l", ...(entry.external ? ["directory", "now"] : [])]);
    const spare = (name: string): string => (names.includes(name) ? spare(`${name}_`) : name);
    const own = { number: spare(OWN.number), kinds: spare(OWN.kinds), held: spare(OWN.held) };
    const lastRequired = entry.arguments.findLastIndex(({ fallback }) => fallback === undefined);
    const parameters: string[] = [];
    const args = entry.arguments.map((field, at) => {
      const given = atom(names[at] ?? "");
      const parameter = `${given.text}: ${this.types.annotation(field.declared)}`;
      const value = readers.read(field, given, givesFraction(func.result) ? own.kinds : "None");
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
      parameters.push(`now: ${module.hint("SupportsFloat")} | ${module.hint("_datetime")}.datetime | None = None`);
    }
    if (entry.external && clock) {
      const reader = atom(readers.reader(clock.input.declared));
      args.push(call(module.use("_clock"), [atom("now"), reader, quoted(clock.input.name), quoted(clock.variable)]));
    }
    if (readsDocuments && folder) {
      args.push(call(module.use("_folder"), [atom("directory"), quoted(folder.variable), quoted(folder.default)]));
    }
    const result = this.results.annotation(func.result);
    return [
      definition(
        module.vocabulary.publicName(entry),
        [...parameters, ...this.numberParameter(func, own)],
        entry.asSet ? result.replace(/^list/, "frozenset") : result,
      ),
      ...docstring(1, entry.description),
      ...this.kindsLine(func, own),
      ...this.answer(func, args, entry.asSet, own),
    ].join("\n");
  }

  /** A function's parameters are not the policy's inputs. */
  private hasOwnInputs({ inputs }: Decision): boolean {
    return !inputs.every((field) => this.inputs.some((input) => isLike(input, field)));
  }

  private numberParameter({ result }: Func, { number }: Own): string[] {
    return givesFraction(result) ? [`${number}: type[${this.module.hint("_Number")}] | None = None`] : [];
  }

  private kindsLine({ result }: Func, { number, kinds }: Own): string[] {
    return givesFraction(result) ? [`    ${kinds} = [${number}] if ${number} else []`] : [];
  }

  private answer(func: Func, args: Python[], asSet: boolean, own: Own): string[] {
    const { result } = func;
    const value = call(this.module.functionName(func), args);
    const held = atom(own.held);
    let given = this.results.give(held, result, atom(own.kinds));
    if (asSet) {
      const set = call("frozenset", [held]);
      given = result.nullable ? conditional(atom(`${held.text} is None`), atom("None"), set) : set;
    }
    if (given !== held)
      return [line(1, `${held.text}${givesLiteral(result) ? ": Any" : ""} = `, value), line(1, "return ", given)];
    if (!givesLiteral(result)) return [line(1, "return ", value)];
    return [line(1, "return ", value).replace(/$/m, "  # type: ignore[return-value]")];
  }
}
