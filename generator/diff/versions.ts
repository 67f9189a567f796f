import { basename, join, resolve } from "node:path";
import { compileSources } from "../compile.ts";
import { PolicyError } from "../diagnostic.ts";
import type { Policy } from "../ir/policy.ts";
import { listOnDisk } from "../load/files.ts";
import { findPolicies, isPolicyFolder, policiesIn } from "../load/find.ts";
import { readSources } from "../load/policy.ts";
import { openRevision, type Revision } from "../load/revision.ts";
import { ambiguities } from "../prove/prove.ts";
import { byName } from "./inputs.ts";

/** One policy as one side of a comparison has it. */
export interface Version {
  readonly name: string;
  load(): Policy;
}

export interface Versions {
  /** A side is one policy's own folder, so there is one pair. */
  readonly isSingle: boolean;
  /** By name. A policy that is new or removed lacks one side. */
  readonly pairs: readonly (readonly [string, Version | undefined, Version | undefined])[];
}

interface Side {
  readonly isPolicy: boolean;
  readonly versions: readonly Version[];
}

/** A version with a failing example or a dead row still has answers to compare. One with a gap does not. */
function versionOf(folder: string, revision?: Revision): Version {
  const load = (): Policy => {
    try {
      const policy = compileSources({ ...readSources(folder, revision?.read), realPath: revision?.realPath });
      const findings = ambiguities(policy);
      if (findings.length > 0) throw new PolicyError(findings);
      return policy;
    } catch (error) {
      // The positions are not those of the files on the disk.
      if (revision && error instanceof Error) error.message = `in revision ${revision.name}: ${error.message}`;
      throw error;
    }
  };
  return { name: basename(resolve(folder)), load };
}

/** What an argument names. A revision alone has no folder, and a folder on the disk no revision. */
interface Place {
  readonly revision?: string;
  readonly folder?: string;
}

function revisionNear(name: string, folder: string): Revision {
  const revision = openRevision(name, folder);
  if (revision) return revision;
  throw new Error(`${name}: no such folder or git revision; name a folder, or a revision such as HEAD or main`);
}

/** A folder, a revision, or `REVISION:FOLDER`, where the folder starts from the repository's top or with a dot. */
function placeOf(argument: string): Place {
  if (listOnDisk(argument)) return { folder: argument };
  // A colon may also stand in a revision, as in main@{10:30}.
  const [, revision, path = ""] = /^((?:[^:{]|\{[^}]*\})+):(.*)$/s.exec(argument) ?? [];
  if (revision === undefined) return { revision: argument };
  const { top, list, read } = revisionNear(revision, ".");
  const folder = join(/^\.\.?(\/|$)/.test(path) ? "." : top, path);
  if (policiesIn(folder, list, read).length === 0) throw new Error(`revision ${revision} has no policy in ${folder}`);
  return { revision, folder };
}

function sideOf(folder: string, revision: string | undefined): Side {
  if (revision === undefined)
    return {
      isPolicy: isPolicyFolder(folder),
      versions: findPolicies(folder).map((one) => versionOf(one)),
    };
  const commit = revisionNear(revision, folder);
  const versions = policiesIn(folder, commit.list, commit.read).map((one) => versionOf(one, commit));
  return { isPolicy: isPolicyFolder(folder, commit.list), versions };
}

/** Pairs the policies that two arguments name. One that names no folder takes the other's, or else `usual`. */
export function findVersions(old: string, now: string | undefined, usual: string): Versions {
  const from = placeOf(old);
  const to = now === undefined ? {} : placeOf(now);
  if (now === undefined && from.revision === undefined)
    throw new Error(`give both versions, as in: policygen diff HEAD ${old}`);
  const implied = from.folder ?? to.folder ?? usual;
  const before = sideOf(from.folder ?? implied, from.revision);
  const after = sideOf(to.folder ?? implied, to.revision);
  const pairs = byName(before.versions, after.versions);
  if (pairs.length === 0) throw new Error(`neither revision has a policy in ${implied}; name its folder`);
  if (!before.isPolicy && !after.isPolicy) return { isSingle: false, pairs };
  const [was, is] = [before.versions[0], after.versions[0]];
  if (was && is && before.versions.length + after.versions.length === 2)
    return { isSingle: true, pairs: [[is.name, was, is]] };
  const { name } = (after.isPolicy ? is : was) as Version;
  return { isSingle: true, pairs: pairs.filter(([other]) => other === name) };
}
