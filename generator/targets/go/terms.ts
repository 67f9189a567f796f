import { perObject } from "../../emit/declarations.ts";
import { Names } from "../../emit/names.ts";
import { spellingOf, zoneArgument } from "../../emit/temporal.ts";
import type { Variable } from "../../ir/expr.ts";
import type { RecordType } from "../../ir/type.ts";
import { isWideOp } from "../../ir/wide.ts";
import type { Constant, Primitive, Term } from "../../lower/program.ts";
import { pascalCase } from "../../words.ts";
import type { Package } from "./package.ts";
import type { Readers } from "./readers.ts";
import { atom, call, type Go, infix, integer, isUntyped, render, select, unary } from "./syntax.ts";

/** The parameter through which an entry's function gets its folder. */
export const FOLDER = "folder";

/** The primitives that are one helper each. */
const HELPERS = {
  abs: "abs",
  least: "least",
  greatest: "greatest",
  floorDivide: "floorDivide",
  modulo: "modulo",
  textLength: "textLength",
  slice: "sliceText",
  codePoints: "codePoints",
  fromCodePoints: "fromCodePoints",
  hash: "murmur3",
  upTo: "upTo",
  toMap: "toMap",
  quote: "quote",
  civilDate: "civilDate",
  epochDay: "epochDay",
  sortIntegers: "sortedIntegers",
  keys: "sortedKeys",
  split: "splitText",
} as const;

const STRINGS = {
  startsWith: "HasPrefix",
  endsWith: "HasSuffix",
  contains: "Contains",
  join: "Join",
} as const;
const OPERATORS = { add: "+", concat: "+", subtract: "-", multiply: "*" } as const;

const OPPOSITES: Readonly<Record<string, string>> = {
  "==": "!=",
  "!=": "==",
  "<": ">=",
  ">=": "<",
  ">": "<=",
  "<=": ">",
};

function not(code: Go): Go {
  if (code.kind === "unary" && code.operator === "!") return code.operand;
  if (code.kind !== "binary") return unary("!", code);
  const { operator, left, right } = code;
  if (operator === "||") return logic("&&", [not(left), not(right)]);
  const opposite = OPPOSITES[operator];
  return opposite ? { ...code, operator: opposite } : unary("!", code);
}

/**
 * `go vet`, which `go test` runs too, rejects `a || a` and `x == 1 && x == 2`. A policy may say either, so repeats
 * are dropped, and a second comparison of one value is written the other way round.
 */
function logic(operator: "&&" | "||", operands: readonly Go[]): Go {
  const flat = (code: Go): Go[] =>
    code.kind === "binary" && code.operator === operator ? [...flat(code.left), ...flat(code.right)] : [code];
  const [suspect, opposite] = operator === "&&" ? ["==", "!="] : ["!=", "=="];
  const compared = new Set<string>();
  const distinct = new Map<string, Go>();
  for (let code of operands.flatMap(flat)) {
    if (code.kind === "binary" && code.operator === suspect) {
      const sides = [code.left, code.right].map((side) => render(side).text);
      const constant = (text: string): boolean => /^(-?[\d_]+|"([^"\\]|\\.)*")$/.test(text);
      const values = sides.every(constant) ? sides : sides.filter((side) => !constant(side));
      if (values.some((side) => compared.has(side))) code = unary("!", { ...code, operator: opposite });
      for (const side of values) compared.add(side);
    }
    distinct.set(render(code).text, code);
  }
  return infix(operator, [...distinct.values()]);
}

/** Lengths and small constants are compared as they are. */
function asInts(sides: Go[]): Go[] {
  const lengthIn = (side: Go): Go | undefined =>
    side.kind === "call" && side.callee === "int64" ? side.args[0] : undefined;
  const ints = sides.flatMap(
    (side) => lengthIn(side) ?? (side.kind === "atom" && /^[\d_]{1,11}$/.test(side.text) ? side : []),
  );
  return ints.length === sides.length ? ints : sides;
}

/** Prints terms, one function at a time. */
export class Terms {
  private readonly pkg: Package;
  private readonly readers: Readers;
  private scope = new Names();
  private locals = new Map<Variable, string>();

  constructor(pkg: Package, readers: Readers) {
    this.pkg = pkg;
    this.readers = readers;
  }

  enter(reserved: readonly string[]): void {
    this.scope = new Names(reserved, this.pkg.names);
    this.locals = new Map();
  }

  variable(variable: Variable): string {
    const name = this.locals.get(variable) ?? this.pkg.local(this.scope, variable.name);
    this.locals.set(variable, name);
    return name;
  }

  private readonly constant = perObject(({ value, type, name }: Constant): Go => this.pkg.constant(value, type, name));

  print(term: Term): Go {
    const { pkg } = this;
    const args = "args" in term ? term.args.map((arg) => this.print(arg)) : [];
    switch (term.kind) {
      case "literal":
        if (term.name && term.value !== null) return pkg.constant(term.value, term.type, term.name);
        return pkg.value(term.value, term.type);
      case "constant":
        return this.constant(term);
      case "variable":
        return atom(this.variable(term.variable));
      case "field":
        return select(this.print(term.of), `${pkg.fields((term.of.type as RecordType).fields)[term.index]}`);
      case "record":
        return pkg.record(term.type, args);
      case "list":
        return pkg.collection(term.type, args);
      case "call":
        return pkg.call(term.func, args, false);
      case "op":
        return this.apply(term, args);
      case "compare": {
        const both = asInts([this.print(term.left), this.print(term.right)]);
        const sides = term.left.type.kind === "wide" ? [pkg.helper("wideCompare", ...both), integer(0)] : both;
        return infix(term.op === "=" ? "==" : term.op, sides);
      }
      case "and":
      case "or":
        return logic(term.kind === "and" ? "&&" : "||", args);
      case "document":
        return call(this.readers.document(term.document), atom(FOLDER), ...args);
      case "if":
        throw new Error("Go has no conditional expression");
    }
  }

  private apply(term: Primitive, args: Go[]): Go {
    const { pkg } = this;
    const [a, b] = args as [Go, Go];
    const { type } = term.args[0] as Term;
    if (isWideOp(term.op)) return pkg.helper(term.op, ...args);
    switch (term.op) {
      case "add":
      case "concat":
      case "subtract":
      case "multiply":
        return infix(OPERATORS[term.op], args);
      case "mulDiv": {
        const [, factor] = term.args;
        const isPlain = factor?.kind === "literal" && factor.value === 1;
        return isPlain ? pkg.helper("divideEvenly", a, args[2] as Go) : pkg.helper("mulDiv", ...args);
      }
      case "negate":
        return unary("-", a);
      case "not":
        return not(a);
      case "isNull":
        return type.nullable ? not(select(a, "ok")) : atom("false");
      case "wrap":
        return pkg.some(a);
      case "unwrap":
        return select(a, "value");
      case "startsWith":
      case "endsWith":
      case "contains":
      case "join":
        return call(`strings.${STRINGS[term.op]}`, ...args);
      case "format":
        if (type.kind === "wide") return pkg.helper("formatWide", a);
        if (type.kind === "temporal") return pkg.helper(`format${pascalCase(type.unit)}`, a);
        return pkg.helper("formatNumber", a, integer(type.kind === "number" ? type.scale : 0));
      case "parse": {
        const zones = zoneArgument(term.type).map((constant) => this.print(constant));
        return pkg.helper(`parse${pascalCase(spellingOf(term.type))}`, a, ...zones);
      }
      case "size":
        return call("int64", call("len", a));
      case "at": {
        // Go refuses a negative constant index even where it is never reached.
        const checked = isUntyped(b) && !/^\d/.test(b.kind === "atom" ? b.text : "");
        return { kind: "index", of: a, index: checked ? pkg.helper("same", b) : b };
      }
      case "lookup": {
        const found = pkg.helper("lookup", a, b);
        return type.kind === "map" && type.item.nullable ? select(found, "value") : found;
      }
      default:
        return pkg.helper(HELPERS[term.op], ...args);
    }
  }
}
