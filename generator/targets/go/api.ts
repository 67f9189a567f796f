import { Names } from "../../emit/names.ts";
import type { ValueEntry } from "../../emit/outline.ts";
import type { Bindings, Decision, Entry, Func } from "../../ir/policy.ts";
import type { Field } from "../../ir/type.ts";
import { mayBeTooLarge } from "../../ir/wide.ts";
import { camelCase } from "../../words.ts";
import type { Checks } from "./checks.ts";
import type { Package } from "./package.ts";
import type { Surface } from "./surface.ts";
import { atom, call, doc, func, type Go, line, quoted, render, select } from "./syntax.ts";

/** A function that people call, and its case in `Evaluate` or `Call`. */
export interface Callable {
  readonly text: string;
  /** Its name in the policy, as a Go string. */
  readonly key: string;
  readonly dispatch: string;
}

/** The names that these functions use for themselves. */
const OWN = ["in", "result", "err", "options", "name", "arguments", "values"];

/** Prints the functions that people call. */
export class Api {
  private readonly pkg: Package;
  private readonly surface: Surface;
  private readonly checks: Checks;

  constructor(pkg: Package, surface: Surface, checks: Checks) {
    this.pkg = pkg;
    this.surface = surface;
    this.checks = checks;
  }

  decision(decision: Decision): Callable {
    const { pkg, surface, checks } = this;
    const { inputs, description } = decision;
    const name = pkg.vocabulary.publicName(decision);
    const struct = surface.struct(inputs, "input", `${name}Input`, ` holds the inputs of ${name}.`, name);
    const scope = new Names(OWN, pkg.names);
    const steps = inputs.map((field, at) => ({
      local: this.local(scope, field.name),
      value: checks.check(field, select(atom("in"), `${surface.fields(inputs)[at]}`)),
    }));
    const text = [
      ...doc(0, description ? `${name}: ${description}` : `${name} answers the decision ${decision.name}.`),
      this.answer(`${name}(in ${struct})`, decision.func, decision.name, steps),
    ];
    const ask = pkg.helper("answer", atom(name), atom(checks.decoder(inputs, false, struct)), atom("inputs"));
    return { text: text.join("\n"), key: render(quoted(decision.name)).text, dispatch: line(2, "return ", ask) };
  }

  entry({ entry, func: body, readsDocuments }: ValueEntry, { folder, clock }: Bindings): Callable {
    const { pkg, checks } = this;
    const name = pkg.vocabulary.publicName(entry);
    const scope = new Names(OWN, pkg.names);
    const given = entry.arguments.map((field) => ({ field, parameter: this.local(scope, field.name) }));
    const parameters = given.map(({ field, parameter }) => `${parameter} ${this.surface.inputType(field)}`);
    const steps = given.map(({ field, parameter }) => ({
      local: this.local(scope, `held ${field.name}`),
      value: checks.check(field, atom(parameter)),
    }));
    const options = atom("options");
    if (entry.external) parameters.push(`options ...${pkg.use("Option")}`);
    if (entry.external && clock) {
      const rule = atom(checks.rule(clock.input.declared, clock.input.name));
      const value = pkg.helper(
        "clockOf",
        atom("&err"),
        options,
        rule,
        quoted(clock.input.name),
        quoted(clock.variable),
      );
      steps.push({ local: this.local(scope, clock.input.name), value });
    }
    if (readsDocuments && folder) {
      const value = pkg.helper("folderOf", atom("&err"), options, quoted(folder.variable), quoted(folder.default));
      steps.push({ local: this.local(scope, "folder"), value });
    }
    const text = [
      ...doc(0, entry.description ? `${name}: ${entry.description}` : `${name} is the entry point ${entry.name}.`),
      this.answer(`${name}(${parameters.join(", ")})`, body, entry.name, steps),
    ];
    return { text: text.join("\n"), key: render(quoted(entry.name)).text, dispatch: this.dispatch(entry, given) };
  }

  private dispatch(entry: Entry, given: readonly { field: Field; parameter: string }[]): string {
    const { pkg } = this;
    const args = [...given.map(({ parameter }) => parameter), ...(entry.external ? ["options..."] : [])];
    return [
      `\t\tvar values [${given.length}]jsonValue`,
      line(2, "err := ", pkg.helper("decodeArguments", atom("arguments"), atom("values[:]"))),
      ...given.map(({ field, parameter }, at) =>
        line(2, `${parameter} := `, this.checks.decode(field, atom(`values[${at}]`))),
      ),
      "\t\tif err != nil {\n\t\t\treturn nil, err\n\t\t}",
      line(2, "return ", pkg.helper("encodeResult", call(pkg.vocabulary.publicName(entry), ...args.map(atom)))),
    ].join("\n");
  }

  private answer(head: string, body: Func, hint: string, steps: { local: string; value: Go }[]): string {
    const held = call(this.pkg.functionName(body), ...steps.map(({ local }) => atom(local)));
    return func(`${head} (result ${this.surface.type(body.result, "result", hint)}, err error)`, [
      ...steps.map(({ local, value }) => line(1, `${local} := `, value)),
      ...(steps.length > 0 ? ["\tif err != nil {\n\t\treturn result, err\n\t}"] : []),
      ...(mayBeTooLarge(body.result) ? [`\tdefer ${this.pkg.use("refuseTooLarge")}(&err)`] : []),
      // gofmt indents the lines of a long result differently when another follows it.
      line(1, "result = ", this.surface.give(held, body.result, hint)),
      "\treturn result, nil",
    ]);
  }

  private local(scope: Names, name: string): string {
    return this.pkg.local(scope, camelCase(name));
  }
}
