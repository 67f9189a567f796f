import { buffer } from "node:stream/consumers";
import { deserialize, serialize } from "node:v8";
import { PolicyError } from "../diagnostic.ts";
import type { SheetReply, SheetRequest } from "../foreign/sheet/open.ts";
import { readCsv } from "../foreign/sheet/sheet.ts";
import { decodeSource, openWorkbook } from "./source.ts";

// The program that foreign/sheet/open.ts runs: a request on stdin, and its reply on stdout.

async function reply(request: SheetRequest): Promise<SheetReply> {
  const { path, bytes, encoding, delimiter } = request;
  try {
    const sheet = await openWorkbook(path, Buffer.from(bytes), request);
    return { sheet: sheet ?? readCsv(decodeSource(path, bytes, encoding), delimiter) };
  } catch (error) {
    return error instanceof PolicyError ? { diagnostics: error.diagnostics } : { failure: (error as Error).message };
  }
}

void buffer(process.stdin)
  .then((input) => reply(deserialize(input)))
  .then((answer) => process.stdout.write(serialize(answer)));
