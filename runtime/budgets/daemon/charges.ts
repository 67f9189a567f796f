import type { Charge } from "../ledger/tables.ts";
import { totalMicros } from "../ledger/writer.ts";

/**
 * A run's charges once its cost has become `micros`. A rise belongs to today. A fall, as when a recorded cost replaces
 * an estimate, comes off the run's own latest charges, so it never refunds what other runs spent today.
 */
export function chargedTo(charges: readonly Charge[], micros: number, day: number, at: number): readonly Charge[] {
  const rise = micros - totalMicros(charges);
  if (rise > 0) {
    const today = charges.find((charge) => charge.day === day)?.micros ?? 0;
    return [...charges.filter((charge) => charge.day !== day), { day, at, micros: today + rise }];
  }
  let left = micros;
  return charges.map((charge) => {
    const kept = Math.min(charge.micros, left);
    left -= kept;
    return { ...charge, micros: kept };
  });
}
