/** Words that would end a name or start another form. */
const KEYWORDS =
  /(^| )(and|or|in|then|else|return|satisfies|between|instance)( |$)|^(if|for|some|every|not|true|false|null|function)( |$)/;
const PLAIN_NAME = /^[\p{L}_][\p{L}\p{M}\p{N}_]*( [\p{L}_][\p{L}\p{M}\p{N}_]*)*$/u;

/** Spells out the characters that cannot stand in a line of YAML or XML. */
export function escapeControls(text: string): string {
  const short: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
  return text.replace(
    /[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffd-\uffff]/gu,
    (one) => short[one] ?? `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Any text as a FEEL string. */
export function feelText(text: string): string {
  return `"${escapeControls(text.replace(/["\\]/g, "\\$&"))}"`;
}

/** Any name as FEEL: as it is where that is safe, and else in backticks. */
export function feelName(name: string): string {
  return PLAIN_NAME.test(name) && !KEYWORDS.test(name) ? name : `\`${escapeControls(name.replace(/[`\\]/g, "\\$&"))}\``;
}
