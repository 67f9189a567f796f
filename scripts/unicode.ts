// Writes generator/pattern/unicode.json from this Node's tables: `npx tsx scripts/unicode.ts`.
// The file is committed, so that a policy compiles to the same code under every Node.
import { writeFileSync } from "node:fs";

const CATEGORIES = "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Zs Zl Zp Cc Cf Cs Co Cn";
const SCRIPTS = "Arabic Cyrillic Devanagari Greek Han Hangul Hebrew Hiragana Katakana Latin Thai";

const letters = Array.from({ length: 0x110000 }, (_, point) => String.fromCodePoint(point));

/** Where the property starts and stops holding, each as its distance from the place before. */
function edges(property: string): string {
  const pattern = new RegExp(`^\\p{${property}}`, "u");
  const inside = [false, ...letters.map((letter) => pattern.test(letter)), false];
  const points = inside.flatMap((holds, at) => (at > 0 && holds !== inside[at - 1] ? [at - 1] : []));
  return points.map((point, at) => point - (points[at - 1] ?? 0)).join(" ");
}

/** Words of a letter and what it becomes. */
const changes = (change: (letter: string) => string): string =>
  letters.flatMap((letter) => (change(letter) === letter ? [] : [letter + change(letter)])).join(" ");

const cased = letters.filter((letter) => /\p{CWCM}|\p{CWCF}/u.test(letter)).join("");
const alike = [...cased].map((letter) => cased.match(new RegExp(letter, "giu")) ?? []);

const data = {
  version: process.versions.unicode,
  upper: changes((letter) => letter.toUpperCase()),
  lower: changes((letter) => letter.toLowerCase()),
  alike: [...new Set(alike.filter(({ length }) => length > 1).map((group) => group.join("")))].join(" "),
  properties: Object.fromEntries(
    [...CATEGORIES.split(" "), ...SCRIPTS.split(" ").map((name) => `Script=${name}`)].map((name) => [
      name,
      edges(name),
    ]),
  ),
};
writeFileSync(new URL("../generator/pattern/unicode.json", import.meta.url), `${JSON.stringify(data, null, 2)}\n`);
