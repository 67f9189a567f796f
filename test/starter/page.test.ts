import { expect, test } from "vitest";
import { starterPolicy } from "../../generator/starter/starter.ts";
import { tablesPage } from "../../generator/targets/docs/page.ts";
import { compile } from "../import/support.ts";

test("the page shows inputs, tables, expressions, examples and invariants", () => {
  const { path, text } = tablesPage(compile(starterPolicy().schema, starterPolicy().decisions, "parcels"));
  expect(path).toBe("docs/parcels.md");
  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      "| `weight` | a number from 0 to 30 (to 0.001) | an error | In kilos. |",
      "| `heavy_from` | `10` |",
      "| Row | `zone` | `weight` | → euros |",
      '| abroad | `"abroad"` | any | `19` |',
      "if member then decimal(price * 0.9, 2) else price",
      '| ten kilos is heavy | price | `{"zone":"home","weight":10}` | `9` |',
      "| nothing ships free | `total > 0` |",
    ]),
  );
});

test("a policy's text is never markup", () => {
  const { text } = tablesPage(
    compile(
      { type: "object", properties: { x: { type: "string" } } },
      `description: "# <script>[a](b)\\n| *c*"
decisions:
  d:
    table: |
      row       | x           || out
      <b>       | "a|b\`"      || "\\\\|<i>" // ![x](y)
      otherwise | -           || "\`\`\`"
  e: '"\`\`\`"'
`,
    ),
  );
  expect(text).toContain("\\# \\<script\\>\\[a\\](b) \\| \\*c\\*\n");
  expect(text).toContain('| \\<b\\> | `` "a\\|b`" `` | "\\\\\\\\\\|\\<i\\>" | !\\[x\\](y) |\n');
  expect(text).toContain('````\n"```"\n````');
});
