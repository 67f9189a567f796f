import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { Temporal } from "temporal-polyfill";

export interface Case {
  id: string;
  /** The decision service that is asked, in place of the results' own decisions. */
  service: string | undefined;
  input: object;
  /** The inputs that belong to an imported model. */
  imported: string[];
  results: { name: string; expected: unknown }[];
}

/** An expected date, time or duration, which has more than one spelling. */
class Spelled {
  text: string;
  constructor(text: string) {
    this.text = text;
  }
  toJSON() {
    return this.text;
  }
}

const elements = (parent: XmlElement | null | undefined, name: string) =>
  (parent?.children ?? [])
    .filter((node) => node instanceof XmlElement)
    .filter((node) => node.name.split(":").at(-1) === name);

const named = (parent: XmlElement, name: string) =>
  Object.fromEntries(elements(parent, name).map((node) => [node.attributes.name, readValue(node)]));

function readValue(node: XmlElement | undefined): unknown {
  const [[list], [value]] = [elements(node, "list"), elements(node, "value")];
  if (list) return list.attributes["xsi:nil"] === "true" ? null : elements(list, "item").map(readValue);
  if (node && elements(node, "component").length > 0) return named(node, "component");
  if (!value) return !node || node.attributes["xsi:nil"] === "true" ? null : {};
  if (value.attributes["xsi:nil"] === "true") return null;
  const type = value.attributes["xsi:type"] ?? "";
  if (/decimal|double|int/.test(type)) return Number(value.text);
  if (/boolean/.test(type)) return value.text.trim() === "true";
  return /date|time|duration/.test(type) ? new Spelled(value.text.trim()) : value.text;
}

export function readCases(folder: string): Case[] {
  return readdirSync(folder)
    .filter((file) => /-test-\d+\.xml$/.test(file))
    .flatMap((file) => elements(parseXml(readFileSync(join(folder, file), "utf8")).root, "testCase"))
    .map((one) => ({
      id: one.attributes.id as string,
      service: one.attributes.invocableName,
      input: JSON.parse(JSON.stringify(named(one, "inputNode"))),
      imported: elements(one, "inputNode").flatMap(({ attributes }) => (attributes.namespace ? attributes.name : [])),
      results: elements(one, "resultNode").map((result) => ({
        name: result.attributes.name as string,
        expected: readValue(elements(result, "expected")[0]),
      })),
    }));
}

/** One spelling for each value. The offset is part of the value. */
function canonical(text: string) {
  if (!/^-?P/.test(text)) return text.replace(/(\.\d*[1-9])0+\b|\.0+\b/, "$1").replace(/[+-]00:00$/, "Z");
  const { years, months } = Temporal.Duration.from(text);
  return /^-?P[\dYM]+$/.test(text) ? `${years * 12 + months} months` : Temporal.Duration.from(text).total("seconds");
}

/** The suite writes its numbers to as few as eight places. */
const TOLERANCE = 1e-8;

export function isExpected(got: unknown, expected: unknown): boolean {
  if (expected instanceof Spelled) return typeof got === "string" && canonical(got) === canonical(expected.text);
  if (typeof expected === "number") return typeof got === "number" && Math.abs(got - expected) < TOLERANCE;
  if (!expected || !got || typeof expected !== "object" || typeof got !== "object") return got === expected;
  const entries = Object.entries(expected);
  return (
    Array.isArray(got) === Array.isArray(expected) &&
    Object.keys(got).length === entries.length &&
    entries.every(([key, value]) => isExpected((got as Record<string, unknown>)[key], value))
  );
}
