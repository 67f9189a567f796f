import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.ts";

/** Each relative import under `folder` that leaves its own part, which is a folder or a file directly under it. */
function importsBetweenParts(folder: string) {
  const root = join(ROOT, folder);
  const partOf = (file: string) => file.split("/")[0];
  return readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) =>
      [...readFileSync(join(root, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, path]) => {
        const target = relative(root, join(root, dirname(file), path));
        return { file, target, from: partOf(file), to: partOf(target) };
      }),
    )
    .filter(({ from, to }) => from !== to);
}

test("the runtime's imports run one way, and none reaches the generator", () => {
  const layers = ["system", "agents", "caps", "budgets", "ui", "index.ts"];
  const imports = importsBetweenParts("runtime");
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(({ from }) => !layers.includes(from))).toEqual([]);
  expect(
    imports.filter(
      ({ from, to, target }) => layers.indexOf(to) > layers.indexOf(from) || /^..\/generator/.test(target),
    ),
  ).toEqual([]);
});

test("the compiler's folders import each other in no circle, and nothing of the runtime", () => {
  const imports = importsBetweenParts("generator");
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(({ target }) => /^..\/(runtime|generated|cli)/.test(target))).toEqual([]);
  // An import is in no circle if nothing leads into its start, or out of its end.
  let left = imports;
  for (let before = 0; before !== left.length; ) {
    before = left.length;
    const [starts, ends] = [new Set(left.map(({ from }) => from)), new Set(left.map(({ to }) => to))];
    left = left.filter(({ from, to }) => ends.has(from) && starts.has(to));
  }
  expect([...new Set(left.map(({ from, to }) => `${from} -> ${to}`))]).toEqual([]);
});
