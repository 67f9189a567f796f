import type { TargetId } from "../emit/target.ts";
import type { Driver } from "./driver.ts";

export const DRIVERS: Partial<Record<TargetId, () => Promise<Driver>>> = {
  // ts
  sh: async () => (await import("../targets/sh/driver.ts")).shellDriver,
  py: async () => (await import("../targets/py/driver.ts")).pythonDriver,
  go: async () => (await import("../targets/go/driver.ts")).goDriver,
};
