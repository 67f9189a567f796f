import { readFileSync, readlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { dependencies } from "./package.json";
import { describeReal, sandbox } from "./support.ts";

describeReal("the sandbox", () => {
  test("has no privilege, no network but loopback, none of our variables, and cannot change the checkout", async () => {
    const box = await sandbox("claude");
    const sh = async (script: string) => (await box.run(["sh", "-c", script])).stdout.trim();
    expect(await sh("id -u")).toMatch(/^[1-9]\d*$/);
    expect(await sh("grep -E 'CapEff|NoNewPrivs' /proc/self/status")).toMatch(/^CapEff:\s+0+\nNoNewPrivs:\s+1$/);
    expect(await sh("readlink /proc/self/ns/net")).not.toBe(readlinkSync("/proc/self/ns/net"));
    const { stdout } = await box.run(["node", "-p", "Object.keys(os.networkInterfaces()).join()"]);
    expect(stdout).toBe("lo\n");
    expect((await box.run(["env"])).stdout.match(/^\w+/gm)?.sort()).toEqual([
      "ANTHROPIC_BASE_URL",
      "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
      "CLAUDE_CODE_MAX_RETRIES",
      "CODEX_REFRESH_TOKEN_URL_OVERRIDE",
      "HOME",
      "PATH",
    ]);
    expect(await sh("grep /checkout /proc/self/mounts | cut -d' ' -f4")).toMatch(/^ro,/);
  });

  test("runs the versions that are pinned, and that the docs name", async () => {
    const box = await sandbox("claude");
    const docs = readFileSync(new URL("../../docs/development.md", import.meta.url), "utf8");
    const pinned = { claude: dependencies["@anthropic-ai/claude-code"], codex: dependencies["@openai/codex"] };
    for (const [agent, version] of Object.entries(pinned)) {
      expect((await box.run([agent, "--version"])).stdout).toContain(version);
      expect(docs).toContain(version);
    }
  });
});
