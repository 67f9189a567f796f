#!/usr/bin/env node
// The command's first file. Compiling the bundle is most of a quick command's time, so this loads it through a code
// cache, as Python does with __pycache__. Each command has its own, made on first use where the folder can be written.
import {
  accessSync,
  constants,
  existsSync,
  readFileSync,
  renameSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { Script } from "node:vm";

interface Chunk {
  readonly module: { exports: unknown };
  readonly script: Script;
  /** Names this version of the file, as V8 checks only a source's length. */
  readonly key: string;
}

const command = process.argv[2] ?? "";
const cachePath = `${__dirname}/${/^[a-z]{1,20}$/.test(command) ? command : "help"}.${process.versions.v8}.cache`;
const chunks = new Map<string, Chunk>();
let outdated = false;

/** A cache is a line of JSON that lists each key and length, and then the code in that order. */
function readCache(): Map<string, Buffer> {
  const cache = new Map<string, Buffer>();
  try {
    const bytes = readFileSync(cachePath);
    let end = bytes.indexOf("\n") + 1;
    for (const [key, length] of JSON.parse(bytes.toString("utf8", 0, end)) as [string, number][]) {
      cache.set(key, bytes.subarray(end, end + length));
      end += length;
    }
    return end === bytes.length ? cache : new Map();
  } catch {
    return new Map();
  }
}

function writeCache(): void {
  const next = `${cachePath}.${process.pid}`;
  try {
    accessSync(__dirname, constants.W_OK);
    const parts = [...chunks.values()].map(({ key, script }) => ({ key, code: script.createCachedData() }));
    const index = `${JSON.stringify(parts.map(({ key, code }) => [key, code.length]))}\n`;
    writeFileSync(next, Buffer.concat([Buffer.from(index), ...parts.map(({ code }) => code)]), {
      flush: true,
      mode: 0o644,
    });
    renameSync(next, cachePath);
  } catch {
    if (existsSync(next)) unlinkSync(next);
  }
}

// A build is over before inlining or early optimizing pays, and the optimizer's threads take the cores from it meanwhile. A cache is only
// valid under the flags that it was made with, so this comes before any of it is loaded.
if (command === "build") require("node:v8").setFlagsFromString("--no-turbo-inlining --interrupt-budget=400000");

const cached = readCache();

/** `require` for the bundle's own files, which all lie in this folder. */
function load(name: string): unknown {
  if (!name.startsWith("./")) return require(name);
  const known = chunks.get(name);
  if (known) return known.module.exports;
  const filename = __dirname + name.slice(1);
  const key = `${name} ${statSync(filename).mtimeMs}`;
  const cachedData = cached.get(key);
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  outdated ||= !cachedData || script.cachedDataRejected === true;
  const module = { exports: {} };
  chunks.set(name, { module, script, key });
  script.runInThisContext()(module.exports, load, module, filename, __dirname);
  return module.exports;
}

// At the end, so that the cache holds each function that ran; and not after a mistake, such as an unknown command.
process.on("exit", (code) => outdated && code !== 2 && writeCache());
load("./program.cjs");
