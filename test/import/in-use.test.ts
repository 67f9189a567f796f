import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PolicyError } from "../../generator/diagnostic.ts";
import { importFile } from "../../generator/import/import.ts";
import { verify } from "../../generator/verify.ts";

const IN_USE = join(process.env.POLICYGEN_DATA ?? "", "dmn-in-use");

test.runIf(process.env.POLICYGEN_DATA && existsSync(IN_USE))(
  "most models in use import, and the rest say why not",
  async () => {
    const paths = readFileSync(join(IN_USE, "sources.tsv"), "utf8").trim().split("\n").slice(1);
    let built = 0;
    for (const line of paths) {
      try {
        const { policy, findings } = await importFile(join(IN_USE, line.split("\t")[0]));
        if (findings.length > 0) continue;
        verify(policy);
        built++;
      } catch (error) {
        if (!(error instanceof PolicyError)) throw error;
        expect(error.diagnostics[0].span.file.path).toContain(IN_USE);
      }
    }
    expect(paths).toHaveLength(85);
    expect(built).toBeGreaterThanOrEqual(66);
  },
);
