import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { describeReal, jsonLines, sandbox } from "./support.ts";

const SET_UP = /```toml\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/monitoring.md"), "utf8"))[1];

const request = (id, method, params) => `echo '${JSON.stringify({ id, method, params })}'`;

/** Has Codex's app server call one of our tools, which takes no model. */
const CALL = `#!/bin/sh
answer() { until grep -q "[{,].id.:$1[,}]" ~/answers; do sleep 0.1; done; }
: > ~/answers
{
  ${request(1, "initialize", { clientInfo: { name: "test", version: "1" } })}; answer 1
  echo '{"method":"initialized"}'
  ${request(2, "thread/start", {})}; answer 2
  thread=$(sed -n 's/^{"id":2,"result":{"thread":{"id":"\\([^"]*\\)".*/\\1/p' ~/answers)
  ${request(3, "mcpServer/tool/call", { threadId: "THREAD", server: "policygen", tool: "describe_harness", arguments: {} })} | sed "s/THREAD/$thread/"
  answer 3
} | codex app-server > ~/answers
`;

describeReal("our MCP server under Codex", () => {
  test("the manual's set-up finds other XDG folders and its own harness, as it would not without env_vars", async () => {
    const box = await sandbox("codex");
    const config = box.read(".codex/config.toml");
    box.write({
      call: CALL,
      "elsewhere/policygen/harness.toml": '[harness.review]\ncmd = "true"\naccount = "work"\nmax_runs_per_day = 7\n',
      "caps/health_cache.json": { work: { secondary_used_pct: 40 } },
    });
    const folders = { XDG_CONFIG_HOME: "elsewhere", XDG_STATE_HOME: "state", SPEND_CAP_DIR: "caps" };
    const env = Object.fromEntries(Object.entries(folders).map(([name, path]) => [name, box.path(path)]));
    const answerWith = async (setUp) => {
      box.write({ ".codex/config.toml": `${config}\n${setUp}` });
      await box.run([box.path("call")], { env: { ...env, POLICYGEN_HARNESS: "review" } });
      return jsonLines(box.read("answers")).find(({ id }) => id === 3);
    };
    expect((await answerWith(SET_UP)).result.structuredContent).toMatchObject({
      name: "review",
      runs_left_today: 7,
      log: box.path("state/policygen/logs/review.log"),
      account_usage: [{ account: "work", windows: [{ key: "7d", used_pct: 40 }] }],
    });
    expect(await answerWith(SET_UP.replace(/^env_vars.*/m, ""))).toMatchObject({ error: expect.anything() });
  });
});
