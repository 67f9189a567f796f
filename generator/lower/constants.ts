import { negate } from "../check/numbers.ts";
import { groupBy } from "../group.ts";
import type { Expr, Literal } from "../ir/expr.ts";
import type { Func, Policy } from "../ir/policy.ts";
import { isScalar, notNull, shapeOf, spelled, type Value } from "../ir/type.ts";
import { type Candidates, Namer, sharedName } from "./namer.ts";
import { type Place, visitPlaces } from "./origins.ts";
import type { Constant, Term, Words } from "./program.ts";
import { unitWords } from "./type-words.ts";

const isEmptyList = ({ type, value }: Literal): boolean => type.kind === "list" && (value as Value[]).length === 0;
const isEmptyMap = ({ value }: Literal): boolean => value instanceof Map && value.size === 0;

/** Whether a target declares it once, under a name. */
const needsName = (literal: Literal): boolean =>
  literal.value !== null && (literal.name !== undefined || !(isScalar(literal.type) || isEmptyList(literal)));

/** `-limit` is written with the constant `limit`. */
const unturned = (literal: Literal): Literal => (literal.isOpposite ? (negate(literal) as Literal) : literal);

interface Use extends Place {
  readonly func: Func;
  readonly literal: Literal;
}

/** A program's constants. One that the policy does not name belongs to its function, and is called after its row. */
export class Constants {
  private readonly namer = new Namer<string>();
  private readonly contents = new Map<Value, number>();
  private readonly spellings = new Map<string, number>();
  private readonly made = new Map<string, Constant>();
  private readonly declared: ReadonlyMap<string, Literal>;
  private readonly words: Words;

  constructor(policy: Policy, bodies: ReadonlyMap<Func, Expr>, words: Words) {
    this.words = words;
    this.declared = new Map(policy.constants.map((constant) => [constant.name, constant]));
    const uses: Use[] = [];
    for (const [func, body] of bodies) {
      visitPlaces(body, words.func(func), (literal, place) => {
        if (literal.kind === "literal" && needsName(literal)) uses.push({ ...place, func, literal: unturned(literal) });
      });
    }
    const groups = groupBy(uses, ({ func, literal }) => this.keyOf(func, literal));
    for (const constant of policy.constants) {
      const key = this.keyOf(undefined, constant);
      if (groups.has(key)) this.namer.of(key, () => [constant.name]);
    }
    this.namer.settle(Array.from(groups, ([key, own]) => [key, this.candidates(own)]));
  }

  /** What stands in `func` for a literal that is not null. Its type is not nullable. */
  termFor(func: Func, literal: Literal): Term {
    const type = notNull(literal.type);
    if (literal.isOpposite) return { kind: "op", type, op: "negate", args: [this.termFor(func, unturned(literal))] };
    if (!needsName(literal))
      return isScalar(type) ? { kind: "literal", type, value: literal.value } : { kind: "list", type, args: [] };
    const key = this.keyOf(func, literal);
    // Only the first value of a variable that is filled in later is not in any body.
    const name = this.namer.of(key, () => [`${this.words.func(func)} blank ${this.words.held(type)}`]);
    if (isScalar(type)) return { ...literal, type, name };
    const declared = literal.name !== undefined;
    const constant = this.made.get(key) ?? { kind: "constant", name, declared, type, value: literal.value };
    this.made.set(key, constant);
    return constant;
  }

  private keyOf(func: Func | undefined, literal: Literal): string {
    const { value, type, name } = literal;
    let content = this.contents.get(value);
    if (content === undefined) {
      const spelling = spelled(value);
      content = this.spellings.get(spelling) ?? this.spellings.size;
      this.spellings.set(spelling, content);
      this.contents.set(value, content);
    }
    const owner = name === undefined && func && !isEmptyMap(literal) ? this.words.func(func) : undefined;
    return JSON.stringify([name, owner, content, isScalar(type) ? "" : shapeOf(notNull(type))]);
  }

  private candidates(uses: readonly Use[]): Candidates {
    const { func, literal } = uses[0] as Use;
    const { name, type } = literal;
    const [owner, held] = [this.words.func(func).replace(`${func.name} rule`, () => func.name), this.words.held(type)];
    if (name !== undefined) {
      const original = this.declared.get(name);
      if (original && type.kind === "number" && original.value !== literal.value)
        return [`${name} in ${unitWords(type.scale)}`];
      const users = sharedName(new Set(uses.map((use) => this.words.func(use.func))), "and");
      const rest = name.split(" ").filter((word) => !users?.split(" ").includes(word));
      return [name, original ? undefined : users && `${users} ${rest.join(" ")}`, `${name} as ${held}`];
    }
    if (isEmptyMap(literal)) return [`empty ${held}`];
    const rows = new Set(uses.flatMap(({ row }) => row ?? []));
    const [firstRow] = rows;
    const row = rows.size > 2 ? `like ${firstRow}` : [...rows].join(" and ");
    const role = sharedName(new Set(uses.map((use) => use.role ?? held)));
    const place = `${owner} ${row}`.trim();
    const inRole = role && role !== owner ? `${place} ${role}` : undefined;
    return [
      row ? place : (inRole ?? `${place} default`),
      inRole,
      `${place} ${held}`,
      `${place} ${firstText(literal.value)}`,
    ];
  }
}

/** What tells a constant from its neighbours when nothing around it does. */
function firstText(value: Value): string {
  if (typeof value !== "object" || value === null) return String(value).slice(0, 24);
  const [first = "empty"] = value instanceof Map ? value.keys() : value.values();
  return firstText(first);
}
