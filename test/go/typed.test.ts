// `Evaluate` reads JSON without the public types, so the agreement tests never reach those. This does.
// POLICYGEN_POLICIES=100 adds random policies.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadPolicy } from "../../generator/compile.ts";
import { hintsFor } from "../../generator/fuzz/inputs.ts";
import { Random, randomValue } from "../../generator/fuzz/values.ts";
import { encodeFields } from "../../generator/interpret/codec.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { writeFiles } from "../../generator/output.ts";
import { emitTarget } from "../../generator/targets/emit.ts";
import { folderName } from "../../generator/targets/go/index.ts";
import { GO_MOD, MODULE } from "../../generator/targets/go/module.ts";
import { pascalCase } from "../../generator/words.ts";
import { randomPolicy } from "../agreement/random-policy.ts";
import { everyKind } from "../support/agreement.ts";
import { available, ROOT, scratch } from "../support/cli.ts";
import { expectSuccess } from "../support/native.ts";

const RANDOM = Number(process.env.POLICYGEN_POLICIES ?? 0);

/** json.Marshal, but for a bare time.Time or time.Duration, which it would spell in Go's own way. */
const SPELL = `package everykind

import "reflect"

func Spell(value any) (data []byte, err error) {
\tdata = []byte(marshalValue(&err, reflect.ValueOf(value)))
\treturn data, err
}
`;

/** The same inputs within what time.Duration and time.Time hold as they are written. */
const representable = (input: unknown) =>
  JSON.parse(
    JSON.stringify(input)
      .replace(/"(-?P\d{4})\d+D/g, '"$1D')
      .replace(/(T[\d:.]+)@([\w/+:-]+)"/g, '$1Z[$2]"')
      .replaceAll('"0001-01-01T00:00:00Z"', '"0001-01-01T00:00:01Z"'),
  );

/** Now and then a whole number, a list or a text is out of its range, in a way that its Go type allows. */
function strained(value: unknown, random: Random): unknown {
  if (typeof value === "number") return random.chance(0.03) ? Math.trunc(value % 1e9) * 1000 - 1 : value;
  if (Array.isArray(value))
    return [value, ...(random.chance(0.1) ? [value] : [])].flat().map((item) => strained(item, random));
  if (typeof value === "string") return random.chance(0.03) && /^[a-z]/.test(value) ? `${value}?` : value;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, strained(item, random)]));
}

test.runIf(available("go"))(
  "typed functions agree with the interpreter, through encoding/json",
  { timeout: 600_000 },
  async () => {
    const policies = [
      everyKind(),
      loadPolicy(join(ROOT, "test/go/surface")),
      ...["access", "cart", "freeze", "loan", "shipping"].map((name) => loadPolicy(join(ROOT, "examples", name))),
      ...Array.from({ length: RANDOM }, (_, at) => randomPolicy(at + 1).policy),
    ];
    const [out, random] = [scratch(), new Random(1)];
    const functions: string[] = [];
    const cases = [];
    for (const policy of policies) {
      const files = await emitTarget(policy, "go");
      writeFiles(out, files);
      for (const decision of policy.decisions) {
        const [, name] = new RegExp(`^func (${pascalCase(decision.name)}_?)\\(in `, "m").exec(files[0].text);
        const at = functions.push(`typed(${folderName(policy)}.${name}),`) - 1;
        const hints = hintsFor(decision.func);
        for (let round = 0; round < 100; round++) {
          const values = decision.inputs.map(({ type }) => randomValue(type, random, hints));
          cases.push({ at, decision, input: strained(representable(encodeFields(decision.inputs, values)), random) });
        }
      }
    }
    const imports = policies.map((policy) => `import "${MODULE}/${folderName(policy)}"`);
    const table = ["package main", ...imports, "var functions = []func([]byte) answer{", ...functions, "}"];
    writeFiles(out, [
      GO_MOD,
      { path: "go/everykind/spell.go", text: SPELL },
      { path: "go/main.go", text: readFileSync(join(ROOT, "test/go/typed_main.go"), "utf8") },
      { path: "go/functions.go", text: table.join("\n") },
    ]);
    const cwd = join(out, "go");
    expect(expectSuccess("gofmt", ["-d", ...policies.map(folderName)], { cwd })).toBe("");
    const input = cases.map(({ at, input }) => JSON.stringify([at, input])).join("\n");
    const lines = expectSuccess("go", ["run", "."], { cwd, input, maxBuffer: 1 << 30 })
      .trimEnd()
      .split("\n");
    expect(lines).toHaveLength(cases.length);
    let tooLong = 0;
    for (const [at, { decision, input }] of cases.entries()) {
      const { again, ...answer } = JSON.parse(lines[at], (_, part) => (part === 0 ? 0 : part));
      const [wanted, where] = [decide(decision, input), `${decision.name} of ${JSON.stringify(input)}`];
      expect(decide(decision, again), where).toEqual(wanted);
      const [, duration] = /^the result (\S+) is too long for a time.Duration$/.exec(answer.error) ?? [];
      if (duration) {
        expect(JSON.stringify(wanted), where).toContain(duration);
        tooLong++;
      } else expect(answer, where).toEqual(wanted);
    }
    expect(tooLong).toBeLessThan(cases.length / 10);
  },
);
