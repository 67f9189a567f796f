import type { TargetId } from "../emit/target.ts";
import type { Driver } from "./driver.ts";

export const DRIVERS: Partial<Record<TargetId, () => Promise<Driver>>> = {
  // ts
  // sh
  // py
  // go
};
