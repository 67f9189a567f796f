import { isObject, type JsonObject } from "../system/store/object.ts";

const WIDTH = 200;

/** The start of a text, on one line. What is no text is empty. */
export function firstLineOf(value: unknown): string {
  const text = typeof value === "string" ? value.trim() : "";
  const [start = ""] = text.slice(0, WIDTH).split("\n");
  return start.length < text.length ? `${start.trimEnd()} …` : start;
}

export const listOf = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);
