/**
 * The only place where a vendor's agent runs: unprivileged, with none of our environment, a scratch home and a made-up
 * login, on a network that has nothing but loopback and the stand-in provider. Tests and benchmarks share it.
 */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { dirname, join, resolve } from "node:path";
import { Provider } from "../provider/index.ts";
import { type Confinement, confine, OWNER } from "./confinement.ts";
import type { Order, Report } from "./init.ts";
import { type Ending, Job } from "./job.ts";
import { type Agent, agentEnvironment, LOGIN_FILES } from "./logins.ts";

const CLAUDE = `node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`;
const CODEX = "node_modules/@openai/codex/bin/codex.js";

export interface StartOptions {
  /** From the home. The default is `project`, an empty Git repository. */
  readonly cwd?: string;
  readonly env?: Record<string, string>;
  /** Without it, stdin is /dev/null. */
  readonly input?: string;
}

export class Sandbox {
  readonly provider = new Provider();
  readonly home: string;
  /** The provider's address inside. */
  readonly url: string;
  private readonly jobs: Job[] = [];

  /** `policygen`, `claude`, `codex` and `node` are on its PATH. No agent is logged in. */
  static async open(): Promise<Sandbox> {
    const root = mkdtempSync("/var/tmp/policygen-real-");
    try {
      return new Sandbox(root, await confine(root));
    } catch (error) {
      rmSync(root, { recursive: true });
      throw error;
    }
  }

  /** Whether the agents are installed, and this machine lets us make the namespaces. */
  static async possible(): Promise<boolean> {
    if (![CLAUDE, CODEX].every((program) => existsSync(new URL(`../${program}`, import.meta.url)))) return false;
    const sandbox = await Sandbox.open().catch(() => null);
    await sandbox?.close();
    return sandbox !== null;
  }

  private constructor(
    private readonly root: string,
    private readonly confinement: Confinement,
  ) {
    this.home = join(root, "home");
    this.url = `http://127.0.0.1:${(confinement.door.address() as AddressInfo).port}`;
    this.provider.listen(confinement.door);
    confinement.init.on("message", (report: Report) => this.jobs[report.id]?.take(report));
    symlinkSync(`../checkout/test/real/${CLAUDE}`, join(root, "bin/claude"));
    symlinkSync(`../checkout/test/real/${CODEX}`, join(root, "bin/codex"));
    const cli = `#!/bin/sh\nexec node ${root}/checkout/dist/cli/main.cjs "$@"\n`;
    writeFileSync(join(root, "bin/policygen"), cli, { mode: 0o755 });
    execFileSync("git", ["init", "--quiet", "--template=", this.path("project")], { env: { PATH: process.env.PATH } });
    execFileSync("chown", ["-hR", `${OWNER.uid}:${OWNER.gid}`, root]);
  }

  /** A path from the home. It is the same inside and outside. */
  path(path: string): string {
    return resolve(this.home, path);
  }

  /** Writes files, by their paths from the home. Values that are not text are written as JSON. */
  write(files: Record<string, unknown>): void {
    for (const [name, content] of Object.entries(files)) {
      const path = this.path(name);
      const created = mkdirSync(dirname(path), { recursive: true });
      const text = typeof content === "string" ? content : JSON.stringify(content);
      writeFileSync(path, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
      execFileSync("chown", ["-hR", `${OWNER.uid}:${OWNER.gid}`, created ?? path]);
    }
  }

  read(path: string): string {
    return readFileSync(this.path(path), "utf8");
  }

  /** Logs an agent in to one of the provider's accounts, and returns the folder: by default the agent's usual one. */
  login(agent: Agent, account: string, folder = `.${agent}`): string {
    const files = Object.entries(LOGIN_FILES[agent](account, this.url));
    this.write(Object.fromEntries(files.map(([name, text]) => [join(folder, name), text])));
    return this.path(folder);
  }

  start(argv: readonly string[], { cwd = "project", env, input }: StartOptions = {}): Job {
    const id = this.jobs.length;
    const order = (message: Order): void => void this.confinement.init.send(message);
    const job = new Job((signal) => order({ kind: "signal", id, signal }));
    this.jobs.push(job);
    order({
      kind: "start",
      id,
      argv: [...argv],
      cwd: this.path(cwd),
      env: { HOME: this.home, PATH: `${this.root}/bin:/usr/bin:/bin`, ...agentEnvironment(this.url), ...env },
      input: input ?? null,
    });
    return job;
  }

  run(argv: readonly string[], options?: StartOptions): Promise<Ending> {
    return this.start(argv, options).ended;
  }

  /** Runs a `policygen` command that must succeed, and returns what it printed. */
  async policygen(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(["policygen", ...args]);
    if (code !== 0) throw new Error(`policygen ${args.join(" ")} exited ${code}: ${stderr}`);
    return stdout;
  }

  /** Ends every process inside, and removes the files. */
  async close(): Promise<void> {
    const { init } = this.confinement;
    init.disconnect();
    await once(init, "exit");
    this.provider.close();
    rmSync(this.root, { recursive: true, force: true });
  }
}
