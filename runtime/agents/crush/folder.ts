/** Where Crush keeps its data. */
import { readFileSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { asObject } from "../../system/lines.ts";
import { readJson } from "../../system/store/read.ts";
import type { Place } from "../agent.ts";
import { flagValue } from "../arguments.ts";
import { attempt, homeOf, repositoryOf, statOf, upwardsFrom } from "../files.ts";
import { isBefore, type Run } from "../meter/source.ts";
import { crushArguments } from "./arguments.ts";

/** In one folder, the first wins. */
const CONFIG_NAMES = [".crushrc", "crushrc", ".crush.json", "crush.json"];
const OPTION = /^[ \t]*option[ \t]+data-directory[ \t]+(?:'([^'\n]*)'|"([^"\n]*)"|([^\s;]+))/gm;

const isScript = (path: string): boolean => path.endsWith("crushrc");

function globalData(place: Place): string {
  return place.env.CRUSH_GLOBAL_DATA || join(place.env.XDG_DATA_HOME || join(homeOf(place), ".local/share"), "crush");
}

/** The working folder, and those above it up to the root of its repository. */
function projectFolders(cwd: string): string[] {
  const upwards = upwardsFrom(cwd);
  return upwards.slice(0, upwards.indexOf(repositoryOf(cwd) ?? cwd) + 1);
}

/** The configuration files that exist, from the one that wins to the one that yields. */
function configFiles(place: Place): string[] {
  const own =
    place.env.CRUSH_GLOBAL_CONFIG || join(place.env.XDG_CONFIG_HOME || join(homeOf(place), ".config"), "crush");
  return [
    ...projectFolders(place.cwd).flatMap((folder) => CONFIG_NAMES.map((name) => join(folder, name))),
    join(globalData(place), "crush.json"),
    join(own, "crushrc"),
    join(own, "crush.json"),
    "/etc/crush/crush.json",
  ].filter((path) => statOf(path)?.isFile());
}

/** A crushrc is a shell script, which is never run here. Only a plain setting, with variables in it, is read. */
function configuredIn(path: string, place: Place): unknown {
  if (!isScript(path)) return asObject(readJson(path)?.options)?.data_directory;
  const [, literal, quoted, bare] = [...readFileSync(path, "utf8").matchAll(OPTION)].at(-1) ?? [];
  const expanded = (quoted ?? bare?.replace(/^~(?=\/|$)/, () => homeOf(place)))?.replace(
    /\$(?:(\w+)|\{(\w+)\})/g,
    (_, name, braced) => place.env[name ?? braced] ?? "",
  );
  return literal ?? expanded;
}

export interface DataFolder {
  readonly expected: string;
  /** Where a crushrc may have chosen another: the folder that Crush has noted for this project since the run began. */
  readonly noted?: () => string | undefined;
}

export function dataFolder(run: Run): DataFolder {
  const parsed = crushArguments(run.args);
  const place = { env: run.env, cwd: resolve(run.cwd, flagValue(parsed, "--cwd", "-c") ?? ".") };
  const named = flagValue(parsed, "--data-dir", "-D");
  if (named) return { expected: resolve(place.cwd, named) };

  const files = configFiles(place);
  const configured = files.map((path) => attempt(() => configuredIn(path, place))).find(Boolean);
  const nearest = projectFolders(place.cwd).find((folder) => statOf(join(folder, ".crush"))) ?? place.cwd;
  const expected = typeof configured === "string" ? resolve(place.cwd, configured) : join(nearest, ".crush");
  if (!files.some(isScript)) return { expected };

  const spellings: unknown[] = [place.cwd, attempt(() => realpathSync(place.cwd))];
  const noted = (): string | undefined => {
    const projects = attempt(() => readJson(join(globalData(place), "projects.json")))?.projects;
    const project = [projects]
      .flat()
      .map(asObject)
      .find((one) => one && spellings.includes(one.path));
    const isNew = project && !isBefore(String(project.last_accessed), run.startedAtMs);
    return isNew && typeof project.data_dir === "string" ? resolve(place.cwd, project.data_dir) : undefined;
  };
  return { expected, noted };
}
