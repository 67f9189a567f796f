import { and, integer, isNull, op, part, share, text, unwrap } from "../../compose/build.ts";
import { collect, foldList, itemType, mapList, sizeOf, someItem } from "../../compose/loops.ts";
import { nameFor } from "../../compose/names.ts";
import { nullIf, strict } from "../../compose/nulls.ts";
import { Fault, type Span } from "../../diagnostic.ts";
import type { Expr } from "../../ir/expr.ts";
import { ANY_WIDE, isNothing, type ListType, spelled, TEXT } from "../../ir/type.ts";
import {
  at,
  either,
  fold,
  greatest,
  is,
  minus,
  naming,
  over,
  plus,
  routine,
  size,
  split,
} from "../../routines/build.ts";
import { compareOrdered, equal } from "../compare.ts";
import { branch, makeList } from "../convert.ts";
import { combine, divide, multiply, numberLiteral } from "../numbers.ts";
import { squareRoot } from "../powers.ts";
import type { Operand } from "../scope.ts";
import { sorted } from "../sorting.ts";
import { parseNumber, widen } from "../wide.ts";
import { type Builtin, builtin, type Operands } from "./builtin.ts";
import { aggregate, meanOfList, sumOfList } from "./numbers.ts";

/** Of a list in which no number is null. */
function ascending(list: Expr, span: Span): Expr {
  const numbers = mapList(list, unwrap);
  const type = numbers.type as ListType;
  if (type.item.kind === "number") return op("sortIntegers", type, numbers);
  const description = "The numbers, from the least up.";
  return routine({ name: "ascending", key: spelled(type), description, takes: { numbers: type } }, (all) =>
    sorted(all, (a, b) => compareOrdered("<", a, b, span)),
  )(numbers);
}

const statistic = (ofList: (items: Expr, span: Span) => Expr): Builtin =>
  aggregate(
    ["number"],
    (values, span) => share(makeList(values.map((expr) => ({ expr, span }))), "values", (items) => ofList(items, span)),
    ofList,
  );

const median = (items: Expr, span: Span): Expr =>
  naming((name) => {
    const all = name("sorted", ascending(items, span));
    const [low, high] = [name("low", at(all, over(minus(size(all), 1), 2))), name("high", at(all, over(size(all), 2)))];
    const between = multiply(combine("add", low, high, span), numberLiteral("0.5", span), span);
    // Doubling a number of 34 digits would round it.
    return low.type.kind === "wide" ? branch(equal(low, high, span), low, between, span) : between;
  });

/** Of a sample. One value has none, as the divisor is then 0. */
const standardDeviation = (items: Expr, span: Span): Expr =>
  share(meanOfList(items, span), "mean", (mean) => {
    const squared = (item: Expr): Expr =>
      share(combine("subtract", unwrap(item), mean, span), "distance", (distance) =>
        multiply(distance, distance, span),
      );
    const variance = divide(
      sumOfList(mapList(items, squared)),
      combine("subtract", sizeOf(items), integer(1), span),
      span,
    );
    return strict([variance], squareRoot);
  });

const mostFrequent = (items: Expr, span: Span): Expr =>
  naming((name) => {
    const all = name("sorted", ascending(items, span));
    const counted = (run: Expr, item: Expr, index: Expr): Expr =>
      either(and([is(index, ">", 0), equal(at(all, minus(index, 1)), item, span)]), plus(run, 1), 1);
    const runs = name("runs", fold(all, ["run", "item"], 0, counted, true));
    const longest = name(
      "longest",
      fold(runs, ["longest", "run"], 0, (most, run) => greatest(most, run)),
    );
    return collect(all, (item, index) => part(item, is(at(runs, index), "=", longest)));
  });

function mode(args: Operands, span: Span): Expr {
  const list = args.length === 1 && args[0].expr.type.kind === "list" ? args[0].expr : makeList(args);
  return strict([list], (present) =>
    share(present, nameFor(present), (items) =>
      nullIf(someItem(items, isNull), () => (isNothing(itemType(items)) ? makeList([]) : mostFrequent(items, span))),
    ),
  );
}

function separator(given: Operand | undefined, allowed: readonly string[]): string | undefined {
  if (!given) return undefined;
  const { expr, span } = given;
  if (expr.kind === "literal" && (expr.value === null || allowed.includes(expr.value as string)))
    return (expr.value as string | null) ?? undefined;
  throw new Fault(span, "this is no separator", `write ${allowed.map((one) => `"${one}"`).join(", ")} or null`);
}

function numberFromText([from, grouping, decimal]: Operands): Expr {
  const [group, point] = [separator(grouping, [" ", ",", "."]), separator(decimal, [",", "."])];
  if (group && group === point) throw new Fault(decimal.span, "both separators are the same", "change one of them");
  const swapped = (value: Expr, sign: string | undefined, by: string): Expr =>
    sign === undefined || sign === by ? value : op("join", TEXT, split(value, text(sign)), text(by));
  return strict([from.expr], (value) => parseNumber(swapped(swapped(value, group, ""), point, ".")));
}

export const STATISTIC_BUILTINS = {
  product: aggregate(
    ["number"],
    (values, span) => values.reduce((a, b) => multiply(a, b, span)),
    (items, span) =>
      foldList(
        items,
        ANY_WIDE,
        widen(integer(1)),
        (total, item) => widen(multiply(total, unwrap(item), span)),
        "product",
      ),
  ),
  median: statistic(median),
  stddev: statistic(standardDeviation),
  mode: [...builtin({ list: "number[]" }, "number[]", mode), ...builtin({ "n...": "number" }, "number[]", mode)],
  number: builtin(
    { from: "text", "grouping separator?": "text", "decimal separator?": "text" },
    "number",
    numberFromText,
  ),
} satisfies Record<string, Builtin>;
