/** Where the output of harnesses' runs is kept, in the state folder. */
import { join } from "node:path";

/** A link to the log of the harness's latest run. */
export const logPath = (folder: string, harness: string): string => join(folder, "logs", `${harness}.log`);

export const runLogsFolder = (folder: string): string => join(folder, "logs", "runs");

export const runLogPath = (folder: string, run: number): string => join(runLogsFolder(folder), `${run}.log`);

/** The part of a long log that came before the present one. */
export const earlierPart = (path: string): string => `${path}.1`;

/** Where a file goes that stands in the place of a harness's link: the one log that all of its runs once shared. */
export const sharedLog = (link: string): string => `${link}.0`;

/** Each run's output starts with a line like this. */
export const heading = (run: number, trigger: string, at: string): string => `--- run ${run} (${trigger}) at ${at}\n`;
export const HEADING = /^--- run (\d+) \(.*\) at \S+$/;
