/** How a `run` inside a job learns that the job's meter reads its output too. */
import { fstatSync } from "node:fs";

const VARIABLE = "POLICYGEN_METERED";

function identityOf(descriptor: number): string {
  const { dev, ino } = fstatSync(descriptor, { bigint: true });
  return `${dev}:${ino}`;
}

/** The variable for a process whose standard output is this metered pipe. */
export const meteredPipe = (descriptor: number): NodeJS.ProcessEnv => ({ [VARIABLE]: identityOf(descriptor) });

/** Whether this process's own standard output is such a pipe. */
export const isOutputMetered = (): boolean => process.env[VARIABLE] === identityOf(1);
