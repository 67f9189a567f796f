import decisions from "../../templates/starter/decisions.hbs";
import schema from "../../templates/starter/schema.hbs";
import type { PolicyTexts } from "./replace.ts";
import { META_SCHEMA_LINE } from "./save.ts";

export function starterPolicy(): PolicyTexts {
  return { schema: schema({}), decisions: decisions({ metaSchemaLine: META_SCHEMA_LINE }) };
}
