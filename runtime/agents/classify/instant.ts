const STRICT = /^(\d{4}-\d{2}-\d{2}T\d{2}:\d{2}:\d{2})(?:\.(\d+))?(Z|[+-]\d{2}:\d{2})$/;

/** Epoch milliseconds, rounded up, of a strict RFC 3339 instant that exists on the calendar; otherwise null. */
export function parseResetAt(text: unknown): number | null {
  const [, wall, fraction = "", offset] = (typeof text === "string" && STRICT.exec(text)) || [];
  const ms = Date.parse(`${wall}${offset}`);
  // Date.parse rolls February 30th over into March.
  if (Number.isNaN(ms) || !new Date(`${wall}Z`).toISOString().startsWith(`${wall}`)) return null;
  return ms + Number(fraction.slice(0, 3).padEnd(3, "0")) + (/[1-9]/.test(fraction.slice(3)) ? 1 : 0);
}
