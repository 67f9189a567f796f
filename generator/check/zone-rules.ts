import {
  type Binding,
  bind,
  call,
  choose,
  compare,
  hold,
  integer,
  literal,
  op,
  or,
  read,
  retype,
  text,
} from "../compose/build.ts";
import { Fault, type Span, suggest } from "../diagnostic.ts";
import { evaluate } from "../interpret/evaluate.ts";
import { DAY_MS, SECOND_MS } from "../interpret/temporal.ts";
import { historyOf, isZone, zoneNames } from "../interpret/zones.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import type { Func } from "../ir/policy.ts";
import type { Node } from "../ir/tree.ts";
import { numberType, TEXT } from "../ir/type.ts";
import { OFFSET_SECONDS } from "../ir/zoned.ts";
import { NOWHERE } from "../routines/build.ts";
import { combine, multiply } from "./numbers.ts";
import { ends, spanning } from "./reach.ts";

// Which zones a policy names, and the offset that a zone has at an instant or at a reading of its clocks.

/** A name that stands alone, in quotes, in brackets or after `@`. */
const MENTION = /(?<=^|["@[])[A-Z][A-Za-z]+\/[A-Z][\w/+-]*(?=$|["\]])/g;

/** The zones that either file of a policy names, in order. */
export function zonesNamed(files: readonly Node[]): string[] {
  const found = new Set<string>();
  const visit = (node: Node): void => {
    if (node.kind === "list") node.items.forEach(visit);
    else if (node.kind === "map") for (const member of node.members.values()) visit(member.node);
    else if (node.snippet.text.includes("/")) for (const [name] of node.snippet.text.matchAll(MENTION)) found.add(name);
  };
  files.forEach(visit);
  return [...found].filter(isZone).sort();
}

export const isUtcName = (name: string): boolean => name === "UTC" || name === "GMT";

/** The short names that the database keeps, such as EST, are refused: they seldom follow the clocks that people mean. */
export function expectZone(name: string, span: Span): void {
  if (isUtcName(name) || (name.includes("/") && isZone(name))) return;
  const regions = zoneNames().filter((one) => one.includes("/"));
  const city = regions.find((one) => one.toLowerCase().endsWith(`/${name.toLowerCase().replaceAll(" ", "_")}`));
  const near = suggest(city ?? name, regions);
  const help = near?.startsWith("did") ? near : 'write Area/City, such as "America/New_York"';
  throw new Fault(span, `no time zone is named ${JSON.stringify(name)}`, help);
}

export const offsetMillis = (offset: Expr, span: Span): Expr => multiply(offset, integer(SECOND_MS), span);

/** `zone` is one of `zones`. */
function ruledOffset(zones: readonly string[], zone: Expr, utc: Expr): Expr {
  const offsets = zones.flatMap((name) => [...new Set(historyOf(name).offsets)]);
  const type = numberType(Math.min(...offsets), Math.max(...offsets));
  return op(
    "zoneOffset",
    type,
    zones.length === 1 ? text(zones[0] as string) : retype(zone, { ...TEXT, values: zones }),
    utc,
  );
}

/**
 * Where clocks go back, the first of the two offsets. Where they skip the reading, the offset before the gap, so that
 * it falls as far after the gap's end as it is after its start.
 */
function readingOffset(zones: readonly string[], zone: Expr, wall: Expr, span: Span): Expr {
  const bindings: Binding[] = [];
  const at = (back: Expr): Expr => ruledOffset(zones, zone, combine("subtract", wall, back, span));
  const before = hold(bindings, at(integer(DAY_MS)), "before");
  const after = hold(bindings, at(offsetMillis(before, span)), "after");
  return bind(bindings, choose(compare("=", at(offsetMillis(after, span)), after), after, before, OFFSET_SECONDS));
}

const LOOKUPS = { "offset at instant": ruledOffset, "offset at reading": readingOffset };

/** A day short of the integers' limit, so that an offset can be added. */
const ANY_MOMENT = numberType(2 * DAY_MS - 2 ** 53, 2 ** 53 - 2 * DAY_MS);

const lookups = new Map<string, Func>();

/** A policy holds each lookup once for each set of zones. */
function lookupFunc(name: keyof typeof LOOKUPS, zones: readonly string[]): Func {
  const span = NOWHERE;
  const key = `${name} ${zones}`;
  let func = lookups.get(key);
  if (!func) {
    const params: Variable[] = [
      { name: "zone", type: TEXT },
      { name: "moment", type: ANY_MOMENT },
      { name: "otherwise", type: OFFSET_SECONDS },
    ];
    const [zone, moment, otherwise] = params.map(read) as [Expr, Expr, Expr];
    const isRuled = or(zones.map((one) => compare("=", zone, text(one))));
    const body = choose(isRuled, LOOKUPS[name](zones, zone, moment, span), otherwise, OFFSET_SECONDS);
    func = { name, description: undefined, params, result: OFFSET_SECONDS, body, span };
    lookups.set(key, func);
  }
  return func;
}

const lookup =
  (name: keyof typeof LOOKUPS) =>
  (zones: readonly string[], zone: Expr, moment: Expr, otherwise: Expr, span: Span): Expr => {
    if (zones.length === 0) return otherwise;
    const args = [zone, retype(moment, spanning(ends(moment.type), 0, span)), otherwise];
    const result = call(lookupFunc(name, zones), args);
    if (args.some(({ kind }) => kind !== "literal")) return result;
    const seconds = evaluate(result, new Map()) as number;
    return literal(seconds, numberType(seconds, seconds));
  };

/** In seconds. Each gives `otherwise` where `zone` is none of `zones`. */
export const offsetAtInstant = lookup("offset at instant");
export const offsetAtReading = lookup("offset at reading");
