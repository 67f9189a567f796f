import type { Fault } from "../diagnostic.ts";
import type { Comparison } from "../ir/expr.ts";
import type { Snippet } from "../ir/tree.ts";
import { MAX_NESTING, MAX_OPERATORS_IN_A_ROW } from "../limits.ts";
import type { Arithmetic, Ast, AstBody, Named, Test, TypeAst, UnaryTests } from "./ast.ts";
import { type KnownNames, Scanner } from "./scanner.ts";

const COMPARISON = /<=|>=|!=|<|>|=/y;
const SUM = /[+-]/y;
const PRODUCT = /[*/]/y;
const POWER = /\*\*/y;
/** In `[1..5[` the last bracket closes the range; it opens no filter. */
const FILTER = /\[(?!\s*(?:$|[,)]|(?:and|or|then|else)\b))/y;
const FIELD = /\.(?!\.)/y;
const KEY = /[^\s:,{}"`][^:,{}]*?(?=\s*:)/y;
const ARGUMENT_NAME = /(?:`(?:[^`\\]|\\.)*`|[\p{L}_][^:,(){}[\]"]*):/uy;
const RANGE_TOKENS = /"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`|\b(?:for|some|every)\s(?=[^.]*\sin\b)|\.\.|[()[\]{}]/g;
const TYPE_OF_WORDS = /(?:date and time|days and time duration|years and months duration|function)(?![\p{L}\p{N}_])/uy;
const CONSTANTS = [
  ["true", true],
  ["false", false],
  ["null", null],
] as const;

/** Recursive descent over the FEEL subset of docs/expressions.md. */
class Parser {
  private readonly scan: Scanner;
  private readonly known: KnownNames;
  private depth = 0;
  private operators = 0;
  private inputReads = 0;

  constructor(source: Snippet, known: KnownNames) {
    this.scan = new Scanner(source);
    this.known = known;
  }

  whole<T>(result: T): T {
    if (this.scan.done) return result;
    const help = this.scan.sees("&") || this.scan.sees("|") ? "write `and` or `or`" : "remove it, or add an operator";
    throw this.scan.expected("the end of the expression", help);
  }

  unaryTests(): UnaryTests {
    const { scan } = this;
    if (scan.text.trim() === "-" && scan.take("-")) return { negated: false, tests: [] };
    const start = scan.at;
    if (scan.takeWord("not") && scan.take("(")) {
      const tests = this.commaList(() => this.tests()).flat();
      if (scan.take(")") && scan.done) return { negated: true, tests };
    }
    scan.at = start;
    return { negated: false, tests: this.commaList(() => this.tests()).flat() };
  }

  expression(): Ast {
    return this.nested(() => this.junction("or", () => this.junction("and", () => this.comparison())));
  }

  private nested<T>(parse: () => T): T {
    if (++this.depth > MAX_NESTING) {
      throw this.scan.fault(`this is nested deeper than ${MAX_NESTING} levels`, "use a table, or name its inner parts");
    }
    const result = parse();
    this.depth--;
    return result;
  }

  /** Each operator of a chain makes the tree one deeper, so they are limited too. */
  private chained(): void {
    if (++this.operators <= MAX_OPERATORS_IN_A_ROW) return;
    throw this.scan.fault(`more than ${MAX_OPERATORS_IN_A_ROW} operators in a row`, "name some parts in a context");
  }

  private node(start: number, body: AstBody): Ast {
    return Object.assign(body, { span: this.scan.spanFrom(start), text: this.scan.text.slice(start, this.scan.end) });
  }

  private commaList<T>(item: () => T): T[] {
    const list = [item()];
    while (this.scan.take(",")) list.push(item());
    return list;
  }

  private listUpTo<T>(closer: string, item: () => T): T[] {
    const list = this.scan.sees(closer) ? [] : this.commaList(item);
    this.scan.need(closer);
    return list;
  }

  private junction(kind: "and" | "or", operand: () => Ast): Ast {
    const start = this.scan.at;
    const first = operand();
    const args = [first];
    while (this.scan.takeWord(kind)) args.push(operand());
    return args.length === 1 ? first : this.node(start, { kind, args });
  }

  private comparisonOperator(): Comparison | undefined {
    if (this.scan.sees("==")) throw this.scan.fault("FEEL has no ==", "write =");
    if (this.scan.sees("<>")) throw this.scan.fault("FEEL has no <>", "write !=");
    return this.scan.takePattern(COMPARISON) as Comparison | undefined;
  }

  private comparison(): Ast {
    const { scan } = this;
    const start = scan.at;
    let left = this.sum();
    if (scan.takeWord("instance")) {
      scan.need("of");
      left = this.node(start, { kind: "instance", of: left, type: this.type() });
    }
    const op = this.comparisonOperator();
    if (op) return this.node(start, { kind: "compare", op, left, right: this.sum() });
    if (scan.takeWord("between")) {
      const low = this.sum();
      scan.need("and");
      const bounds = [
        { op: ">=", value: low },
        { op: "<=", value: this.sum() },
      ] as const;
      return this.node(start, { kind: "in", subject: left, tests: [{ kind: "bounds", bounds }] });
    }
    if (scan.takeWord("in")) {
      const several = !this.seesRange() && scan.take("(");
      const tests = several ? this.listUpTo(")", () => this.tests()).flat() : this.tests(() => this.sum());
      return this.node(start, { kind: "in", subject: left, tests });
    }
    return left;
  }

  private type(): TypeAst {
    const { scan } = this;
    const start = scan.at;
    const name = scan.takePattern(TYPE_OF_WORDS) ?? this.name();
    const plain = { name, span: scan.spanFrom(start) };
    if (!["list", "range", "context", "function"].includes(name) || !scan.take("<")) return plain;
    return this.nested(() => {
      if (name === "context") return { ...plain, fields: this.listUpTo(">", () => this.typedName()) };
      const [item] = this.listUpTo(">", () => this.type());
      if (name === "function" && scan.take("->")) this.type();
      return { ...plain, item };
    });
  }

  /** A name and its type, which is `Any` if none is written. */
  private typedName(): [string, TypeAst] {
    const start = this.scan.at;
    const name = this.name();
    return [name, this.scan.take(":") ? this.type() : { name: "Any", span: this.scan.spanFrom(start) }];
  }

  /** Whether the bracket here has `..` so many brackets deep. */
  private seesRange(wanted = 1): boolean {
    const { text, at } = this.scan;
    if (text[at] !== "[" && text[at] !== "(") return text[at] === "]" && wanted === 1;
    let depth = 0;
    RANGE_TOKENS.lastIndex = at;
    for (let match = RANGE_TOKENS.exec(text); match; match = RANGE_TOKENS.exec(text)) {
      // A loop's own `..` makes no range of the brackets around it.
      if (/^[a-z]/.test(match[0]) && depth <= wanted) break;
      if (match[0] === ".." && depth === wanted) return true;
      if ("([{".includes(match[0])) depth++;
      if (")]}".includes(match[0]) && --depth === 0) break;
    }
    return false;
  }

  /** One test, or those of a list that holds ranges: `[[1..5], 7]`. */
  private tests(operand?: () => Ast): Test[] {
    if (!this.scan.sees("[") || this.seesRange() || !this.seesRange(2)) return [this.test(operand)];
    this.scan.need("[");
    return this.listUpTo("]", () => this.test());
  }

  private test(operand = (): Ast => this.expression()): Test {
    const { scan } = this;
    const op = this.comparisonOperator();
    if (op) return { kind: "bounds", bounds: [{ op, value: this.sum() }] };
    if (this.seesRange()) {
      const low = { op: scan.takePattern(/./y) === "[" ? ">=" : ">", value: this.sum() } as const;
      scan.need("..");
      const value = this.sum();
      const closer = scan.takePattern(/[\])[]/y);
      if (!closer) throw scan.expected('"]" or ")"');
      return { kind: "bounds", bounds: [low, { op: closer === "]" ? "<=" : "<", value }] };
    }
    const before = this.inputReads;
    const value = operand();
    const isCondition = this.inputReads > before && value.kind !== "name";
    return { kind: isCondition ? "condition" : "value", value };
  }

  private chain(operators: RegExp, operand: () => Ast): Ast {
    const start = this.scan.at;
    const outer = this.operators;
    let left = operand();
    for (;;) {
      const op = this.scan.takePattern(operators) as Arithmetic | undefined;
      if (!op) break;
      this.chained();
      left = this.node(start, { kind: "arithmetic", op, left, right: operand() });
    }
    this.operators = outer;
    return left;
  }

  private sum(): Ast {
    return this.chain(SUM, () => this.chain(PRODUCT, () => this.chain(POWER, () => this.unary())));
  }

  private unary(): Ast {
    const { scan } = this;
    const start = scan.at;
    if (scan.take("-")) return this.node(start, { kind: "negate", of: this.nested(() => this.unary()) });
    const outer = this.operators;
    let of = this.primary();
    for (;;) {
      if (scan.takePattern(FIELD)) {
        const nameStart = scan.at;
        const name = this.name();
        of = this.node(start, { kind: "path", of, name, nameSpan: scan.spanFrom(nameStart) });
      } else if (scan.takePattern(FILTER)) {
        const by = this.expression();
        scan.need("]");
        of = this.node(start, { kind: "filter", of, by });
      } else break;
      this.chained();
    }
    this.operators = outer;
    return of;
  }

  private name(): string {
    const name = this.scan.name(this.known);
    if (name === undefined) throw this.scan.expected("a name", "a name that starts with no letter goes in backticks");
    return name;
  }

  /** A name, `separator` and an expression. */
  private named(readName: () => string, separator: string, readValue = (): Ast => this.expression()): Named {
    const start = this.scan.at;
    const name = readName();
    const span = this.scan.spanFrom(start);
    this.scan.need(separator);
    return { name, span, value: readValue() };
  }

  private key(): string {
    const key = this.scan.quoted('"') ?? this.scan.takePattern(KEY) ?? this.name();
    this.known.add(key);
    return key;
  }

  private keywordForm(): AstBody | undefined {
    const { scan } = this;
    for (const [word, value] of CONSTANTS) if (scan.takeWord(word)) return { kind: "constant", value };
    if (scan.takeWord("if")) {
      const test = this.expression();
      scan.need("then");
      const yes = this.expression();
      scan.need("else");
      return { kind: "if", test, yes, no: this.expression() };
    }
    const kind = (["for", "some", "every"] as const).find((word) => scan.takeWord(word));
    if (kind) {
      const outer = this.depth;
      const over = this.commaList(() => {
        this.depth++;
        return this.named(
          () => this.name(),
          "in",
          () => this.listOrRange(),
        );
      });
      scan.need(kind === "for" ? "return" : "satisfies");
      const body = this.expression();
      this.depth = outer;
      return { kind, over, body };
    }
    if (scan.takePattern(/function\s*\(/y)) {
      const parameters = this.listUpTo(")", () => this.typedName()).map(([name]) => name);
      for (const name of parameters) this.known.add(name);
      if (scan.seesPattern(/external\s*\{/y))
        throw scan.fault("an external function is not supported", "write it in FEEL");
      return { kind: "function", parameters, body: this.expression() };
    }
    return undefined;
  }

  private listOrRange(): Ast {
    const start = this.scan.at;
    if (this.seesRange()) throw this.scan.fault("a loop's range has no brackets", "write it as in: for i in 1..n");
    const from = this.expression();
    return this.scan.take("..") ? this.node(start, { kind: "range", from, to: this.expression() }) : from;
  }

  private primary(): Ast {
    const { scan } = this;
    const start = scan.at;
    if (!scan.take("(")) return this.node(start, this.atom());
    const inner = this.bracketed();
    scan.need(")");
    return inner;
  }

  /** A value inside brackets, which would make a range of a comparison or of two ends. */
  private bracketed(): Ast {
    const { scan } = this;
    const value = scan.seesPattern(/[<>=]|!=/y) ? undefined : this.expression();
    if (value && !scan.sees("..")) return value;
    throw this.rangeAsValue();
  }

  private rangeAsValue(): Fault {
    return this.scan.fault("a range as a value is not supported", "test against it where it stands: x in [1..5]");
  }

  private atom(): AstBody {
    const { scan } = this;
    const digits = scan.number();
    if (digits !== undefined) return { kind: "number", digits };
    const value = scan.quoted('"');
    if (value !== undefined) return { kind: "constant", value };
    if (scan.sees('@"') && scan.take("@")) return { kind: "temporal", value: scan.quoted('"') ?? "" };
    if (scan.take("[")) return { kind: "list", items: this.listUpTo("]", () => this.bracketed()) };
    if (scan.sees("]") && scan.seesPattern(/\][^[\]]*?\.\./y)) throw this.rangeAsValue();
    if (scan.take("{"))
      return { kind: "context", entries: this.listUpTo("}", () => this.named(() => this.key(), ":")) };
    if (scan.take("?")) {
      this.inputReads++;
      return { kind: "name", name: "?" };
    }
    const form = scan.seesKnown(this.known) ? undefined : this.keywordForm();
    if (form) return form;
    const name = scan.name(this.known);
    if (name === undefined) throw scan.expected("a value");
    if (!scan.take("(")) return { kind: "name", name };
    return scan.seesPattern(ARGUMENT_NAME)
      ? { kind: "call", name, args: [], named: this.listUpTo(")", () => this.named(() => this.name(), ":")) }
      : { kind: "call", name, args: this.listUpTo(")", () => this.expression()), named: [] };
  }
}

/** Throws a Fault at the first thing that it cannot read. */
export function parseExpression(source: Snippet, known: KnownNames): Ast {
  const parser = new Parser(source, known);
  return parser.whole(parser.expression());
}

export function parseUnaryTests(source: Snippet, known: KnownNames): UnaryTests {
  const parser = new Parser(source, known);
  return parser.whole(parser.unaryTests());
}
