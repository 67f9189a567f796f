import type { Apply, Expr, Fold, Loop, Part, Variable } from "../ir/expr.ts";
import type { Document, Func, Row, TableFunc } from "../ir/policy.ts";
import { BOOLEAN, isOrdered, type ListType } from "../ir/type.ts";
import { bounded, itemAt, positions, sizeOf, unlessOpen, upTo } from "./lists.ts";
import { FALSE, type Formula, TRUE } from "./logic.ts";
import { Operators } from "./operators.ts";
import { callRoutine } from "./routines.ts";
import { type Probe, Site } from "./site.ts";
import {
  type FlagSym,
  flag,
  type ListSym,
  list,
  type MapSym,
  type RecordSym,
  record,
  type ScalarSym,
  type Sym,
  type Symbols,
  scalar,
} from "./symbols.ts";
import type { Option, Term } from "./term.ts";

/** A function's value on symbolic arguments, and when each table on the way is used. */
export interface Encoded {
  readonly value: Sym;
  readonly sites: ReadonlyMap<Site, Formula>;
}

interface Frame {
  readonly values: Map<Variable, Sym>;
  readonly sites: Map<Site, Formula>;
  /** What holds wherever the expression at hand is evaluated. */
  readonly guards: Formula[];
  /** Collects comparisons while a cell is encoded. */
  probes: Probe[] | undefined;
}

/** Turns typed expressions into formulas that hold at least for every real evaluation. */
export class Encoder {
  /** Each document that has been read, with the key of its entry if it has one. */
  readonly documents = new Map<
    Document,
    { readonly key: Term | undefined; readonly sym: RecordSym; readonly when: Formula }
  >();
  /** Told of each expression's value. */
  onValue: ((expr: Expr, value: Sym) => void) | undefined;
  private readonly symbols: Symbols;
  private readonly operators: Operators;
  private readonly identify: (func: Func) => unknown;
  private readonly calls = new Map<unknown, Map<string, Encoded>>();
  private readonly literals = new Map<Expr, Sym>();
  private readonly equals = new Map<string, Sym>();
  private openLoops = 0;
  private siteCount = 0;

  /** `identify` may give one name to functions that take the same values and do the same, so that they share their formulas. */
  constructor(symbols: Symbols, identify = (func: Func): unknown => func) {
    this.symbols = symbols;
    this.operators = new Operators(symbols);
    this.identify = identify;
  }

  call(func: Func, args: readonly Sym[]): Encoded {
    const name = this.identify(func);
    const known = this.calls.get(name) ?? new Map<string, Encoded>();
    this.calls.set(name, known);
    // A loop within the function needs an arbitrary item of its own, apart from those of the loops around the call.
    const key = this.openLoops + args.map((arg) => this.symbols.keyOf(arg)).join("");
    let encoded = known.get(key);
    if (!encoded) {
      const values = new Map(func.params.map((param, at) => [param, args[at] as Sym]));
      const frame: Frame = { values, sites: new Map(), guards: [], probes: undefined };
      const value = func.body.kind === "table" ? this.table(func as TableFunc, frame) : this.encode(func.body, frame);
      encoded = { value, sites: frame.sites };
      known.set(key, encoded);
    }
    const value = this.equals.size > 0 && this.equals.get(this.symbols.keyOf(encoded.value));
    return value ? { ...encoded, value } : encoded;
  }

  /** From now on a call that gives `value` gives `proxy`, which has to be held alike on every input. */
  equate(value: Sym, proxy: Sym): void {
    this.equals.set(this.symbols.keyOf(value), proxy);
  }

  private under(guard: Formula, expr: Expr, frame: Frame): Sym {
    frame.guards.push(guard);
    const value = this.encode(expr, frame);
    frame.guards.pop();
    return value;
  }

  private holds(expr: Expr, frame: Frame): Formula {
    return (this.encode(expr, frame) as FlagSym).holds;
  }

  private encode(expr: Expr, frame: Frame): Sym {
    const value = this.valueOf(expr, frame);
    this.onValue?.(expr, value);
    return value;
  }

  private valueOf(expr: Expr, frame: Frame): Sym {
    const { symbols } = this;
    const { logic } = symbols;
    logic.budget.spend(2);
    switch (expr.kind) {
      case "literal": {
        const sym = this.literals.get(expr) ?? symbols.constant(expr.value, expr.type);
        this.literals.set(expr, sym);
        return sym;
      }
      case "variable":
        return frame.values.get(expr.variable) as Sym;
      case "field":
        return (this.encode(expr.of, frame) as RecordSym).fields[expr.index] as Sym;
      case "record":
        return record(this.each(expr.args, frame));
      case "list":
        return list(this.each(expr.args, frame).map((value) => ({ when: TRUE, value })));
      case "label":
        return this.encode(expr.value, frame);
      case "let": {
        // A decision that uses many others is a long chain of these.
        let rest: Expr = expr;
        for (; rest.kind === "let"; rest = rest.body) frame.values.set(rest.variable, this.encode(rest.value, frame));
        return this.encode(rest, frame);
      }
      case "call":
        for (const sample of expr.samples ?? []) symbols.samples.add(sample);
        if (expr.func.routine) return callRoutine(symbols, this.operators, expr.func, this.each(expr.args, frame));
        return this.enter(this.call(expr.func, this.each(expr.args, frame)), frame);
      case "op":
        return this.apply(expr, this.each(expr.args, frame));
      case "compare": {
        const left = this.encode(expr.left, frame);
        const right = this.encode(expr.right, frame);
        if (frame.probes && isOrdered(expr.left.type)) {
          const when = logic.all(frame.guards);
          frame.probes.push({ when, op: expr.op, left: symbols.termOf(left), right: symbols.termOf(right) });
        }
        return flag(this.operators.compare(expr.op, left, right, expr.left.type));
      }
      case "and":
      case "or": {
        const depth = frame.guards.length;
        for (const arg of expr.args) {
          const holds = this.holds(arg, frame);
          frame.guards.push(expr.kind === "and" ? holds : holds.not);
          if (frame.guards.at(-1) === FALSE) break;
        }
        const passed = logic.all(frame.guards.splice(depth));
        return flag(expr.kind === "and" ? passed : passed.not);
      }
      case "if": {
        const test = this.holds(expr.test, frame);
        if (test === TRUE || test === FALSE) return this.encode(test === TRUE ? expr.yes : expr.no, frame);
        return symbols.either(test, this.under(test, expr.yes, frame), this.under(test.not, expr.no, frame));
      }
      case "document":
        return this.document(expr.document, this.each(expr.args, frame)[0] as ScalarSym | undefined, frame);
      case "gather":
        return this.joined(expr.parts.map((part) => this.part(part, frame)));
      case "collect": {
        const whole = this.encode(expr.list, frame) as ListSym;
        const of = this.placed(expr, whole);
        const made = this.joined(this.loop(expr, of, frame, (when) => this.part(expr.part, frame, when)));
        if (of.open === FALSE) return made;
        const step = this.anyItem(expr, of, frame, () => this.part(expr.part, frame));
        const all = list(
          made.items,
          logic.any([of.open, made.open]),
          symbols.shorten(`collect${step}${symbols.keyOf(of)}`),
        );
        const size = (): Term => sizeOf(symbols, whole, expr.list.type as ListType);
        return expr.part.spread ? all : { ...all, source: { size, filtered: expr.part.when !== undefined } };
      }
      case "some": {
        const of = this.listOf(expr, frame);
        const found = this.loop(expr, of, frame, (when) => logic.all([when, this.holds(expr.test, frame)]));
        if (of.open === FALSE) return flag(logic.any(found));
        const step = this.anyItem(expr, of, frame, () => this.encode(expr.test, frame));
        if (step === this.bodyKey(flag(FALSE))) return flag(FALSE);
        const later = symbols.unknown(BOOLEAN, `some${step}${symbols.keyOf(of)}`) as FlagSym;
        return flag(logic.any([...found, logic.all([of.open, later.holds])]));
      }
      case "fold": {
        if (expr.running) return this.running(expr, frame);
        const of = bounded(symbols, this.listOf(expr, frame));
        const initial = this.encode(expr.initial, frame);
        let total = initial;
        this.loop(expr, of, frame, (when) => {
          frame.values.set(expr.total, total);
          total = symbols.either(when, this.encode(expr.step, frame), total);
        });
        const step = (): string => {
          frame.values.set(expr.total, symbols.unknown(expr.total.type, `total${this.openLoops}`));
          return `fold${symbols.keyOf(initial)}${this.anyItem(expr, of, frame, () => this.encode(expr.step, frame))}`;
        };
        return unlessOpen(symbols, of, expr.type, step, total);
      }
    }
  }

  /** The totals are not followed. The step is encoded on any total and item, for the tables that it uses. */
  private running(expr: Fold, frame: Frame): Sym {
    const { symbols } = this;
    const of = this.encode(expr.list, frame);
    const initial = this.encode(expr.initial, frame);
    frame.values.set(expr.total, symbols.unknown(expr.total.type, `total${this.openLoops}`));
    const step = this.anyItem(expr, list([], TRUE), frame, () => this.encode(expr.step, frame));
    return symbols.unknown(expr.type, `running${symbols.keyOf(initial)}${step}${symbols.keyOf(of)}`);
  }

  private each(exprs: readonly Expr[], frame: Frame): Sym[] {
    return exprs.map((expr) => this.encode(expr, frame));
  }

  private enter({ value, sites }: Encoded, frame: Frame): Sym {
    const { logic } = this.symbols;
    const here = sites.size > 0 ? logic.all(frame.guards) : TRUE;
    sites.forEach((when, site) => {
      const known = frame.sites.get(site) ?? FALSE;
      if (known !== TRUE) frame.sites.set(site, logic.any([known, logic.all([here, when])]));
    });
    return value;
  }

  private apply(expr: Apply<Expr>, args: readonly Sym[]): Sym {
    const { symbols } = this;
    const first = args[0] as Sym;
    switch (expr.op) {
      case "not":
        return flag((first as FlagSym).holds.not);
      case "isNull":
        return flag(first.isNull);
      case "wrap":
        return first;
      case "unwrap":
        return first.isNull === FALSE ? first : { ...first, isNull: FALSE };
      case "size":
        return scalar(sizeOf(symbols, first as ListSym, expr.args[0]?.type as ListType));
      case "at":
        return itemAt(symbols, first as ListSym, (args[1] as ScalarSym).term, expr.type);
      case "upTo":
        return upTo(symbols, (first as ScalarSym).term);
      case "lookup":
        return (first as MapSym).lookup((args[1] as ScalarSym).term);
      case "join": {
        const of = bounded(symbols, first as ListSym);
        const separator = args[1] as ScalarSym;
        const joined = scalar(this.operators.join(of, separator.term));
        return unlessOpen(symbols, of, expr.type, () => `join${symbols.keyOf(separator)}`, joined);
      }
      default:
        return this.operators.apply(expr, args);
    }
  }

  private listOf(loop: Loop, frame: Frame): ListSym {
    return this.placed(loop, this.encode(loop.list, frame) as ListSym);
  }

  private placed(loop: Loop, of: ListSym): ListSym {
    if (!loop.index || of.size) return of;
    // Where a list is open, the places of its known items are not known.
    const { items, open, origin } = bounded(this.symbols, of);
    const placed = items.map(({ when, value }) => ({ when: this.symbols.logic.all([open.not, when]), value }));
    return list(placed, open, open === FALSE ? origin : this.symbols.keyOf(of));
  }

  private loop<T>(loop: Loop, of: ListSym, frame: Frame, visit: (when: Formula) => T): T[] {
    const at = loop.index ? positions(this.symbols, of) : [];
    return of.items.map(({ when, value }, place) => {
      frame.values.set(loop.item, value);
      if (loop.index) frame.values.set(loop.index, scalar(at[place] as Term));
      frame.guards.push(when);
      const result = visit(when);
      frame.guards.pop();
      return result;
    });
  }

  /** Encodes a loop's body on an arbitrary item of an open list. Bodies that do the same get the same key. */
  private anyItem(loop: Loop, of: ListSym, frame: Frame, body: () => Sym): string {
    const { symbols } = this;
    frame.values.set(loop.item, symbols.unknown(loop.item.type, `item${this.openLoops}`));
    if (loop.index) frame.values.set(loop.index, symbols.unknown(loop.index.type, `index${this.openLoops}`));
    const { probes } = frame;
    frame.probes = undefined;
    frame.guards.push(of.open);
    this.openLoops++;
    let result: Sym;
    try {
      result = body();
    } finally {
      this.openLoops--;
      frame.guards.pop();
      frame.probes = probes;
    }
    return this.bodyKey(result);
  }

  /** The depth says which of the arbitrary items in the body is the loop's own. */
  private bodyKey(body: Sym): string {
    return `@${this.openLoops}${this.symbols.keyOf(body)}`;
  }

  private part({ when, value, spread }: Part, frame: Frame, outer = TRUE): ListSym {
    const { logic } = this.symbols;
    const added = logic.all([outer, when ? this.holds(when, frame) : TRUE]);
    if (added === FALSE) return list([]);
    const sym = this.under(added, value, frame);
    if (!spread) return list([{ when: added, value: sym }]);
    const { items, open } = sym as ListSym;
    const guarded = items.map((item) => ({ when: logic.all([added, item.when]), value: item.value }));
    return list(guarded, logic.all([added, open]), open === FALSE ? "" : this.symbols.keyOf(sym));
  }

  private joined(parts: readonly ListSym[]): ListSym {
    const open = this.symbols.logic.any(parts.map((part) => part.open));
    const origin = open === FALSE ? "" : this.symbols.shorten(`gather${parts.map((part) => this.symbols.keyOf(part))}`);
    return list(
      parts.flatMap(({ items }) => items),
      open,
      origin,
    );
  }

  private document(document: Document, key: ScalarSym | undefined, frame: Frame): Sym {
    const { symbols } = this;
    const name = `document ${document.name}${key ? symbols.keyOf(key) : ""}`;
    const { fields } = symbols.unknown(document.type, name, { path: document.name, present: TRUE }) as RecordSym;
    const [state, content] = fields as [ScalarSym, Sym];
    const unread = symbols.logic.equal(state.term, symbols.text("ok")).not;
    let value: Sym = {
      ...content,
      isNull: symbols.logic.any([unread, document.content.nullable ? content.isNull : FALSE]),
    };
    const { modifiedField: at } = document;
    if (at !== undefined && value.kind === "record") {
      value = { ...value, fields: value.fields.with(at, { ...(value.fields[at] as Sym), isNull: FALSE }) };
    }
    const sym = record(fields.with(1, value));
    this.documents.set(document, {
      key: document.keyed ? key?.term : undefined,
      sym,
      when: symbols.logic.all(frame.guards),
    });
    return sym;
  }

  private table(func: TableFunc, frame: Frame): Sym {
    const { symbols } = this;
    const { hit, columns, rows, otherwise, multi } = func.body;
    const values = columns.map(({ variable, value }) => {
      const sym = this.encode(value, frame);
      frame.values.set(variable, sym);
      return sym;
    });
    const site = new Site(symbols, func, values, `site${this.siteCount++}`);
    frame.sites.set(site, TRUE);
    for (const { cells } of rows) {
      for (const cell of cells) {
        if (cell.any || cell.set) continue;
        const probes: Probe[] = [];
        frame.probes = probes;
        site.tests.set(cell, { holds: this.holds(cell.test, frame), probes });
        frame.probes = undefined;
      }
    }
    const options: Option<Sym>[] = [];
    const offer = (when: Formula, row: Row): void => {
      if (when === FALSE) return;
      const value = this.under(when, row.value, frame);
      site.values.set(row, value);
      options.push({ when, value });
    };
    for (const placed of site.grid.rows) {
      const when = multi ? site.match(placed) : site.wins(placed);
      offer(when, placed.row);
      // A row that always loses still has to agree with the winner.
      if (when === FALSE && hit === "ANY" && site.match(placed) !== FALSE) {
        site.values.set(placed.row, this.under(site.match(placed), placed.row.value, frame));
      }
    }
    if (otherwise) offer(site.gap(), otherwise);
    if (multi) {
      frame.values.set(multi.hits, list(options));
      return this.encode(multi.aggregate, frame);
    }
    const last = options.at(-1);
    if (!last) return symbols.unknown(func.result, `gap${this.siteCount}`);
    // A gap is the prover's to report. Here it only has to leave the options complete.
    return symbols.merge(otherwise ? options : [...options, { when: site.gap(), value: last.value }]);
  }
}
