const withheld = new Set<string>();

/** Names variables that hold this process's own secrets, such as a database URL. No child inherits them. */
export function withhold(names: Iterable<string>): void {
  for (const name of names) withheld.add(name);
}

/** What every program that we start inherits: this process's environment, without its secrets. */
export function childEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !withheld.has(name)));
}
