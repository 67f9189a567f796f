import { statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { type Command, Option } from "commander";
import { loadPolicy } from "../../generator/compile.ts";
import { renderDiagnostics } from "../../generator/diagnostic.ts";
import { exportPolicy } from "../../generator/export/export.ts";
import { realPathOnDisk } from "../../generator/load/files.ts";
import { findPolicies } from "../../generator/load/find.ts";
import { writeFiles } from "../../generator/output.ts";

interface Options {
  readonly out?: string;
  readonly format?: "dmn" | "csv";
  readonly decision?: string;
}

function run(folder: string, { out, decision, ...options }: Options): void {
  const [path, ...more] = findPolicies(folder);
  if (!path || more.length > 0) throw new Error(`${folder} holds several policies; name one, such as ${path}`);
  const format = options.format ?? (/\.csv$/i.test(out ?? "") ? "csv" : "dmn");
  if (decision && format === "dmn")
    throw new Error("--decision picks a table for --format csv; DMN holds the whole policy");
  const policy = loadPolicy(path);
  const { files, notes } = exportPolicy(policy, format, decision);
  const isFolder =
    out !== undefined && (statSync(out, { throwIfNoEntry: false })?.isDirectory() ?? extname(out) === "");
  const [first, second] = files;
  if (second && !isFolder) {
    throw new Error(
      `a sheet holds one table, and there are ${files.length}; pick one with --decision, or give --out a folder`,
    );
  }
  if (notes.length > 0) console.error(`${renderDiagnostics(notes)}\n`);
  if (out === undefined) {
    process.stdout.write(first?.text ?? "");
    return;
  }
  const placed = isFolder ? files : files.map(({ text }) => ({ path: basename(out), text }));
  const parent = isFolder ? out : dirname(out);
  const places = placed.map((file) => realPathOnDisk(join(parent, file.path)));
  const source = policy.data.files.find((one) => places.includes(realPathOnDisk(one)));
  if (source) throw new Error(`${source} is a source of this policy; choose another --out`);
  writeFiles(parent, placed);
  for (const file of placed) console.log(`Wrote ${join(parent, file.path)}`);
}

export function define(command: Command): void {
  command
    .argument("[dir]", "the policy's folder", "schema")
    .option("--out <path>", "the file to write, or a folder for a sheet per table (default: stdout)")
    .addOption(
      new Option("--format <format>", "default: csv if --out ends in .csv, and else dmn").choices(["dmn", "csv"]),
    )
    .option("--decision <name>", "the table to write as CSV")
    .action(run);
}
