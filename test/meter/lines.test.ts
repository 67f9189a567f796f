import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJsonObject, splitLines } from "../../runtime/system/lines.ts";

test("any chunking gives the lines that splitting the whole text gives", () => {
  const chunk = fc.string({ unit: fc.constantFrom("a", "b", "c", "\n"), maxLength: 30 });
  const needleSets = fc.constantFrom(undefined, ["ab"], ["ca", "bb", "a"]);
  fc.assert(
    fc.property(fc.array(chunk), needleSets, fc.integer({ min: 2, max: 40 }), (chunks, needles, maxBytes) => {
      const got = [];
      const splitter = splitLines({
        needles,
        maxBytes,
        onLine: (line) => got.push(line.toString()),
        onOversize: (head, tail) => got.push(`${head}~${tail}`),
      });
      for (const text of chunks) {
        const bytes = Buffer.from(text);
        splitter.write(bytes);
        bytes.fill("!");
      }
      splitter.end();
      const lines = chunks.join("").split("\n");
      if (lines.at(-1) === "") lines.pop();
      const expected = lines
        .filter((line) => line.length > maxBytes || (needles?.some((needle) => line.includes(needle)) ?? true))
        .map((line) => (line.length > maxBytes ? `${line.slice(0, maxBytes)}~${line.slice(-maxBytes)}` : line));
      expect(got).toEqual(expected);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("only a whole JSON object is read from a line", () => {
  expect(parseJsonObject('\uFEFF{"a":1}\r')).toEqual({ a: 1 });
  for (const line of ["[1]", "null", '{"a":', '{"a"}', "prose"]) expect(parseJsonObject(line)).toBeUndefined();
});
