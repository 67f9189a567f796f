import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { pageText } from "./reader.ts";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...["docs", "generated/docs"].flatMap((folder) =>
    readdirSync(join(ROOT, folder)).flatMap((name) => (name.endsWith(".md") ? `${folder}/${name}` : [])),
  ),
];

const proseOf = (page: string) => pageText(page).replace(/^```.*?^```/gms, "");

const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("each table has a rule under its header, and as many cells in every row", () => {
  const tables = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/(?:^\|.*\n)+/gm)].map(([text]) => ({ page, rows: text.trimEnd().split("\n") })),
  );
  expect(tables.length).toBeGreaterThan(100);
  const width = (row: string) => row.split(/(?<!\\)\|/).length;
  const broken = tables.flatMap(({ page, rows }) =>
    rows
      .filter((row, at) => width(row) !== width(rows[0]) || (at === 0 && !/^[-|: ]+$/.test(rows[1] ?? "")))
      .map((row) => `${page}: ${row}`),
  );
  expect(broken).toEqual([]);
});

test("each link leads to a file, and to a heading in it", () => {
  const links = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)(?!`)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(
    links.filter(
      ({ target, anchor }) => !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
    ),
  ).toEqual([]);
});
