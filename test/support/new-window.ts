/** The spend-cap schema's text with a 14-day window added. */
export function withNewWindow(text: string) {
  const schema = JSON.parse(text);
  schema.properties.windows.const.push({
    ...schema.properties.windows.const[0],
    key: "14d",
    minutes: 20160,
    parts: 14,
    part_s: 86400,
    used_field: "fortnight_used_pct",
    reset_field: "fortnight_reset_at",
  });
  schema.$defs.WindowKey.enum.push("14d");
  schema.$defs.Caps.properties["14d"] = { $ref: "#/$defs/CapPct" };
  Object.assign(schema.$defs.Reading.properties, {
    fortnight_used_pct: { $ref: "#/$defs/UsedPct" },
    fortnight_reset_at: { $ref: "#/$defs/MaybeEpoch" },
  });
  return JSON.stringify(schema);
}
