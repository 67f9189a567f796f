/** The meter beside ccusage, on the same transcripts, with both checked against the true totals. */
import { deepStrictEqual } from "node:assert";
import { chmodSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "rolldown";
import { transcriptsUnder } from "../../runtime/agents/files.ts";
import { execute, PEAK_KB, printTable, ROOT, scratchFolder, sideBySide } from "../measure.ts";
import { type Shape, type Truth, writeClaude, writeCodex } from "../transcripts.ts";

const SHAPES: Record<string, Shape> = {
  "one long session": { messages: 2000, toolBytes: 6000 },
  "ten times that": { messages: 20_000, toolBytes: 6000 },
  "short lines": { messages: 50_000, toolBytes: 400 },
};
const WRITERS = { claude: writeClaude, codex: writeCodex };

/** The native program itself, without the Node launcher that `npx ccusage` adds. */
function ccusage(agent: string, home: string): Truth {
  const program = createRequire(import.meta.url).resolve(
    `@ccusage/ccusage-${process.platform}-${process.arch}/bin/ccusage`,
  );
  chmodSync(program, 0o755);
  const env = { HOME: home, CLAUDE_CONFIG_DIR: home, CODEX_HOME: home };
  const { totals } = JSON.parse(execute(program, [agent, "daily", "--offline", "--json"], { env }));
  const {
    inputTokens: input,
    outputTokens: output,
    cacheCreationTokens: cacheWrite,
    cacheReadTokens: cacheRead,
  } = totals;
  return { input, output, cacheWrite, cacheRead };
}

export async function run(): Promise<void> {
  const folder = scratchFolder();
  // Bundled as the command is, and inside the checkout, where it finds its native library.
  const file = join(ROOT, "dist/bench/meter-once.cjs");
  const output = { file, format: "cjs", codeSplitting: false } as const;
  const resolve = { mainFields: ["module", "main"] };
  await build({ input: join(ROOT, "bench/meter-once.ts"), platform: "node", external: "libsql", resolve, output });
  const { meterOnce }: typeof import("../meter-once.ts") = createRequire(import.meta.url)(file);
  const script = `require(process.argv[1]).meterOnce(...process.argv.slice(2))
    .then((tokens) => console.log(JSON.stringify({ tokens, peakMb: ${PEAK_KB} / 1024 })))`;

  const rows = [];
  for (const [agent, write] of Object.entries(WRITERS)) {
    for (const [input, shape] of Object.entries(SHAPES)) {
      const home = join(folder, "home");
      const truth = write(home, shape);
      let peakMb = 0;
      const ms = await sideBySide(
        {
          peer: () => deepStrictEqual(ccusage(agent, home), truth),
          running: async () => deepStrictEqual(await meterOnce(agent, home), truth),
          fresh: () => {
            const result = JSON.parse(execute(process.execPath, ["-e", script, file, agent, home]));
            deepStrictEqual(result.tokens, truth);
            peakMb = result.peakMb;
          },
        },
        3,
      );
      rows.push({
        transcripts: `${agent}, ${input}`,
        MB: transcriptsUnder(home, 5).reduce((sum, path) => sum + statSync(path).size, 0) / 1e6,
        "ccusage ms": ms.peer,
        "meter ms": ms.running,
        "times as fast (target 2)": ms.peer / ms.running,
        "meter in a new process, ms": ms.fresh,
        "its peak MB": peakMb,
      });
      rmSync(home, { recursive: true });
    }
  }
  rmSync(join(ROOT, "dist/bench"), { recursive: true });
  printTable(rows);
  console.log("The meter is timed in a running process, as the daemon uses it; ccusage's time includes its start.");
}
