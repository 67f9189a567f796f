/** Any text as one line of Markdown prose, in which nothing is markup, a link or HTML. */
export function prose(text: string): string {
  return text
    .trim()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(
      /[\\`*[\]<>|&~$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+=]|(?<=^\d+)[.)]|(?<=\{)[{%]|:(?=\/\/)/gu,
      "\\$&",
    );
}

function fenceFor(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

/** Any text as code that is safe in a table's cell. */
export function code(text: string): string {
  const line = text.replace(/\p{Cc}/gu, " ");
  // A backslash before a bar would undo the bar's escape, and code has no way to escape a backslash.
  if (line.includes("\\|") || line.trim() === "") return prose(line);
  const fence = fenceFor(line, 1);
  const padding = fence.length > 1 ? " " : "";
  return fence + padding + line.replaceAll("|", "\\|") + padding + fence;
}

export function codeBlock(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}\n${text.trim()}\n${fence}`;
}

/** The cells are Markdown already. */
export function grid(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
