/** Runs the one suite that its argument names. */
const suite: { run(): Promise<void> } = await import(`./suites/${process.argv[2]}.ts`);
await suite.run();

export {};
