import { InvalidArgumentError, Option } from "commander";

const END_OF_9999_S = 253_402_300_800;

function parseEpoch(text: string): number {
  const seconds = /^\d+(\.\d+)?(e\+?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  if (!(seconds < END_OF_9999_S)) throw new InvalidArgumentError("Give seconds since 1970, as date +%s prints them.");
  return seconds;
}

export function nowOption(): Option {
  return new Option("--now <epoch>", "the time, in epoch seconds (default: $SPEND_CAP_NOW, or the clock)").argParser(
    parseEpoch,
  );
}

/** An unset shell variable gives an empty name, which no cap would guard. */
function parseName(text: string): string {
  if (text === "") throw new InvalidArgumentError("The name is empty.");
  return text;
}

export function accountOption(description: string): Option {
  return new Option("--account <account>", description).argParser(parseName);
}

export function providerOption(description: string): Option {
  return new Option("--provider <provider>", description).argParser((name) => parseName(name).toLowerCase());
}
