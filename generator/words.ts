/** The ASCII words of any text, in lower case. Accents are dropped; other letters are spelled by code point. */
export function words(text: string): string[] {
  // Compiling these two patterns takes milliseconds, and most names have no need of them.
  const ascii = /^[ -~]*$/.test(text)
    ? text
    : text
        .normalize("NFKD")
        .replace(/\p{M}/gu, "")
        .replace(/(?![a-zA-Z0-9])[\p{L}\p{N}]/gu, (letter) => ` u${letter.codePointAt(0)?.toString(16)} `);
  const plain = ascii.replace(/([a-z0-9])([A-Z])|([A-Z])(?=[A-Z][a-z])/g, "$1$3 $2");
  const [first = "value", ...rest] = plain.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return [/^\d/.test(first) ? `n${first}` : first, ...rest];
}

const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export const snakeCase = (text: string): string => words(text).join("_");
export const pascalCase = (text: string): string => words(text).map(capital).join("");
export const camelCase = (text: string): string =>
  words(text)
    .map((word, index) => (index === 0 ? word : capital(word)))
    .join("");
