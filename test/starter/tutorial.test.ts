import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { available, CLI, policygen, ROOT, scratch } from "../support/cli.ts";

/** A package whose command is this checkout's, so that installing it needs no registry and no second bundle. */
const linkedPackage = () =>
  scratch({
    "package.json": { name: "policygen", version: "0.0.0", bin: { policygen: "main.mjs" } },
    "main.mjs": `#!/usr/bin/env node\nimport ${JSON.stringify(pathToFileURL(CLI))};\n`,
  });

function applyDiff(folder: string, diff: string) {
  const [header, ...lines] = diff.trimEnd().split("\n");
  const side = (other: string) =>
    lines.flatMap((line) => (line.startsWith(other) ? [] : `${line.slice(1)}\n`)).join("");
  const path = join(folder, header.replace("--- ", ""));
  const text = readFileSync(path, "utf8");
  expect(text).toContain(side("+"));
  writeFileSync(path, text.replace(side("+"), side("-")));
}

test.runIf(available("python3"))("the tutorial's commands print what it shows", { timeout: 180_000 }, () => {
  const cwd = scratch();
  const env = {
    PATH: process.env.PATH,
    HOME: scratch({ ".gitconfig": "[user]\nname = test\nemail = test@example.invalid\n" }),
    POLICYGEN: linkedPackage(),
    npm_config_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  const blocks = [...readFileSync(join(ROOT, "docs/tutorial.md"), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms)];
  const ran: string[] = [];
  for (const [, language, block] of blocks) {
    if (language === "diff") applyDiff(cwd, block);
    if (language === "text")
      expect(readFileSync(join(cwd, "schema/shipping/decisions.yaml"), "utf8").replaceAll(/^ +/gm, "")).toContain(
        block,
      );
    for (const step of language === "console" ? block.split(/^\$ /m).slice(1) : []) {
      const [command, ...shown] = step.trimEnd().split("\n");
      const { status, stdout } = spawnSync("bash", ["-c", `exec 2>&1; ${command}`], { cwd, env, encoding: "utf8" });
      expect(status, `${command}\n${stdout}`).toBe(0);
      for (const line of shown) {
        const pattern = line.split(/ ?\.\.\. ?/).map((part) => part.replace(/[^\w ]/g, "\\$&"));
        expect(stdout).toMatch(new RegExp(`^${pattern.join(".*")}$`, "m"));
      }
      ran.push(command);
    }
  }
  const workflow = parse(blocks.find(([, language]) => language === "yaml")?.[2] ?? "");
  expect(ran.at(-1)).toContain(workflow.jobs.policy.steps.at(-1).run);
});

test("init points editors at a schema that its policy fits, and keeps a policy that is there", () => {
  const cwd = scratch();
  expect(policygen(["init", "p"], { cwd }).code).toBe(0);
  const text = readFileSync(join(cwd, "p/decisions.yaml"), "utf8");
  const pointed = /^# yaml-language-server: \$schema=(.*)/.exec(text)?.[1] ?? "";
  const fits = new Ajv2020({ strict: false }).compile(JSON.parse(readFileSync(join(cwd, "p", pointed), "utf8")));
  expect([fits(parse(text)), fits(parse(text.replace("hit: UNIQUE", "hit: BEST")))]).toEqual([true, false]);
  expect(policygen(["init", "p"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already exists"),
  });
});
