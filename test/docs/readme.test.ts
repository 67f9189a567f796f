import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { available, CLI, ROOT, scratch } from "../support/cli.ts";
import { blocksOf, pageText, Reader } from "./reader.ts";

const [setUp, ...blocks] = blocksOf("README.md");
const [start, tests, ...link] = setUp.text.split("\n").flatMap((line) => line.replace(/ *#.*/, "") || []);
const STAND_IN = join(ROOT, "examples/demo/stand-in-agent.sh");

/** A home in which `claude` is the demo's stand-in, with a week that is hardly used. */
function newcomer() {
  const home = scratch({
    "bin/policygen": `#!/bin/sh\nexec node '${CLI}' "$@"\n`,
    "bin/claude": `#!/bin/sh\nCLAUDE_CONFIG_DIR=$HOME/.claude DEMO_CALLS=$HOME/calls exec '${STAND_IN}' "$@"\n`,
    ".claude/week": `10 ${Math.floor(Date.now() / 1000) + 86_400}\n`,
    ".gitconfig": "[user]\nname = test\nemail = test@example.invalid\n",
  });
  for (const program of ["policygen", "claude"]) chmodSync(join(home, "bin", program), 0o755);
  for (const folder of ["src/app", ".config/policygen"]) mkdirSync(join(home, folder), { recursive: true });
  return { HOME: home, PATH: `${home}/bin:${process.env.PATH}` };
}

test.runIf(available("python3"))("the README's commands print what it shows", { timeout: 180_000 }, async () => {
  const env = newcomer();
  const reader = new Reader(join(env.HOME, "src/app"), env);
  for (const block of blocks) {
    const { language, text } = block;
    await reader.follow(block);
    if (language === "text") expect(reader.read("schema/shipping/decisions.yaml")).toContain(text);
    if (language === "toml") writeFileSync(join(env.HOME, /^# ~(.*)/.exec(text)[1]), text);
    if (language === "sh") await reader.type(`${text}echo "$SPEND_CAP_STATUS"`, ["clear"]);
  }
  const inProse = [...pageText("README.md").matchAll(/`((?:policygen|npm|npx) [^`]+)`/g)].map(([, command]) => command);
  // test/caps/run.test.ts runs the demo.
  expect(inProse.filter((command) => !reader.commands.includes(command))).toEqual(["npm run demo"]);
});

test("the README's test command is the one that CI runs", () => {
  expect(pageText(".ci/run").split("\n")).toEqual(expect.arrayContaining(tests.split(" && ")));
});

// It needs the npm registry.
test.runIf(process.env.POLICYGEN_TEST_ALL)("its set-up works in a fresh copy", { timeout: 300_000 }, async () => {
  const [cwd, prefix] = [scratch(), scratch()];
  const tracked = execFileSync("git", ["ls-files", "-z"], { cwd: ROOT, encoding: "utf8" }).split("\0").slice(0, -1);
  for (const path of tracked) cpSync(join(ROOT, path), join(cwd, path));
  rmSync(join(cwd, "generated/sh"), { recursive: true });
  const reader = new Reader(cwd, { ...process.env, npm_config_prefix: prefix, npm_config_prefer_offline: "true" });
  for (const command of [start, ...link]) await reader.type(command);
  expect(readdirSync(join(cwd, "generated/sh"))).toContain("spend-cap.sh");
  await reader.type(`'${prefix}/bin/policygen' build --check`, ["... up to date"]);
});
