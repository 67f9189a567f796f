import type { Faults } from "../../diagnostic.ts";
import type { Layout, Row } from "./header.ts";
import { readOperand, type SheetContext } from "./operand.ts";
import type { SheetCell } from "./sheet.ts";

export function isHeadedTotal([first]: Row): boolean {
  return /^((grand |sub-?)?totals?|sum):?$/i.test(first?.text ?? "");
}

/** Whether a row's cell adds up those above it, or is the only empty one among them. */
function sumsUp(cell: SheetCell, above: readonly SheetCell[], context: SheetContext): boolean {
  if (!cell.text) return above.every(({ text }) => text);
  if (/^=\w+\(/.test(cell.text)) return true;
  const [own = NaN, ...others] = [cell, ...above].map((one) => Number(readOperand(one.text, one, context).feel));
  const amounts = others.filter((value) => !Number.isNaN(value));
  return amounts.length > 1 && Math.abs(amounts.reduce((a, b) => a + b) - own) < 1e-6;
}

/** `Total` may be a value, as in a total loss, so a row that reads as either is for its author to settle. */
export function refuseTotals(rules: readonly Row[], layout: Layout, context: SheetContext, faults: Faults): void {
  const [last = [], earlier] = [rules.at(-1), rules.slice(0, -1)];
  if (!isHeadedTotal(last) || earlier.some(([first]) => first?.text === last[0]?.text)) return;
  const isTotal = layout.headings.some(({ index, role }) => {
    const [cell, above] = [last[index], earlier.flatMap((row) => row[index] ?? [])];
    return cell && index > 0 && role !== "note" && sumsUp(cell, above, context);
  });
  const { span, text } = last[0] as SheetCell;
  if (isTotal)
    faults.add(
      span,
      "this row looks like a total, not a rule",
      `remove it; if it is a rule, write "${text}" with its quotes`,
    );
}
