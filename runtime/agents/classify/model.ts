const FAMILY = "(opus|sonnet|haiku|fable)";
const ONE_MODEL = new RegExp(
  [
    String.raw`\b${FAMILY}(?: [\d.]{1,5})?(?: (?:weekly|daily|usage)){0,2} limit`,
    String.raw`\b(?:weekly|usage) limit (?:reached )?for (?:claude )?${FAMILY}\b`,
    String.raw`\bseven_day_${FAMILY}\b`,
    String.raw`\busage limit for (gpt-[\w.-]{0,40}\w)`,
  ].join("|"),
  "i",
);

/** The family of models that a quota message confines its limit to. */
export function limitedModel(message: string): string | null {
  return ONE_MODEL.exec(message)?.slice(1).find(Boolean)?.toLowerCase() ?? null;
}
