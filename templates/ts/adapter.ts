// Answers each JSON line on stdin. Arguments: the module, "decide" or "enter", and the name to call, as JSON.

const [file, mode, quotedName] = process.argv.slice(2) as [string, string, string];
const name: string = JSON.parse(quotedName);
const policy = await import(file);

function ask(line: string): unknown {
  if (mode === "decide") return policy.evaluateJson(name, line);
  const call = JSON.parse(line);
  return policy[name](...call.arguments, call.folder, call.now);
}

function answer(line: string): string {
  try {
    return `${JSON.stringify({ value: ask(line) })}\n`;
  } catch (error) {
    if (!(error instanceof policy.InputError)) throw error;
    return `${JSON.stringify({ error: (error as Error).message })}\n`;
  }
}

let rest = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines: string[] = chunk.split("\n");
  lines[0] = rest + lines[0];
  rest = lines.pop() as string;
  await new Promise((resolve) => process.stdout.write(lines.map(answer).join(""), resolve));
}
