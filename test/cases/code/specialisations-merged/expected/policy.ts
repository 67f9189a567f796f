export interface SizesResult {
  "by floors": "few" | "some" | "many";
  "by rooms": "few" | "some" | "many";
  "by doors": "few" | "some" | "many";
}

export interface SizesInput {
  floors: number | string;
  rooms: number | string;
  doors: number | string;
}

export function sizes(input: SizesInput): SizesResult {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  const result = decideSizes(
    readFloors(fields.floors, "floors"),
    readRooms(fields.rooms, "rooms"),
    readDoors(fields.doors, "doors"),
  );
  return writeSizesResult(result);
}

/** Asks a decision by its name in the policy. */
export function evaluate(decision: string, input: unknown): unknown {
  switch (decision) {
    case "sizes":
      return sizes(input as SizesInput);
    default:
      throw new RangeError(`there is no decision ${JSON.stringify(decision)}`);
  }
}

/** The same for JSON text, which is read as `policygen eval` reads it: a number in quotes is refused. */
export function evaluateJson(decision: string, json: string): unknown {
  return readingJson(() => evaluate(decision, JSON.parse(json)));
}

// The rules.

const decideSize = (count: number): string => {
  if (count < 5) return "few"; // few
  if (count >= 5 && count < 20) return "some"; // some
  return "many"; // many
};

const decideSizes = (floors: number, rooms: number, doors: number): HeldSizes => {
  return { byFloors: decideSize(floors), byRooms: decideSize(rooms), byDoors: decideSize(doors) };
};
