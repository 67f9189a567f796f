import {
  and,
  choose,
  compare,
  field,
  integer,
  isLiteral,
  not,
  op,
  share,
  text as textOf,
  unwrap,
} from "../../compose/build.ts";
import { nameFor } from "../../compose/names.ts";
import { knownNotNull, nullIf, strict } from "../../compose/nulls.ts";
import { Fault, type Span } from "../../diagnostic.ts";
import type { Expr, Literal } from "../../ir/expr.ts";
import { numberType, type TextType } from "../../ir/type.ts";
import { addressKey, asIpv4, ipv4Number, rangeEnds } from "../../routines/addresses.ts";
import { naming, type Routine, trying } from "../../routines/build.ts";
import { hasFormat } from "../../routines/patterns.ts";
import { versionKey } from "../../routines/versions.ts";
import { modulo } from "../numbers.ts";
import type { Operand } from "../scope.ts";
import { type Builtin, builtin, simple } from "./builtin.ts";

// Beyond FEEL: addresses, versions and rollouts.

const formatOf = ({ type }: Expr): string | undefined => (type as TextType).rules?.format;
const between = (first: Expr, value: Expr, last: Expr): Expr =>
  share(value, "address", (held) => and([compare(">=", held, first), compare("<=", held, last)]));

/** What `read` makes of a text. Text in quotes or a constant of the schema that it cannot read is a fault. */
function readAs({ expr, span, text }: Operand, what: string, help: string, read: (text: Expr) => Expr): Expr {
  const result = strict([expr], read);
  const isWritten = expr.kind === "literal" && (expr.name !== undefined || /^"[^"]*"$/.test(text));
  if (isWritten && expr.value !== null && isLiteral(result, null))
    throw new Fault(span, `${JSON.stringify(expr.value)} is not ${what}`, help);
  return result;
}

/** The address that a key stands for. */
function addressOf(key: string): string {
  const hex = key.slice(2);
  return hex.length === 8 ? [...Buffer.from(hex, "hex")].join(".") : hex.replace(/.{4}(?!$)/g, "$&:");
}

/** A constant range becomes two comparisons, which lets the prover tell whether two ranges overlap. */
function inRange(range: Operand, address: Operand): Expr {
  const ends = readAs(range, "a CIDR range", 'write one such as "10.0.0.0/8" or "2001:db8::/32"', rangeEnds);
  const keys = (ends.kind === "literal" && (ends.value as readonly string[] | null)) || [];
  const samples = [...keys.map(addressOf), "192.0.2.1", "2001:db8::1"];
  const read = (how: (text: Expr) => Expr): Expr =>
    readAs(address, "an IP address", "the range comes first, and then the address", (text) =>
      trying(samples, how(text)),
    );
  const format = formatOf(address.expr);
  const isAddress = format === "ipv4" || format === "ipv6";
  const sure = (how: Routine): Routine => (isAddress ? (text) => unwrap(trying(samples, how(text))) : how);
  const key = (): Expr => read(sure(addressKey));
  const [first, last] = keys;
  if (first === undefined || last === undefined)
    return strict([ends, key()], (both, value) => between(field(both, 0), value, field(both, 1)));
  const number = read(format === "ipv4" ? ipv4Number : sure(asIpv4));
  const numberOf = (end: string): Expr => integer(Number.parseInt(end.slice(2), 16));
  return strict([number], (value) =>
    first.startsWith("2:")
      ? between(numberOf(first), value, numberOf(last))
      : and([compare("<", value, integer(0)), between(textOf(first), knownNotNull(key()), textOf(last))]),
  );
}

function compareVersions(args: readonly [Operand, Operand]): Expr {
  const given = args.flatMap(({ expr }) => (expr.kind === "literal" ? [String((expr as Literal).value)] : []));
  const samples = [...given.flatMap((one) => [one, `${one}-rc.1`]), "0.0.0", "1.0.0", "9999.0.0"];
  const keyOf = (text: Expr): Expr =>
    share(text, nameFor(text), (held) => {
      const key = (): Expr => trying(samples, versionKey(held));
      return formatOf(held) === "semver" ? key() : nullIf(not(hasFormat("semver", held)), key);
    });
  const keys = args.map((arg) => readAs(arg, "a version", 'write one such as "2.10.0" or "3.0.0-rc.1"', keyOf));
  return strict(keys as [Expr, Expr], (left, right) =>
    naming((name) => {
      const [a, b, sign] = [name("version", left), name("other version", right), numberType(-1, 1)];
      return choose(compare("=", a, b), integer(0), choose(compare("<", a, b), integer(-1), integer(1), sign), sign);
    }),
  );
}

function bucket(span: Span, text: Expr, count: Expr): Expr {
  if (count.type.kind === "number" && count.type.min < 0)
    throw new Fault(span, "the number of buckets can be negative", "give it a minimum of 1");
  return modulo(op("hash", numberType(0, 2 ** 32 - 1), text), count, span);
}

export const IDENTIFIER_BUILTINS = {
  "cidr contains": builtin({ range: "text", address: "text" }, "boolean", ([range, address]) =>
    inRange(range, address),
  ),
  "compare versions": builtin({ a: "text", b: "text" }, "number", ([a, b]) => compareVersions([a, b])),
  bucket: simple({ text: "text", n: "whole" }, "number", bucket),
} satisfies Record<string, Builtin>;
