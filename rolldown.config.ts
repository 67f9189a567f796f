import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin, type RolldownOptions } from "rolldown";
import license from "rollup-plugin-license";
import { copy } from "./scripts/copy-plugin.ts";
import { handlebars } from "./scripts/handlebars-plugin.ts";
import { omit } from "./scripts/omit-plugin.ts";
import { raw } from "./scripts/raw-plugin.ts";
import { validators } from "./scripts/validator-plugin.ts";

/** The database drivers, which hold or look for native code. Every other library is bundled, and is not installed again. */
const external = /^(libsql|pg)(\/|$)/;

/** Each bundle ships with the licences of the libraries in it. */
const licences = (dir: string): Plugin =>
  license({ thirdParty: { multipleVersions: true, output: `${dir}/THIRD-PARTY-LICENSES.txt` } }) as Plugin;

const shared = (dir: string): RolldownOptions => ({
  platform: "node",
  external,
  // json-schema-to-typescript loads Prettier whether or not it is asked to format.
  // Commander loads child_process for subcommands that are separate programs, of which we have none.
  plugins: [
    handlebars(),
    raw(),
    licences(dir),
    validators(),
    omit(["prettier"]),
    omit(["node:child_process"], /node_modules\/commander\//),
  ],
  resolve: {
    alias: {
      // Its main file is UMD, whose imports a bundler cannot follow.
      "jsonc-parser": "jsonc-parser/lib/esm/main.js",
      // Its build for Node reads LOG_TOKENS from the environment at each token, and prints them all if that is set.
      yaml: fileURLToPath(new URL("browser/index.js", import.meta.resolve("yaml/package.json"))),
    },
  },
});

export default defineConfig([
  {
    ...shared("dist/cli"),
    input: {
      main: "cli/launch.ts",
      program: "cli/main.ts",
      reaper: "runtime/system/process/reaper.ts",
      "open-sheet": "generator/import/open-sheet.ts",
    },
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
    ...shared("dist/lib"),
    input: {
      generator: "generator/index.ts",
      runtime: "runtime/index.ts",
      "spend-cap": "generated/ts/spend-cap.ts",
      "spend-cap.node": "generated/ts/spend-cap.node.ts",
    },
    // What a quick command loads late, the library needs anyway.
    checks: { ineffectiveDynamicImport: false },
    output: { dir: "dist/lib", format: "esm", cleanDir: true },
  },
  {
    platform: "browser",
    input: { page: "runtime/ui/page/client/main.tsx" },
    plugins: [
      copy("runtime/ui/page/client", ["page.css", "cards.css", "report.css", "icon.svg"]),
      licences("dist/page"),
    ],
    output: { dir: "dist/page", format: "iife", cleanDir: true, minify: true },
  },
]);
