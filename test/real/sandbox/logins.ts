/** Each agent's config folder, with a made-up login and settings that point it at the stand-in provider. */
import { tokenOf } from "../provider/accounts.ts";

export type Agent = "claude" | "codex";

export const FOLDER_VARIABLE: Record<Agent, string> = { claude: "CLAUDE_CONFIG_DIR", codex: "CODEX_HOME" };

/** What every process in the sandbox needs in its environment. Retries are off, as they take minutes. */
export function agentEnvironment(url: string): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
    CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${url}/oauth/token`,
  };
}

function claudeFiles(account: string): Record<string, string> {
  const claudeAiOauth = {
    accessToken: tokenOf(account),
    expiresAt: Date.UTC(2100, 0),
    scopes: ["user:inference"],
    subscriptionType: "max",
  };
  return { ".credentials.json": JSON.stringify({ claudeAiOauth }) };
}

function codexFiles(account: string, url: string): Record<string, string> {
  const claims = {
    email: `${account}@example.com`,
    "https://api.openai.com/auth": { chatgpt_plan_type: "pro", chatgpt_account_id: account, chatgpt_user_id: account },
  };
  const unsigned = [{ alg: "none" }, claims, "made up"].map((part) =>
    Buffer.from(JSON.stringify(part)).toString("base64url"),
  );
  const tokens = {
    id_token: unsigned.join("."),
    access_token: tokenOf(account),
    refresh_token: "expired",
    account_id: account,
  };
  return {
    "auth.json": JSON.stringify({ auth_mode: "chatgpt", tokens, last_refresh: new Date() }),
    "config.toml": `model_provider = "stand-in"
chatgpt_base_url = "${url}/backend-api"
check_for_update_on_startup = false
analytics.enabled = false
features = { apps = false, plugins = false }

[model_providers.stand-in]
name = "stand-in"
base_url = "${url}/v1"
wire_api = "responses"
requires_openai_auth = true
request_max_retries = 0
stream_max_retries = 0
`,
  };
}

export const LOGIN_FILES: Record<Agent, (account: string, url: string) => Record<string, string>> = {
  claude: claudeFiles,
  codex: codexFiles,
};
