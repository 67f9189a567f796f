const MAX_LINES = 40;
const MAX_WIDTH = 200;

/** Prints the start of a unified diff from a file as it is on disk to what `source` makes of it. */
export async function printPatch(path: string, found: string, wanted: string, source: string): Promise<void> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
  const options = { context: 2, maxEditLength: 1000, headerOptions: FILE_HEADERS_ONLY };
  const lines = createTwoFilesPatch(path, path, found, wanted, "on disk", source, options)?.split("\n") ?? [];
  for (const line of lines.slice(0, MAX_LINES)) console.log(line.slice(0, MAX_WIDTH));
}
