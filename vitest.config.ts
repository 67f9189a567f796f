import { defineConfig } from "vitest/config";
import { handlebars } from "./scripts/handlebars-plugin.ts";
import { validators } from "./scripts/validator-plugin.ts";

export default defineConfig({
  plugins: [handlebars(), validators()],
  test: {
    include: ["test/**/*.test.ts", "generated/ts-tests/*.test.ts"],
    // No test may reach the developer's own harness.toml, or command for notices.
    env: { XDG_CONFIG_HOME: "/nonexistent" },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    // Most tests wait on real processes, so more workers than cores is quicker.
    maxWorkers: 3,
  },
});
