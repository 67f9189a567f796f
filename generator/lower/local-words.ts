import { isVague, nameFor, singular } from "../compose/names.ts";
import type { Expr, Let, Loop, Variable } from "../ir/expr.ts";
import { freeVariables } from "../ir/walk.ts";
import { isPlainRecord } from "../ir/zoned.ts";
import type { Candidates } from "./namer.ts";
import type { Words } from "./program.ts";

/** What is being flattened: the value of which variable, in which row, and whether in a loop. */
interface Within {
  readonly owner?: string;
  readonly row?: string;
  readonly loop?: true;
}

/** `name` after that of the first of the policy's variables that its value comes from. */
function afterSource(value: Expr, name: string): string | undefined {
  const source = freeVariables([value]).find((one) => !isVague(one.name) && !name.includes(one.name));
  return source && `${source.name} ${name}`;
}

/** The field or parameter that an argument becomes, unless its name is a mere letter. */
export function argumentRole(expr: Expr, at: number): string | undefined {
  const places =
    expr.kind === "record" ? expr.type.fields : expr.kind === "call" && !expr.func.routine ? expr.func.params : [];
  const name = places[at]?.name;
  return name?.length === 1 ? undefined : name;
}

/** Makes one procedure's locals, and remembers what else each may be called if its name is taken. */
export class LocalWords {
  private readonly others = new Map<Variable, () => Candidates>();
  private readonly words: Words;
  private within: Within = {};

  constructor(words: Words) {
    this.words = words;
  }

  /** For a local whose own name is taken. */
  otherNames(local: Variable): Candidates {
    return this.others.get(local)?.() ?? [];
  }

  inside(more: Within, work: () => void): void {
    const before = this.within;
    this.within = { ...before, ...more };
    work();
    this.within = before;
  }

  /** A clash is settled by the names that are `preferred`, then by owner, row or role, and then by its value's source. */
  like(model: Variable, preferred: Candidates = [], value?: Expr): Variable {
    const { name, type } = model;
    const { owner, row, loop } = this.within;
    const local = { ...model };
    this.others.set(local, () => [
      ...preferred,
      ...[owner, row].map((word) => (word && word !== name && !isVague(word) ? `${word} ${name}` : undefined)),
      loop && `inner ${name}`,
      type.nullable ? `${name} or null` : undefined,
      value && afterSource(value, name),
      `other ${name}`,
    ]);
    return local;
  }

  bound({ variable, value }: Let): Variable {
    const name = isVague(variable.name) && !variable.declared ? nameFor(value) : variable.name;
    return this.like({ ...variable, name }, [], value);
  }

  /** For a value that needs statements. `role` is what it becomes. */
  holding(value: Expr, role: string | undefined): Variable {
    const name = nameFor(value);
    const [best, other] = role && (isVague(name) || !isVague(role)) ? [role, name] : [name, role];
    return this.like({ name: best, type: value.type }, [other], value);
  }

  /** A loop's item is called after its list, or else after its type, unless the policy names it. */
  item({ item, list }: Loop): Variable {
    const source = nameFor(list).replace(/^matching /, "");
    const typeName = isPlainRecord(item.type) ? this.words.held(item.type) : item.type.name;
    const name = isVague(item.name) ? (singular(source) ?? typeName ?? item.name) : item.name;
    return this.like({ ...item, name }, [singular(source), isVague(source) ? undefined : `${source} item`]);
  }
}
