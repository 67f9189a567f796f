/** What the recorder and the test share: the configuration, and where a release's files are kept. */
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const RECORDINGS = join(import.meta.dirname, "releases");

export function configuration(port: number, url: string | null) {
  const daemon = `[daemon]\nhost_name = "desk"\nlisten = "${port}"\n${url ? `database_url = "${url}"` : ""}`;
  return `${daemon}\n\n${readFileSync(join(import.meta.dirname, "harness.toml"), "utf8")}`;
}

export const environment = (home: string) => ({
  PATH: process.env.PATH,
  HOME: home,
  TZ: "UTC",
  XDG_STATE_HOME: join(home, "state"),
  XDG_CONFIG_HOME: join(home, "config"),
  SPEND_CAP_DIR: join(home, "caps"),
});

export async function deliver(port: number, body: string) {
  const signature = `sha256=${createHmac("sha256", "made-up").update(body).digest("hex")}`;
  const headers = { "x-hub-signature-256": signature, connection: "close" };
  return (await fetch(`http://127.0.0.1:${port}/webhook/push`, { method: "POST", body, headers })).status;
}
