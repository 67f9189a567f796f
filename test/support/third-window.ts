/** The spend-cap schema's text with a 30-day window added. */
export function withThirdWindow(text: string) {
  const schema = JSON.parse(text);
  schema.properties.windows.const.push({
    ...schema.properties.windows.const[0],
    key: "30d",
    minutes: 43200,
    used_field: "month_used_pct",
    reset_field: "month_reset_at",
  });
  schema.$defs.Caps.properties["30d"] = { $ref: "#/$defs/CapPct" };
  Object.assign(schema.$defs.Reading.properties, {
    month_used_pct: { $ref: "#/$defs/UsedPct" },
    month_reset_at: { $ref: "#/$defs/MaybeEpoch" },
  });
  return JSON.stringify(schema);
}
