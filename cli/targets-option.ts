import { InvalidArgumentError, Option } from "commander";
import { TARGET_IDS, type TargetId } from "../generator/emit/target.ts";

export function targetsOption(): Option {
  return new Option("--target <list>", `some of ${TARGET_IDS.join(",")} (default: all)`).argParser(
    (list: string): TargetId[] => {
      const asked = list.split(",").map((name) => name.trim().toLowerCase());
      const unknown = asked.find((name) => !TARGET_IDS.includes(name as TargetId));
      if (unknown !== undefined) throw new InvalidArgumentError(`The targets are ${TARGET_IDS.join(", ")}.`);
      return TARGET_IDS.filter((id) => asked.includes(id));
    },
  );
}
