import { inputs } from "../support/policy.ts";

export const PROPERTIES = {
  zone: { enum: ["home", "abroad"] },
  weight: { type: "number", minimum: 0, maximum: 30, "x-scale": 3 },
  count: { type: "integer", minimum: 0, maximum: 100 },
  limit: { type: ["integer", "null"], minimum: 0, maximum: 100 },
  note: { type: "string" },
  tags: { type: "array", items: { type: "string" } },
  day: { type: "string", format: "date" },
  heavy_from: { const: 10 },
};

export const SCHEMA = inputs(PROPERTIES);

/** The decision `price`, with its header on line 5. */
export function table(hit: string, lines: readonly string[], after = "") {
  return `decisions:\n  price:\n    hit: ${hit}\n    table: |\n${lines.map((line) => `      ${line}\n`).join("")}${after}`;
}

export const PRICES = [
  "row | zone | weight || euros",
  'light | "home" | < heavy_from || 4.50',
  'heavy | "home" | >= heavy_from || 9',
  'abroad | "abroad" | - || 19',
];
