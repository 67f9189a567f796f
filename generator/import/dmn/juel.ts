import jsep from "jsep";
import { feelName, feelText } from "../../feel/print.ts";

// JUEL, the expression language of Flowable and of Camunda 7, as FEEL that gives the same answers. The two differ over
// null: JUEL takes it for false in a condition and for 0 in a sum, and a comparison with it is false.

type Node = jsep.CoreExpression;

/** Says what in an expression has no FEEL. */
export class Untranslatable extends Error {}

/** The text is no JUEL at all. */
export class NoExpression extends Untranslatable {}

/** What a name stands for, where that is not the variable of that name. */
export type Meanings = (name: string) => string | undefined;

/** FEEL's levels of binding, loosest first. */
const LEVELS = ["if", "or", "and", "compare", "sum", "product", "atom"] as const;

interface Written {
  readonly text: string;
  readonly level: (typeof LEVELS)[number];
  /** It is a condition that gives null where JUEL gives false. */
  readonly isThreeValued?: boolean;
}

const WORDS = { or: "||", and: "&&", eq: "==", ne: "!=", lt: "<", le: "<=", gt: ">", ge: ">=", div: "/", mod: "%" };
for (const [word, symbol] of Object.entries(WORDS)) jsep.addBinaryOp(word, jsep.binary_ops[symbol] ?? 0);
for (const word of ["not", "empty"]) jsep.addUnaryOp(word);

/** By name and number of arguments, with the receiver first. */
const METHODS = new Map<string, (...args: string[]) => string>([
  ["startsWith/1", (text, part) => `starts with(${text}, ${part})`],
  ["endsWith/1", (text, part) => `ends with(${text}, ${part})`],
  ["contains/1", (text, part) => `contains(${text}, ${part})`],
  ["equals/1", (a, b) => `(${a} = ${b})`],
  ["equalsIgnoreCase/1", (a, b) => `(lower case(${a}) = lower case(${b}))`],
  ["toLowerCase/0", (text) => `lower case(${text})`],
  ["toUpperCase/0", (text) => `upper case(${text})`],
  ["trim/0", (text) => `trim(${text})`],
  ["length/0", (text) => `string length(${text})`],
  ["size/0", (list) => `count(${list})`],
]);

/** Flowable's `collection:` functions: how many of the values the collection holds, and whether that is denied. */
const COLLECTION_TESTS = new Map<string, readonly [quantifier: string, isDenied: boolean]>([
  ["allOf", ["every", false]],
  ["contains", ["every", false]],
  ["anyOf", ["some", false]],
  ["containsAny", ["some", false]],
  ["noneOf", ["some", true]],
  ["notContains", ["some", true]],
  ["notAllOf", ["every", true]],
  ["notContainsAny", ["every", true]],
]);

const atom = (text: string, isThreeValued = false): Written => ({ text, level: "atom", isThreeValued });

function at(level: Written["level"], { text, level: own }: Written): string {
  return LEVELS.indexOf(own) < LEVELS.indexOf(level) ? `(${text})` : text;
}

/** Flowable reads text with commas in it as a list. */
function listedIn(node: Node): string[] | undefined {
  if (node.type !== "Literal") return undefined;
  const text = String(node.value);
  if (!text.includes(","))
    return [typeof node.value === "string" ? feelText(text.replace(/^"(.*)"$/s, "$1")) : node.raw];
  return (text.replace(/^\[(.*)\]$/s, "$1").match(/(?:"[^"]*"|[^,"])+/g) ?? [])
    .map((item) => item.trim())
    .map((item) => (/^(-?\d+(\.\d+)?|true|false)$/.test(item) ? item : feelText(item.replace(/^"(.*)"$/s, "$1"))));
}

class Translation {
  private readonly meanings: Meanings;

  constructor(meanings: Meanings) {
    this.meanings = meanings;
  }

  /** An expression whose value counts, and not only whether it is true. */
  value(node: jsep.Expression): Written {
    const written = this.write(node as Node);
    return written.isThreeValued ? { text: `${at("sum", written)} = true`, level: "compare" } : written;
  }

  write(node: Node): Written {
    switch (node.type) {
      case "Literal":
        return atom(typeof node.value === "string" ? feelText(node.value) : node.raw.replace(/\.$/, ""));
      case "Identifier":
        return atom(this.meanings(node.name) ?? feelName(node.name));
      case "MemberExpression": {
        const key = node.computed ? node.property.value : node.property.name;
        if (typeof key === "string") return atom(`${at("atom", this.value(node.object))}.${feelName(key)}`);
        if (Number.isInteger(key)) return atom(`${at("atom", this.value(node.object))}[${Number(key) + 1}]`);
        throw new Untranslatable("a computed index");
      }
      case "UnaryExpression":
        return this.unary(node);
      case "BinaryExpression":
        return this.binary(node);
      case "ConditionalExpression": {
        const [yes, no] = [node.consequent, node.alternate].map((one) => this.value(one).text);
        return { text: `if ${at("or", this.write(node.test as Node))} then ${yes} else ${no}`, level: "if" };
      }
      case "CallExpression":
        return this.call(node);
      case "ArrayExpression":
        throw new Untranslatable("a list");
      default:
        throw new NoExpression("text that is not one expression");
    }
  }

  private number(node: jsep.Expression): Written {
    const written = this.value(node);
    const isComputed = /^(Literal|Unary|Binary)/.test(node.type);
    return isComputed ? written : atom(`get or else(${written.text}, 0)`);
  }

  private unary({ operator, argument }: jsep.UnaryExpression): Written {
    if (operator === "-") return atom(`-${at("atom", this.number(argument))}`);
    const operand = at("sum", this.write(argument as Node));
    if (operator === "empty") return { text: `${operand} in (null, "")`, level: "compare" };
    if (operator === "!" || operator === "not") return { text: `${operand} != true`, level: "compare" };
    throw new Untranslatable(`the operator ${operator}`);
  }

  private binary({ operator: written, left, right }: jsep.BinaryExpression): Written {
    const operator = WORDS[written as keyof typeof WORDS] ?? written;
    if (operator === "&&" || operator === "||") {
      const level = operator === "&&" ? "and" : "or";
      const text = [left, right].map((one) => at(level, this.write(one as Node))).join(` ${level} `);
      return { text, level, isThreeValued: true };
    }
    if (/^([=!]=|[<>]=?)$/.test(operator)) {
      const text = [left, right].map((one) => at("sum", this.value(one))).join(` ${operator.replace("==", "=")} `);
      return { text, level: "compare", isThreeValued: /^[<>]/.test(operator) };
    }
    const [a, b] = [this.number(left), this.number(right)];
    if (operator === "+" || operator === "-")
      return { text: `${at("sum", a)} ${operator} ${at("product", b)}`, level: "sum" };
    if (operator === "*" || operator === "/")
      return { text: `${at("product", a)} ${operator} ${at("atom", b)}`, level: "product" };
    if (operator !== "%") throw new Untranslatable(`the operator ${operator}`);
    // Java's remainder has the dividend's sign.
    const size = `modulo(abs(${a.text}), abs(${b.text}))`;
    return { text: `if ${at("sum", a)} < 0 then -${size} else ${size}`, level: "if" };
  }

  private collectionTest([quantifier, isDenied]: readonly [string, boolean], args: readonly Node[]): Written {
    const [held, sought] = args.map((node) => ({ items: listedIn(node), text: this.value(node).text }));
    if (!held || !sought || args.length > 2) throw new Untranslatable("a collection test without two arguments");
    const list = held.items ? `[${held.items.join(", ")}]` : held.text;
    const tests = (sought.items ?? (held.items && [sought.text]))?.map((item) => `list contains(${list}, ${item})`);
    const text =
      tests?.join(quantifier === "every" ? " and " : " or ") ??
      `${quantifier} sought in flatten([${sought.text}]) satisfies list contains(${list}, sought)`;
    return atom(isDenied ? `not(${text})` : tests?.length === 1 ? text : `(${text})`, true);
  }

  private call({ callee, arguments: args }: jsep.CallExpression): Written {
    const { object, property } = callee as Partial<jsep.MemberExpression>;
    const name = String(property?.name ?? callee.name);
    const space = /^\$(\w+)$/.exec(String(object?.name))?.[1];
    const test = space === "collection" && COLLECTION_TESTS.get(name);
    if (test) return this.collectionTest(test, args as Node[]);
    const given = args.map((one) => at("sum", this.value(one)));
    if ((space === "date" && name === "toDate") || name === "fn_date") return atom(`date(${given.join(", ")})`);
    const method = object && !space && METHODS.get(`${name}/${args.length}`);
    if (!method) throw new Untranslatable(`the function ${space ? `${space}:` : ""}${name}`);
    return atom(method(at("sum", this.value(object)), ...given));
  }
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const NAMESPACED = new RegExp(String.raw`${QUOTED}|\b(collection|date):(?=\w+\()`, "gs");

function parse(text: string): Node {
  return jsep(text.replace(NAMESPACED, (whole, space) => (space ? `$${space}.` : whole))) as Node;
}

/** The parser throws plain errors, and a RangeError where the nesting is too deep for it. */
function translating(work: () => string): string {
  try {
    return work();
  } catch (error) {
    if (error instanceof Untranslatable) throw error;
    if (error instanceof RangeError) throw new Untranslatable("nesting this deep");
    throw new NoExpression(`text that is no expression (${(error as Error).message})`);
  }
}

export function juelValue(text: string, meanings: Meanings): string {
  return translating(() => new Translation(meanings).value(parse(text)).text);
}

/** A condition as a cell, where `meanings` gives `?` for the column's value. A plain comparison is written as one. */
export function juelCell(text: string, meanings: Meanings): string {
  return translating(() => {
    const node = parse(text);
    const translation = new Translation(meanings);
    const written = translation.write(node).text;
    if (node.type === "Identifier" || node.type === "MemberExpression") return `${written} = true`;
    const [, operator, constant] =
      /^\? (=|!=|[<>]=?) (-?[\d.]+|"[^"\\]*"|true|false|null|date\("[\d-]+"\))$/.exec(written) ?? [];
    return constant === undefined ? written : operator === "=" ? constant : `${operator} ${constant}`;
  });
}
