import type { TargetId } from "../emit/target.ts";
import type { Driver } from "../targets/driver.ts";

export const DRIVERS: Record<TargetId, () => Promise<Driver>> = {
  sh: async () => (await import("../targets/sh/driver.ts")).shellDriver,
  ts: async () => (await import("../targets/ts/driver.ts")).driver,
  py: async () => (await import("../targets/py/driver.ts")).pythonDriver,
  go: async () => (await import("../targets/go/driver.ts")).goDriver,
};
