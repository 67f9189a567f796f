import { expect, test } from "vitest";
import { capAtNinety, startRun } from "./guard.ts";
import { AGENTS, describeReal, HEADLESS, jsonLines, sandbox } from "./support.ts";

/** Does what a user does under /hooks. Codex's app server names each hook, and the hash that approves it. */
async function approveCodexHooks(box) {
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [box.path("project")] } },
  ];
  box.write({ requests: requests.map((request) => `${JSON.stringify(request)}\n`).join("") });
  const script = `(cat ../requests; until grep -qs '"id":2' ../answers; do sleep 0.05; done) | codex app-server >../answers`;
  await box.run(["sh", "-c", script]);
  const { hooks } = jsonLines(box.read("answers")).find(({ id }) => id === 2).result.data[0];
  const approvals = hooks.map(({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
  box.write({ ".codex/config.toml": [box.read(".codex/config.toml"), ...approvals].join("\n") });
}

describeReal("hooks", () => {
  test.each(AGENTS)("keep %s from a prompt at the cap, until a person spends the reserve", async (agent) => {
    const box = await sandbox(agent);
    await capAtNinety(box, agent);
    await box.policygen("account", "add", "work", "--hooks", "--status-line");
    const doctor = async () => (await box.run(["policygen", "doctor"])).stdout;
    if (agent === "codex") {
      expect(await doctor()).toContain("not approved");
      await approveCodexHooks(box);
    }
    expect(await doctor()).not.toContain("work hooks");
    box.provider.script({ steps: 0 });
    box.provider.account("work").set("7d", 92);
    const prompt = [...HEADLESS[agent], "go"];

    // With no reading at the cap, the prompt passes. Claude Code has no status line under -p, so its events stand in.
    const first = await box.run(prompt);
    if (agent === "claude")
      await box.run(["policygen", "usage", "record", "--account", "work"], { input: first.stdout });
    expect(box.provider.calls).toHaveLength(1);

    const refused = await box.run(prompt);
    expect([refused.code, box.provider.calls.length]).toEqual([0, 1]);
    if (agent === "claude") expect(refused.stdout).toContain("policygen exec --over-cap --account work -- claude");

    await box.policygen("exec", "--over-cap", "--account", "work", "--", ...prompt);
    expect(box.provider.calls).toHaveLength(2);
  });

  test.each(AGENTS)("lose no prompt of %s's when the cap is reached just as it is submitted", async (agent) => {
    const box = await sandbox(agent);
    box.provider.script({ steps: 0 });
    box.provider.account("work").set("7d", 80);
    await capAtNinety(box, agent);
    await startRun(box, agent).ended;
    const command = "if mkdir ../once; then policygen limits set work 7d 50 >&2; policygen hook --account work; fi";
    const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command }] }] };
    box.write({ [agent === "claude" ? ".claude/settings.json" : ".codex/hooks.json"]: JSON.stringify({ hooks }) });
    if (agent === "codex") await approveCodexHooks(box);
    const job = startRun(box, agent);
    await expect.poll(() => job.stderr).toContain("waiting until");
    await box.policygen("limits", "clear", "work");
    expect(await job.ended).toMatchObject({ code: 0, stderr: expect.stringContaining("restarting") });
    expect(box.provider.calls).toHaveLength(2);
    expect(box.provider.calls[1].prompts.join()).toContain("fix the flaky tests");
  });
});
