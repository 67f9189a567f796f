import type { Command } from "commander";
import { defineRequest } from "../harness-commands.ts";

export const define = (command: Command): void => defineRequest(command, "trigger");
