import { TARGET_IDS, type TargetId } from "../../generator/emit/target.ts";
import { DRIVERS } from "../../generator/run/drivers.ts";
import { available } from "./cli.ts";

/** The targets whose toolchains this machine has. */
export async function availableTargets() {
  const targets: TargetId[] = [];
  for (const target of TARGET_IDS) {
    const missing = (await DRIVERS[target]()).missing();
    if (available(`${missing} (the ${target} target)`, !missing)) targets.push(target);
  }
  return targets;
}
