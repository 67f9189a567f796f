import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, vi } from "vitest";
import { available } from "../support/cli.ts";

/** Runs a group of tests once under each awk. */
export function describeEachAwk(tests: (awk: string) => void) {
  for (const awk of ["mawk", "gawk", "original-awk", "busybox"]) {
    describe.runIf(available(awk))(awk, () => {
      beforeAll(() => {
        // busybox goes by the name that it is called by.
        const folder = mkdtempSync(join(tmpdir(), "policygen-awk-"));
        symlinkSync(
          execFileSync("sh", ["-c", 'command -v "$0"', awk], { encoding: "utf8" }).trim(),
          join(folder, "awk"),
        );
        vi.stubEnv("POLICYGEN_AWK", join(folder, "awk"));
        return () => rmSync(folder, { recursive: true });
      });
      afterAll(() => vi.unstubAllEnvs());
      tests(awk);
    });
  }
}
