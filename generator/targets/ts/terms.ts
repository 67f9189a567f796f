import { guardedEqual } from "../../emit/places.ts";
import type { Compare, Variable } from "../../ir/expr.ts";
import { isOrdered, isScalar, type OrderedType, type RecordType } from "../../ir/type.ts";
import { isWideOp } from "../../ir/wide.ts";
import { isPlainRecord } from "../../ir/zoned.ts";
import type { Constant, Primitive, Procedure, Term } from "../../lower/program.ts";
import { SMALL_TABLE } from "../../lower/table.ts";
import { camelCase, pascalCase } from "../../words.ts";
import { loaderOf } from "./loaders.ts";
import type { Module } from "./module.ts";
import { Narrowing, PATH } from "./narrowing.ts";
import type { Readers } from "./readers.ts";
import {
  access,
  allOf,
  anyOf,
  array,
  atom,
  call,
  cast,
  doubleQuoted,
  infix,
  integer,
  method,
  not,
  operand,
  orElse,
  PRECEDENCE,
  type Script,
  ternary,
} from "./syntax.ts";

/** The parameter through which an entry's function gets its files. */
export const DOCUMENTS = "documents";

const mayBeNegative = ({ type }: Term): boolean => isOrdered(type) && type.min < 0;

const argumentOf = (op: Primitive["op"], term: Term | undefined): Term | undefined =>
  term?.kind === "op" && term.op === op ? term.args[0] : undefined;

/** Whether `test` is for a null that the equality after it would turn down anyway. */
function isImplied(test: Term, next: Term | undefined): boolean {
  const other = guardedEqual(test, next);
  return other !== undefined && other.type.kind !== "wide";
}

/** The texts of a constant map that gives each its place. */
function placedTexts(term: Term): string[] | undefined {
  const entries = term.kind === "constant" && term.value instanceof Map ? [...term.value] : [];
  return entries.length > 0 && entries.every(([, place], at) => place === at)
    ? entries.map(([text]) => text)
    : undefined;
}

const isFlatRecord = ({ declared, type }: Constant): boolean =>
  !declared && isPlainRecord(type) && type.fields.every((field) => isScalar(field.type) && field.type.kind !== "wide");

/** Prints the terms of one function. */
export class Terms {
  private readonly module: Module;
  private readonly readers: Readers;
  /** A small table shows each row's results in the row. A large one makes them only once. */
  private readonly isSmall: boolean;
  private readonly fresh: (wanted: string) => string;
  private readonly variables = new Map<Variable, string>();
  private readonly counters = new Map<string, string>();
  readonly narrowing = new Narrowing((term) => this.print(term).text);

  constructor(module: Module, readers: Readers, { constants }: Procedure) {
    this.isSmall = constants.length <= SMALL_TABLE + 1;
    this.module = module;
    this.readers = readers;
    this.fresh = module.locals([DOCUMENTS]);
  }

  variable(variable: Variable, prefix = ""): string {
    const name = this.variables.get(variable) ?? this.fresh(prefix + camelCase(variable.name));
    this.variables.set(variable, name);
    return name;
  }

  print(term: Term): Script {
    const { module } = this;
    switch (term.kind) {
      case "literal":
        return term.name && term.value !== null
          ? module.constant(term.value, term.type, term.name)
          : module.value(term.value, term.type);
      case "constant":
        return this.isSmall && isFlatRecord(term) ? module.value(term.value, term.type) : module.sharedConstant(term);
      case "variable":
        return atom(this.variable(term.variable));
      case "field":
        return atom(
          operand(this.print(term.of), PRECEDENCE.atom) +
            access(module.attributes((term.of.type as RecordType).fields)[term.index] as string),
        );
      case "record":
        return module.record(term.type, this.all(term.args));
      case "list":
        return array(this.all(term.args));
      case "call":
        return call(module.functionName(term.func), this.all(term.args));
      case "op":
        return this.apply(term);
      case "compare":
        return this.comparison(term);
      case "and":
      case "or":
        return this.narrowing.scoped(() => {
          const args = term.args.flatMap((arg, at) => {
            const code = term.kind === "and" && isImplied(arg, term.args[at + 1]) ? [] : [this.print(arg)];
            this.narrowing.assume(arg, term.kind === "and");
            return code;
          });
          return (term.kind === "and" ? allOf : anyOf)(args);
        });
      case "if":
        return this.conditional(term);
      case "document":
        return call(loaderOf(module, this.readers, term.document), [atom(DOCUMENTS), ...this.all(term.args)]);
    }
  }

  /** A loop's counter. Loops over items of one name share it. */
  counter(item: Variable | undefined): string {
    const wanted = item ? `${this.variable(item)}At` : "round";
    const name = this.counters.get(wanted) ?? this.fresh(wanted);
    this.counters.set(wanted, name);
    return name;
  }

  private all(terms: readonly Term[]): Script[] {
    return terms.map((term) => this.print(term));
  }

  private conditional({ test, yes, no }: Term & { kind: "if" }): Script {
    const side = (outcome: boolean, term: Term): Script => this.narrowing.given(test, outcome, () => this.print(term));
    const [asked, ifYes, ifNo] = [this.print(test), side(true, yes), side(false, no)];
    const subject = argumentOf("isNull", test);
    const path = subject ? this.print(subject).text : "";
    if (!PATH.test(path) || !PATH.test(ifNo.text)) return ternary(asked, ifYes, ifNo);
    if (ifNo.text === path) return orElse(ifNo, ifYes);
    const field = ifNo.text.slice(path.length);
    return ifYes.text === "null" && ifNo.text.startsWith(path) && /^[.[]/.test(field)
      ? orElse(atom(`${path}?.${field.replace(/^\./, "")}`), ifYes)
      : ternary(asked, ifYes, ifNo);
  }

  private comparison({ op, left, right }: Compare<Term>): Script {
    const { module } = this;
    const [a, b] = [this.print(left), this.print(right)];
    const { kind } = left.type;
    const isEquality = op === "=" || op === "!=";
    const compared = (sides: readonly Script[]): Script =>
      isEquality ? infix(op === "=" ? "===" : "!==", PRECEDENCE.equal, sides) : infix(op, PRECEDENCE.compare, sides);
    if (kind === "wide" || (kind === "text" && !isEquality))
      return compared([call(module.use(kind === "wide" ? "wideCompare" : "compareText"), [a, b]), integer(0)]);
    const isRefused = isEquality && this.narrowing.areApart(left, right);
    if (a.text === b.text && !isRefused) module.waive("suspicious/noSelfCompare");
    return compared([isRefused ? cast(a, module.held(left.type)) : a, b]);
  }

  private template(pieces: readonly Term[]): Script {
    const wholeNumberIn = (piece: Term): Term | undefined => {
      const number = argumentOf("format", piece);
      return number?.type.kind === "number" && number.type.scale === 0 ? number : undefined;
    };
    const texts = pieces.map((piece) =>
      piece.kind === "literal" && !piece.name
        ? doubleQuoted(String(piece.value))
            .text.slice(1, -1)
            .replace(/\\.|`|\$$/g, (mark) => (mark === '\\"' ? '"' : mark.length > 1 ? mark : `\\${mark}`))
        : `\${${this.print(wholeNumberIn(piece) ?? piece).text}}`,
    );
    return atom(`\`${texts.join("")}\``);
  }

  private apply({ op, args, type }: Primitive): Script {
    const { module } = this;
    const first = args[0] as Term;
    if (op === "concat") return this.template(args);
    if (op === "not" && first.kind === "op" && first.op === "isNull")
      return infix("!==", PRECEDENCE.equal, [...this.all(first.args), atom("null")]);
    const placed = op === "lookup" && placedTexts(first);
    if (placed && first.kind === "constant")
      return call(module.finder(placed, first.name.replace(/ positions$/, "")), this.all(args.slice(1)));
    const codes = this.all(args);
    const [a, b] = codes as [Script, Script];
    const helper = (name: string, given = codes): Script => call(module.use(name), given);
    if (isWideOp(op)) return helper(op);
    switch (op) {
      case "add":
      case "subtract":
        return infix(op === "add" ? "+" : "-", PRECEDENCE.sum, codes);
      case "multiply": {
        const product = infix("*", PRECEDENCE.product, codes);
        // 0 times a negative number is -0, and adding 0 mends that.
        const isSafe = !args.some(mayBeNegative) || args.some((arg) => isOrdered(arg.type) && arg.type.min > 0);
        return isSafe ? product : infix("+", PRECEDENCE.sum, [product, integer(0)]);
      }
      case "negate":
        // A minus sign would make -0 of 0.
        return first.kind === "literal" && first.value !== 0
          ? { text: `-${a.text}`, precedence: PRECEDENCE.unary }
          : infix("-", PRECEDENCE.sum, [integer(0), a]);
      case "abs":
        return call("Math.abs", codes);
      case "least":
      case "greatest":
        return call(op === "least" ? "Math.min" : "Math.max", codes);
      case "floorDivide":
      case "modulo":
      case "mulDiv":
      case "civilDate":
      case "epochDay":
      case "codePoints":
      case "fromCodePoints":
      case "upTo":
      case "toMap":
        return helper(op);
      case "not":
        return not(a);
      case "isNull":
        return infix("===", PRECEDENCE.equal, [a, atom("null")]);
      case "wrap":
        return a;
      case "unwrap":
        return this.narrowing.isNotNull(a.text) ? a : cast(a, module.held(type));
      case "textLength":
        return helper("textLength");
      case "slice":
        return helper("sliceText");
      case "split":
        return helper("splitText");
      case "hash":
        return helper("murmur3");
      case "startsWith":
      case "endsWith":
      case "join":
        return method(a, op, [b]);
      case "contains":
        return method(a, "includes", [b]);
      case "quote":
        return call("JSON.stringify", codes);
      case "format": {
        if (first.type.kind === "wide") return helper("formatWide");
        const of = first.type as OrderedType;
        if (of.kind === "temporal") return helper(`format${pascalCase(of.unit)}`);
        return of.scale === 0 ? call("String", codes) : helper("formatNumber", [a, integer(of.scale)]);
      }
      case "parse":
        return module.parsed(a, type);
      case "size":
        return atom(`${operand(a, PRECEDENCE.atom)}.length`);
      case "at":
        return cast(atom(`${operand(a, PRECEDENCE.atom)}[${b.text}]`), module.held(type));
      case "sortIntegers":
        return helper("sortedIntegers");
      case "lookup":
        return orElse(method(a, "get", [b]), atom("null"));
      case "keys":
        return helper("sortedKeys");
    }
  }
}
