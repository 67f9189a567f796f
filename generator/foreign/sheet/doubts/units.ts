import { Fault } from "../../../diagnostic.ts";
import { isNumeric } from "../../../ir/type.ts";
import { snakeCase } from "../../../words.ts";
import type { ReadColumn } from "./reading.ts";

/** The spellings of each unit. Those that are also common words, such as `in`, are left out. */
const UNITS = [
  "g|grams?",
  "kgs?|kilos?|kilograms?",
  "lbs?",
  "oz|ounces?",
  "tonnes?|tons?",
  "mm",
  "cm",
  "met(er|re)s?",
  "km",
  "mi|miles?",
  "ms",
  "secs?|seconds?",
  "mins|minutes?",
  "h|hrs?|hours?",
  "days?",
  "weeks?",
  "months?",
  "yrs?|years?",
  "kb",
  "mb",
  "gb",
  "tb",
  "cents|pence",
  "[$€£¥]|usd|eur|gbp|jpy|dollars?|euros?",
].map((spellings) => new RegExp(`^(${spellings})$`, "i"));

const unitOf = (word: string): RegExp | undefined => UNITS.find((unit) => unit.test(word));

/** Units are dropped, not converted, so `500 g` under `weight_kg` would be 500 kg and `$5` under `price_cents` 5 cents. */
export function doubtUnits({ heading, subject, type, cells }: ReadColumn): void {
  if (type && !isNumeric(type)) return;
  // A rate, as in `price per kg`, is not in the unit that ends its name.
  const named = [subject, heading.name, type?.name ?? ""]
    .map(
      (name) =>
        snakeCase(name.replace(/\/\p{L}.*/u, ""))
          .replace(/_(per|by)_.*/, "")
          .split("_")
          .at(-1) ?? "",
    )
    .find(unitOf);
  if (!named) return;
  for (const { text, feel, span } of cells) {
    const words = feel.includes('"') ? [] : (text.match(/(?<=\d\s?)\p{L}+|[$€£¥]/gu) ?? []);
    const other = words.find((word) => unitOf(word) && unitOf(word) !== unitOf(named));
    if (other)
      throw new Fault(
        span,
        `this cell is in ${other}, but its column seems to be in ${named}`,
        `write it as a plain number of ${named}`,
      );
  }
}
