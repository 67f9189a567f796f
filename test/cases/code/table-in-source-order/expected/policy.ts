export interface PostageInput {
  zone: "home" | "europe" | "world";
  grams: number | string;
  express: boolean;
}

/** The price in cents. */
export function postage(input: PostageInput): number {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decidePostage(
    readZone(fields.zone, "zone"),
    readGrams(fields.grams, "grams"),
    readBoolean(fields.express, "express"),
  );
}

/** Asks a decision by its name in the policy. */
export function evaluate(decision: string, input: unknown): unknown {
  switch (decision) {
    case "postage":
      return postage(input as PostageInput);
    default:
      throw new RangeError(`there is no decision ${JSON.stringify(decision)}`);
  }
}

/** The same for JSON text, which is read as `policygen eval` reads it: a number in quotes is refused. */
export function evaluateJson(decision: string, json: string): unknown {
  return readingJson(() => evaluate(decision, JSON.parse(json)));
}

// The rules.

/** The price in cents. */
const decidePostage = (zone: string, grams: number, express: boolean): number => {
  if (grams > 20_000) return 9900; // freight
  if (zone === "world" && express) return 5900; // world-express
  if (zone === "world") return 2500; // world
  if (zone === "home" && express) return 990; // home-express
  if (zone === "home" && grams <= 50) return 95; // letter
  if (zone === "home" && grams > 50 && grams <= 2000) return 450; // packet
  if (zone === "home" && grams > 2000) return 690; // parcel
  if (zone === "europe" && express) return 2900; // europe-express
  if (zone === "europe" && grams < 5000) return 1200; // europe-light
  return 1900; // europe-heavy
};
