import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import main from "../../../templates/go/adapter/main.go?raw";
import renderAdapter from "../../../templates/go/adapter.hbs";
import type { Policy } from "../../ir/policy.ts";
import { writeFiles } from "../../output.ts";
import type { Driver, Prepared, ProcessSpec } from "../driver.ts";
import { exchange, firstMissing } from "../process.ts";
import { folderName } from "./index.ts";
import { LIBRARY } from "./library.ts";
import { GO_MOD, MODULE } from "./module.ts";

/** One program holds all the policies, as linking takes longer than compiling a small one. */
async function prepare(folder: string, policies: readonly Policy[]): Promise<Prepared> {
  const packages = policies.map((policy) => ({
    folder: folderName(policy),
    enters: policy.bindings.entries.some(({ value }) => value),
    external: policy.bindings.entries.some(({ external, value }) => external && value),
  }));
  const [appendQuoted] = LIBRARY.select(["appendQuoted"]).texts;
  const adapter = { path: "go/policies.go", text: renderAdapter({ module: MODULE, policies: packages, appendQuoted }) };
  writeFiles(folder, [GO_MOD, adapter, { path: "go/main.go", text: main }]);
  const command = join(folder, "go-adapter");
  const flags = ["-buildvcs=false", `-gcflags=${MODULE}/...=-dwarf=false`, "-ldflags=-s -w"];
  await promisify(execFile)("go", ["build", ...flags, "-o", command, "."], {
    cwd: join(folder, "go"),
    env: { ...process.env, GOFLAGS: "", GOWORK: "off", GOOS: "", GOARCH: "", GO111MODULE: "on" },
  });
  const spec = (policy: Policy, mode: string, name: string): ProcessSpec => ({
    command,
    args: [folderName(policy), mode, JSON.stringify(name)],
  });
  return {
    decide: (policy, decision) => spec(policy, "decide", decision.name),
    enter: (policy, entry, calls) => exchange(spec(policy, "enter", entry.name), calls),
  };
}

export const goDriver: Driver = { missing: () => firstMissing("go"), prepare };
