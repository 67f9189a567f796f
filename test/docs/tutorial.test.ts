import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { available, CLI, policygen, scratch } from "../support/cli.ts";
import { blocksOf, Reader } from "./reader.ts";

/** A package whose command is this checkout's, so that installing it needs no registry and no second bundle. */
const linkedPackage = () =>
  scratch({
    "package.json": { name: "policygen", version: "0.0.0", bin: { policygen: "main.mjs" } },
    "main.mjs": `#!/usr/bin/env node\nimport ${JSON.stringify(pathToFileURL(CLI))};\n`,
  });

test.runIf(available("python3"))("the tutorial's commands print what it shows", { timeout: 180_000 }, async () => {
  const cwd = scratch();
  const env = {
    PATH: process.env.PATH,
    HOME: scratch({ ".gitconfig": "[user]\nname = test\nemail = test@example.invalid\n" }),
    POLICYGEN: linkedPackage(),
    npm_config_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  const reader = new Reader(cwd, env);
  const blocks = blocksOf("docs/tutorial.md");
  for (const block of blocks) {
    await reader.follow(block);
    if (block.language === "text") expect(reader.read("schema/shipping/decisions.yaml")).toContain(block.text);
  }
  const workflow = parse(blocks.find(({ language }) => language === "yaml").text);
  expect(reader.commands.at(-1)).toContain(workflow.jobs.policy.steps.at(-1).run);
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
