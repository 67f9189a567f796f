const OCTET = String.raw`(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const IPV4 = String.raw`(${OCTET}\.){3}${OCTET}`;

const HEX = "[0-9A-Fa-f]";
const WORD = `${HEX}{1,4}`;
const LAST_TWO = `(${WORD}:${WORD}|${IPV4})`;
const upToWords = (most: number): string => (most === 0 ? "" : `((${WORD}:){0,${most - 1}}${WORD})?`);
/** RFC 3986, section 3.2.2. */
const IPV6 = [
  `(${WORD}:){6}${LAST_TWO}`,
  ...[0, 1, 2, 3, 4, 5].map((before) => `${upToWords(before)}::(${WORD}:){${5 - before}}${LAST_TWO}`),
  `${upToWords(6)}::${WORD}`,
  `${upToWords(7)}::`,
].join("|");

const LABEL = "[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?";
const ATOM = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+";
const URI_PART = String.raw`([\w.~!$&'()*+,;=:@/?\[\]-]|%${HEX}{2})*`;

const NUMBER = String.raw`(0|[1-9]\d*)`;
const NAME = "[0-9A-Za-z-]";
const STAGE = String.raw`(${NUMBER}|\d*[A-Za-z-]${NAME}*)`;

export interface Format {
  /** Ends "must be ...". */
  readonly words: string;
  /** Of the whole text. */
  readonly pattern: string;
  readonly examples: readonly [string, ...string[]];
  readonly maxLength?: number;
}

/** The values of `format` that leave a text as text. */
export const FORMATS = {
  email: {
    words: "an email address",
    pattern: String.raw`${ATOM}(\.${ATOM})*@(${LABEL}\.)+${LABEL}`,
    examples: ["ada@example.com", "a.b+c@mail.example.org"],
  },
  hostname: {
    words: "a host name",
    pattern: String.raw`([A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?(\.|$))+`,
    examples: ["example.com", "a-1.example.org."],
    maxLength: 253,
  },
  ipv4: { words: "an IPv4 address", pattern: IPV4, examples: ["192.0.2.1", "0.0.0.0", "255.255.255.255"] },
  ipv6: { words: "an IPv6 address", pattern: IPV6, examples: ["2001:db8::1", "::", "::ffff:192.0.2.1"] },
  uri: {
    words: "a URI",
    pattern: `[A-Za-z][A-Za-z0-9+.-]*:${URI_PART}(#${URI_PART})?`,
    examples: ["https://example.com/a?b=c", "urn:isbn:0451450523"],
  },
  "uri-reference": {
    words: "a URI or a relative reference",
    pattern: `${URI_PART}(#${URI_PART})?`,
    examples: ["/a/b?c=d", "https://example.com/#top"],
  },
  uuid: {
    words: "a UUID",
    pattern: `${HEX}{8}(-${HEX}{4}){3}-${HEX}{12}`,
    examples: ["123e4567-e89b-42d3-a456-426614174000", "FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF"],
  },
  // SemVer 2.0.0, with the `v` and the short forms that people also write.
  semver: {
    words: "a version such as 2.10.0",
    pattern: String.raw`v?${NUMBER}(\.${NUMBER}){0,2}(-${STAGE}(\.${STAGE})*)?(\+${NAME}+(\.${NAME}+)*)?`,
    examples: ["1.0.0", "2.10.0-rc.1+b7"],
    maxLength: 256,
  },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

export const isFormat = (name: string): name is FormatName => Object.hasOwn(FORMATS, name);
export const formatPattern = (name: FormatName): string => `^(${FORMATS[name].pattern})$`;
