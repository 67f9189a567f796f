import { Names } from "../../emit/names.ts";
import type { ValueEntry } from "../../emit/outline.ts";
import type { Bindings, Decision, Func } from "../../ir/policy.ts";
import type { Field } from "../../ir/type.ts";
import { mayBeTooLarge } from "../../ir/wide.ts";
import type { Checks } from "./checks.ts";
import type { Package } from "./package.ts";
import type { Readers } from "./readers.ts";
import { mayBeUnheld, type Results } from "./results.ts";
import type { Surface } from "./surface.ts";
import { atom, call, doc, func, type Go, ifBlock, line, quoted, render } from "./syntax.ts";

/** A function that people call, the same from JSON to JSON, and that one's case in `Evaluate` or `Call`. */
export interface Callable {
  readonly text: string;
  readonly json: string;
  /** Its name in the policy, as a Go string. */
  readonly key: string;
  readonly dispatch: string;
}

/** A function's argument: the variable that holds it, and the statements that set that. */
interface Step {
  readonly local: string;
  readonly lines: readonly string[];
}

export interface Printers {
  readonly pkg: Package;
  readonly surface: Surface;
  readonly checks: Checks;
  readonly readers: Readers;
  readonly results: Results;
}

/** The names that these functions use for themselves. */
const OWN = ["in", "result", "err", "options"];

/** Prints the functions that people call. */
export class Api {
  private readonly printers: Printers;
  /** Of the decisions so far, by their names in the policy. */
  private readonly names = new Map<string | undefined, string>();

  constructor(printers: Printers) {
    this.printers = printers;
  }

  decision(decision: Decision): Callable {
    const { pkg, surface } = this.printers;
    const { inputs, description, variantOf } = decision;
    const name = pkg.publicName(decision);
    const owner = this.names.get(variantOf) ?? name;
    this.names.set(decision.name, name);
    const struct = surface.struct(inputs, "input", `${owner}Input`, ` holds the inputs of ${owner}.`);
    const scope = new Names(OWN, pkg.names);
    const members = surface.fields(inputs);
    const steps = inputs.map((field, at) => this.checked(field, `in.${members[at]}`, pkg.local(scope, field.name)));
    const text = [
      ...doc(0, description ? `${name}: ${description}` : `${name} answers the decision ${decision.name}.`),
      this.typed(`${name}(in ${struct})`, decision.func, steps),
    ];
    const twin = pkg.names.fresh(`evaluate${name}`);
    return {
      text: text.join("\n"),
      json: this.json(`${twin}(in *fields)`, decision.func, this.read(inputs, new Names(OWN, pkg.names))),
      key: render(quoted(decision.name)).text,
      dispatch: line(2, "return ", call(twin, this.printers.readers.inputs(decision))),
    };
  }

  entry(body: ValueEntry, bindings: Bindings): Callable {
    const { pkg, surface } = this.printers;
    const { entry } = body;
    const name = pkg.publicName(entry);
    const [scope, jsonScope] = [new Names(OWN, pkg.names), new Names(OWN, pkg.names)];
    const given = entry.arguments.map((field) => ({ field, parameter: pkg.local(scope, field.name) }));
    const parameters = given.map(({ field, parameter }) => `${parameter} ${surface.inputType(field)}`);
    if (entry.external) parameters.push(`options ...${pkg.use("Option")}`);
    const steps = [
      ...given.map(({ field, parameter }) => this.checked(field, parameter, pkg.local(scope, `held ${field.name}`))),
      ...this.settings(body, bindings, scope, "&err"),
    ];
    const text = [
      ...doc(0, entry.description ? `${name}: ${entry.description}` : `${name} is the entry point ${entry.name}.`),
      this.typed(`${name}(${parameters.join(", ")})`, body.func, steps),
    ];
    const twin = pkg.names.fresh(`call${name}`);
    const read = [...this.read(entry.arguments, jsonScope), ...this.settings(body, bindings, jsonScope, "&in.err")];
    const values = pkg.helper("argumentsOf", atom("arguments"), ...entry.arguments.map((field) => quoted(field.name)));
    return {
      text: text.join("\n"),
      json: this.json(`${twin}(in *fields${entry.external ? ", options []Option" : ""})`, body.func, read),
      key: render(quoted(entry.name)).text,
      dispatch: line(2, "return ", call(twin, values, ...(entry.external ? [atom("options")] : []))),
    };
  }

  private checked(field: Field, given: string, local: string): Step {
    const lines = this.printers.checks.field(field, given, { name: local, declares: true, depth: 1 });
    return lines[0] === `\t${local} := ${given}` ? { local: given, lines: [] } : { local, lines };
  }

  private read(fields: readonly Field[], scope: Names): Step[] {
    return fields.map((field) => this.step(scope, field.name, this.printers.readers.field(field)));
  }

  private step(scope: Names, words: string, value: Go): Step {
    const local = this.printers.pkg.local(scope, words);
    return { local, lines: [line(1, `${local} := `, value)] };
  }

  /** The time and the folder, if the entry point takes them. */
  private settings(
    { entry, readsDocuments }: ValueEntry,
    { folder, clock }: Bindings,
    scope: Names,
    first: string,
  ): Step[] {
    const { pkg, checks } = this.printers;
    const common = [atom(first), atom("options")];
    const steps: Step[] = [];
    if (entry.external && clock) {
      const { input, variable } = clock;
      const rule = atom(`&${checks.rule(input.declared)}`);
      steps.push(
        this.step(scope, input.name, pkg.helper("clockOf", ...common, rule, quoted(input.name), quoted(variable))),
      );
    }
    if (readsDocuments && folder) {
      const value = pkg.helper("folderOf", ...common, quoted(folder.variable), quoted(folder.default));
      steps.push(this.step(scope, "folder", value));
    }
    return steps;
  }

  private typed(head: string, body: Func, steps: readonly Step[]): string {
    const { surface, results } = this.printers;
    const { result } = body;
    return func(`${head} (result ${surface.type(result, "result")}, err error)`, [
      ...steps.flatMap(({ lines }) => lines),
      ...(steps.some(({ lines }) => lines.some((one) => one.includes("&err")))
        ? [ifBlock(1, "err != nil", ["\t\treturn result, err"])]
        : []),
      ...this.ending(results.give(this.asked(body, steps), result), mayBeUnheld(result)),
    ]);
  }

  private json(head: string, body: Func, steps: readonly Step[]): string {
    const written = this.printers.results.write(this.asked(body, steps), body.result);
    return func(`${head} (result json.RawMessage, err error)`, [
      ...steps.flatMap(({ lines }) => lines),
      ifBlock(1, "in.err != nil", ["\t\treturn nil, in.err"]),
      ...this.ending(call("[]byte", written), mayBeTooLarge(body.result)),
    ]);
  }

  private asked(body: Func, steps: readonly Step[]): Go {
    return this.printers.pkg.call(
      body,
      steps.map(({ local }) => atom(local)),
      true,
    );
  }

  private ending(result: Go, mayFail: boolean): string[] {
    const returned = line(1, "return ", result, ", nil");
    return [
      ...(mayFail ? [`\tdefer ${this.printers.pkg.use("refuseUnheld")}(&err)`] : []),
      // gofmt indents the lines of a long result differently when another follows it.
      ...(returned.includes("\n") ? [line(1, "result = ", result), "\treturn result, nil"] : [returned]),
    ];
  }
}
