/** Strict RFC 3339 in UTC, cut down to the second. */
export function formatInstant(epochMs: number): string {
  return new Date(epochMs).toISOString().replace(/\.\d+Z$/, "Z");
}

/** "Thu Aug 06 14:23", in the local zone. Not through Intl, which is slow to start. */
export function dayAndTimeText(epochS: number): string {
  return new Date(epochS * 1000).toString().replace(/ \d+ (\d\d:\d\d).*/, " $1");
}
