import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.ts";

const LAYERS = ["system", "agents", "caps", "budgets", "ui"];
const RUNTIME = join(ROOT, "runtime");
const files = readdirSync(RUNTIME, { recursive: true, encoding: "utf8" }).filter((file) =>
  /^\w+\/.*\.tsx?$/.test(file),
);
const layerOf = (file: string) => LAYERS.indexOf(file.split("/")[0]);

test("the runtime's imports run one way, and none reaches the generator", () => {
  const imports = files.flatMap((file) =>
    [...readFileSync(join(RUNTIME, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, path]) => ({
      file,
      target: relative(RUNTIME, join(RUNTIME, dirname(file), path)),
    })),
  );
  expect(imports.length).toBeGreaterThan(100);
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(
    imports.filter(({ file, target }) => layerOf(target) > layerOf(file) || target.startsWith("../generator")),
  ).toEqual([]);
});
