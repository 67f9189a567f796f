import { join } from "node:path";
import { configFolder } from "../../system/paths.ts";

export const defaultConfigPath = (): string => join(configFolder(), "harness.toml");

export const ledgerFile = (folder: string): string => join(folder, "ledger.db");
