import { defineConfig, type RolldownOptions } from "rolldown";
import { handlebars } from "./scripts/handlebars-plugin.ts";
import { validators } from "./scripts/validator-plugin.ts";

/** Packages that hold native code or that no quick command loads. The rest are bundled, for start-up time. */
const external = /^(libsql|pg|kysely|prom-client|@modelcontextprotocol\/sdk|zod|sucrase|hono|@hono\/node-server)(\/|$)/;

const shared = (): RolldownOptions => ({
  platform: "node",
  external,
  plugins: [handlebars(), validators()],
  resolve: { mainFields: ["module", "main"] },
});

export default defineConfig([
  {
    ...shared(),
    input: { main: "cli/main.ts", reaper: "runtime/process/reaper.ts" },
    // CommonJS, as Node's ES module loader alone costs a quick command a fifth of its time.
    output: {
      dir: "dist/cli",
      format: "cjs",
      cleanDir: true,
      dynamicImportInCjs: false,
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name]-[hash].cjs",
    },
  },
  {
    ...shared(),
    input: { generator: "generator/index.ts", runtime: "runtime/index.ts" },
    output: { dir: "dist/lib", format: "esm", cleanDir: true },
  },
]);
