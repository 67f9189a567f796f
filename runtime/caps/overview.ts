import { join } from "node:path";
import { openDocuments } from "../../generated/ts/spend-cap.node.ts";
import { BrokenFileError } from "../system/store/errors.ts";
import { isObject } from "../system/store/object.ts";
import { readJson } from "../system/store/read.ts";
import { type Registry, readRegistry, registryPath } from "./accounts/registry.ts";
import { liveTasks, type Task } from "./jobs/tasks.ts";
import { type RulesFile, readRules, slugsIn, withLine } from "./limits/rules.ts";
import { probes } from "./router/verdict.ts";
import { type AccountView, standingOf } from "./view.ts";

const FAULTY_FILE = "its caps are off until you fix the file";
const FAULTY_ENTRY =
  "that account's caps are off, and routing fails, until you fix the file or use policygen limits on it";

export interface Overview {
  readonly views: readonly AccountView[];
  readonly registry: Registry | undefined;
  readonly rules: readonly RulesFile[];
  /** The files that cannot be used. They hide no account that another file knows. */
  readonly broken: readonly BrokenFileError[];
}

/** One account, or each that any file or live task names, from one reading of the files. */
export function overview(directory: string, nowS: number, only?: string): Overview {
  const documents = openDocuments(directory);
  const rules = readRules(documents);
  const broken = rules.flatMap(({ path, problem, isUsable }) =>
    problem === undefined ? [] : [new BrokenFileError(path, problem, isUsable ? FAULTY_ENTRY : FAULTY_FILE)],
  );
  function tolerate<T>(path: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      broken.push(error instanceof BrokenFileError ? error : new BrokenFileError(path, "cannot be read"));
      return undefined;
    }
  }
  const registry = tolerate(registryPath(directory), () => readRegistry(directory));
  const tasks = new Map<string, Task[]>();
  for (const task of liveTasks()) tasks.set(task.account, [...(tasks.get(task.account) ?? []), task]);
  const providers = new Map<string, RulesFile["provider"]>();
  for (const file of rules) for (const slug of slugsIn(file)) providers.set(slug, file.provider);
  const health = join(directory, "health_cache.json");
  const measured = (): string[] => {
    const entries = tolerate(health, () => readJson(health)) ?? {};
    return Object.keys(entries).filter((slug) => isObject(entries[slug]));
  };
  const slugs =
    only === undefined
      ? new Set([...(registry?.keys() ?? []), ...providers.keys(), ...measured(), ...tasks.keys()])
      : [only];
  const views = [...slugs].map((account): AccountView => {
    const standing = standingOf(documents, account, probes(registry?.get(account)), nowS);
    const warning = standing.warning && withLine(standing.warning, directory);
    const provider = registry?.get(account)?.provider ?? providers.get(account) ?? null;
    return Object.assign({ account, provider }, standing, { warning, tasks: tasks.get(account) ?? [] });
  });
  return { views, registry, rules, broken };
}

/** A line for each broken file that no account's own warning names. */
export function otherProblems({ views, broken }: Overview): string[] {
  return broken.filter(({ path }) => !views.some((view) => view.warning?.includes(path))).map((error) => error.message);
}
