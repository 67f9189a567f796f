import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TargetId } from "../emit/target.ts";
import type { Policy } from "../ir/policy.ts";
import { publicPolicy } from "../ir/public.ts";
import { writeFiles } from "../output.ts";
import type { Prepared } from "../targets/driver.ts";
import { emitTarget } from "../targets/emit.ts";
import { DRIVERS } from "./drivers.ts";

/** Generates proven policies into a scratch folder, and keeps them ready to run while `use` does. */
export async function withTarget<T>(
  target: TargetId,
  policies: readonly Policy[],
  use: (prepared: Prepared, folder: string) => Promise<T>,
): Promise<T> {
  const driver = await DRIVERS[target]();
  const missing = driver.missing();
  if (missing) throw new Error(`the ${target} target needs ${missing}; install it, or choose another --target`);
  const folder = mkdtempSync(join(tmpdir(), "policygen-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  process.once("exit", remove);
  try {
    for (const policy of policies) writeFiles(folder, await emitTarget(policy, target));
    const seen = (policy: Policy): Policy => publicPolicy(policy, target);
    const prepared = await driver.prepare(folder, policies.map(seen));
    return await use(
      {
        ...prepared,
        decide: (policy, ...rest) => prepared.decide(seen(policy), ...rest),
        enter: (policy, ...rest) => prepared.enter(seen(policy), ...rest),
      },
      folder,
    );
  } finally {
    process.off("exit", remove);
    remove();
  }
}
