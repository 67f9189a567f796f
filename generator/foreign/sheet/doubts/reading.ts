import type { NumberType, Type, WideType } from "../../../ir/type.ts";
import type { Heading } from "../header.ts";
import type { ReadingOptions, Rule, SheetTable } from "../rules.ts";
import type { Sheet, SheetCell } from "../sheet.ts";

export interface ReadCell extends SheetCell {
  readonly feel: string;
}

/** An input or output, as it is written and as it was read. */
export interface ReadColumn {
  readonly heading: Heading;
  /** What it tests or gives, in the policy's words. */
  readonly subject: string;
  readonly type: Type | undefined;
  /** One for each rule. */
  readonly cells: readonly ReadCell[];
}

/** A sheet that has been read without a fault. */
export interface Reading extends SheetTable {
  readonly sheet: Sheet;
  readonly options: ReadingOptions;
  /** The sheet's own, before limits are joined or a matrix is unfolded. */
  readonly headings: readonly Heading[];
  readonly rules: readonly Rule[];
  /** The inputs, and then the outputs. */
  readonly columns: readonly ReadColumn[];
  /** Under its hit policy, an input that matches no row is no gap. */
  readonly isMultiHit: boolean;
}

/** Throws a Fault at the first cell of a column that its author may have meant otherwise. */
export type ColumnDoubt = (column: ReadColumn, reading: Reading) => void;

export const greatestOf = ({ kind, max, scale }: NumberType | WideType): number =>
  kind === "wide" ? max : max / 10 ** scale;
