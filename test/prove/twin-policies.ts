// Random policies that are written twice, in FEEL and in SMT-LIB, so that Z3 judges them without the compiler's help.
import { Random } from "../../generator/fuzz/values.ts";
import { compile } from "../support/policy.ts";

/** A number is `value` unless `absent`. A condition is null where neither `yes` nor `no` holds. */
interface Num {
  feel: string;
  value: string;
  absent: string;
}
interface Cond {
  feel: string;
  yes: string;
  no: string;
}

/** Small ranges let every input be tried. The list is longer than the solver follows item by item. */
export const SIZES = {
  small: { a: [-1, 3], b: [0, 3], cents: [0, 3], item: [0, 1] },
  // A price this large is no scaled integer.
  wide: { a: [-1000, 5000], b: [0, 100_000], cents: [0, 1e20], item: [0, 1000] },
  large: { a: [-1000, 5000], b: [0, 100_000], cents: [0, 100_000], item: [0, 1000] },
};
export const MAX_ITEMS = 4;
export const KINDS = ["x", "y", "z"];

const real = (text) =>
  `${text}`.startsWith("-") ? `(- ${real(`${text}`.slice(1))})` : /\./.test(text) ? `${text}` : `${text}.0`;
const all = (parts) => `(and true ${parts.join(" ")})`;
const any = (parts) => `(or false ${parts.join(" ")})`;
const floor = (value) => `(to_real (to_int ${value}))`;
const halfEven = (value) =>
  `(let ((up (to_int (+ ${value} 0.5)))) (to_real (ite (and (= (to_real up) (+ ${value} 0.5)) (= (mod up 2) 1)) (- up 1) up)))`;
const given = (feel, value, absent = "false"): Num => ({ feel, value, absent });
const ITEMS = Array.from({ length: MAX_ITEMS }, (_, at) => ({ there: `(< ${at} n)`, value: `(to_real x${at})` }));

function schemaOf({ a, b, cents, item }) {
  const whole = ([minimum, maximum]) => ({ type: "integer", minimum, maximum });
  const properties = {
    a: whole(a),
    b: { ...whole(b), type: ["integer", "null"] },
    price: { type: "number", minimum: cents[0] / 100, maximum: cents[1] / 100, "x-scale": 2 },
    kind: { enum: KINDS },
    xs: { type: "array", items: whole(item), maxItems: MAX_ITEMS },
  };
  return { type: "object", properties, required: Object.keys(properties) };
}

export function declarations({ a, b, cents, item }) {
  const ranges = {
    a,
    b,
    cents,
    kind: [0, 2],
    n: [0, MAX_ITEMS],
    ...Object.fromEntries(ITEMS.map((_, at) => [`x${at}`, item])),
  };
  const whole = (value) => (value < 0 ? `(- ${-value})` : value);
  const lines = Object.entries(ranges).map(
    ([name, [min, max]]) => `(declare-const ${name} Int) (assert (<= ${whole(min)} ${name} ${whole(max)}))`,
  );
  return `${lines.join("\n")}\n(declare-const noB Bool)`;
}

class Writer {
  /** How many choices could have been slips. */
  places = 0;
  readonly definitions: string[] = [];
  private readonly names: Num[] = [
    given("a", "(to_real a)"),
    given("b", "(to_real b)", "noB"),
    given("price", "(/ (to_real cents) 100.0)"),
  ];

  constructor(
    readonly random: Random,
    private readonly small: boolean,
    private readonly slip: number | undefined,
  ) {}

  /** In a mutant, one such choice falls on the next option. */
  choose(options) {
    const at = this.random.int(0, options.length - 1);
    return options[(at + Number(this.places++ === this.slip)) % options.length];
  }

  private define(sort, body) {
    const name = `v${this.slip ?? ""}_${this.definitions.length}`;
    this.definitions.push(`(define-fun ${name} () ${sort} ${body})`);
    return name;
  }

  private num(feel, value, absent): Num {
    return { feel, value: this.define("Real", value), absent: this.define("Bool", absent) };
  }

  private cond(feel, yes, no): Cond {
    return { feel, yes: this.define("Bool", yes), no: this.define("Bool", no) };
  }

  name(feel, { value, absent }: Num) {
    this.names.push(given(feel, value, absent), given(feel, value, absent));
  }

  constant(): Num {
    const text = this.choose(
      this.small ? ["0", "1", "2", "0.2", "0.02", "3"] : ["0", "1", "7", "0.7", "70", "499.5", "500", "501", "2500"],
    );
    return given(text, real(text));
  }

  compare(op, a: Num, b: Num): Cond {
    const feel = `${a.feel} ${op} ${b.feel}`;
    const present = `(not (or ${a.absent} ${b.absent}))`;
    if (op.startsWith("<") || op.startsWith(">")) {
      const holds = `(${op} ${a.value} ${b.value})`;
      return this.cond(feel, all([present, holds]), all([present, `(not ${holds})`]));
    }
    const same = equal(a, b);
    return op === "=" ? this.cond(feel, same, `(not ${same})`) : this.cond(feel, `(not ${same})`, same);
  }

  operator() {
    return this.choose(["<", "<=", "=", ">=", ">", "!="]);
  }

  condition(depth): Cond {
    const { random } = this;
    const form = random.int(0, depth > 0 ? 8 : 4);
    if (form === 0) {
      const kind = this.choose(KINDS);
      return this.cond(`kind = "${kind}"`, `(= kind ${KINDS.indexOf(kind)})`, `(distinct kind ${KINDS.indexOf(kind)})`);
    }
    if (form <= 4)
      return this.compare(this.operator(), this.number(depth), form <= 2 ? this.constant() : this.number(depth));
    if (form === 5) {
      const [op, limit] = [this.operator(), this.number(0)];
      const found = any(ITEMS.map(({ there, value }) => all([there, this.compare(op, given("", value), limit).yes])));
      return this.cond(`(some x in xs satisfies x ${op} ${limit.feel})`, found, `(not ${found})`);
    }
    const [p, q] = [this.condition(depth - 1), this.condition(depth - 1)];
    if (form === 6) return this.cond(`not(${p.feel})`, p.no, p.yes);
    return this.choose(["and", "or"]) === "and"
      ? this.cond(`(${p.feel} and ${q.feel})`, all([p.yes, q.yes]), any([p.no, q.no]))
      : this.cond(`(${p.feel} or ${q.feel})`, any([p.yes, q.yes]), all([p.no, q.no]));
  }

  number(depth): Num {
    const { random } = this;
    if (depth === 0) return random.chance(0.2) ? this.constant() : this.choose(this.names);
    const a = this.number(depth - 1);
    const step = (feel, value) => this.num(feel, value, a.absent);
    const pair = (write) => {
      const b = this.number(depth - 1);
      const [feel, value] = write(b);
      return this.num(feel, value, any([a.absent, b.absent]));
    };
    const divisor = () => this.choose(["2", "3", "4", "0.4", "7"]);
    return random.pick([
      () => a,
      () =>
        pair((b) =>
          ((op) => [`(${a.feel} ${op} ${b.feel})`, `(${op} ${a.value} ${b.value})`])(this.choose(["+", "-"])),
        ),
      () =>
        ((by) => step(`(${a.feel} * ${by})`, `(* ${a.value} ${real(by)})`))(
          this.choose(["0.05", "0.5", "5", "2", "-1"]),
        ),
      () =>
        ((by) => step(`floor(${a.feel} * ${by})`, floor(`(* ${a.value} ${real(by)})`)))(
          this.choose(["0.25", "2.5", "0.3"]),
        ),
      () => ((by) => step(`decimal(${a.feel} / ${by}, 0)`, halfEven(`(/ ${a.value} ${real(by)})`)))(divisor()),
      () =>
        ((by) =>
          step(`modulo(${a.feel}, ${by})`, `(- ${a.value} (* ${real(by)} ${floor(`(/ ${a.value} ${real(by)})`)}))`))(
          divisor(),
        ),
      () => step(`abs(${a.feel})`, `(ite (< ${a.value} 0.0) (- ${a.value}) ${a.value})`),
      () =>
        pair((b) => {
          const [name, op] = this.choose([
            ["min", "<"],
            ["max", ">"],
          ]);
          return [`${name}(${a.feel}, ${b.feel})`, `(ite (${op} ${a.value} ${b.value}) ${a.value} ${b.value})`];
        }),
      () => this.either(a, depth),
      () => {
        const b = this.constant();
        return this.num(`get or else(${a.feel}, ${b.feel})`, `(ite ${a.absent} ${b.value} ${a.value})`, "false");
      },
      () => {
        const op = this.operator();
        const kept = ITEMS.map(({ there, value }) => ({
          value,
          there: all([there, this.compare(op, given("", value), a).yes]),
        }));
        const name = this.choose(["count", "sum"]);
        const total = `(+ ${kept.map(({ there, value }) => `(ite ${there} ${name === "sum" ? value : "1.0"} 0.0)`).join(" ")})`;
        const none = name === "sum" ? `(not ${any(kept.map(({ there }) => there))})` : "false";
        return this.num(`${name}((for x in xs return {v: x, by: ${a.feel}})[v ${op} by].v)`, total, none);
      },
    ])();
  }

  private either(yes: Num, depth): Num {
    const [test, no] = [this.condition(depth - 1), this.number(depth - 1)];
    const pick = (part) => `(ite ${test.yes} ${yes[part]} ${no[part]})`;
    return this.num(`(if ${test.feel} then ${yes.feel} else ${no.feel})`, pick("value"), pick("absent"));
  }

  /** With the formula under which each row matches. */
  table(hit, complete) {
    const { random } = this;
    const columns = random.times(1, 3, () => this.number(random.int(0, 1)));
    const rows = random.times(2, 6, (at) => {
      const cells = columns.map((column) => {
        if (random.chance(0.3)) return { text: "-", yes: "true" };
        const [op, other] = [this.operator(), random.chance(0.7) ? this.constant() : this.number(0)];
        return { text: `${op === "=" ? "" : op} ${other.feel}`, yes: this.compare(op, column, other).yes };
      });
      const output = random.chance(0.6) ? this.constant() : this.number(1);
      return { name: `r${at}`, cells, output, matches: this.define("Bool", all(cells.map(({ yes }) => yes))) };
    });
    const rest = this.constant();
    const line = (name, cells, output) => `${name} | ${cells.join(" | ")} || ${output}`;
    const table = [
      line(
        "row",
        columns.map(({ feel }) => feel),
        "out",
      ),
      ...rows.map(({ name, cells, output }) =>
        line(
          name,
          cells.map(({ text }) => text),
          output.feel,
        ),
      ),
      ...(complete
        ? [
            line(
              "otherwise",
              columns.map(() => "-"),
              rest.feel,
            ),
          ]
        : []),
    ].join("\n");
    const first = (part) =>
      rows.reduceRight((later, { matches, output }) => `(ite ${matches} ${output[part]} ${later})`, rest[part]);
    const terms = rows.map(({ matches, output }) => `(ite ${matches} ${output.value} 0.0)`);
    const sum = `(ite ${any(rows.map(({ matches }) => matches))} (+ ${terms.join(" ")}) ${rest.value})`;
    const result =
      hit === "COLLECT SUM"
        ? this.num("", sum, any(rows.map(({ matches, output }) => all([matches, output.absent]))))
        : this.num("", first("value"), first("absent"));
    return { body: { hit, table }, rows, result };
  }
}

export function equal(a, b) {
  return `(ite (or ${a.absent} ${b.absent}) (= ${a.absent} ${b.absent}) (= ${a.value} ${b.value}))`;
}

/** Three decisions that build on each other, a table with no promise of being sound, and some claims. */
export function twinPolicy(seed: number, size: keyof typeof SIZES, slip?: number) {
  const writer = new Writer(new Random(seed), size === "small", slip);
  const { random } = writer;
  const decisions = {};
  const answers = ["first", "second", "third"].map((name) => {
    const made = random.chance(0.4) ? writer.table(random.pick(["FIRST", "COLLECT SUM"]), true) : undefined;
    const answer = made?.result ?? writer.number(random.int(1, 2));
    decisions[name] = made?.body ?? answer.feel;
    writer.name(name, answer);
    return { name, ...answer };
  });
  const { places } = writer;
  const hit = random.pick(["UNIQUE", "FIRST"]);
  const { body, rows } = writer.table(hit, false);
  const claims = random.times(3, 3, (at) => {
    const parts = random.times(2, 4, () => writer.condition(1));
    const feel = `if ${parts.map((part) => part.feel).join(" and ")} then false else true`;
    return { name: `claim${at}`, feel, broken: all(parts.map(({ yes }) => yes)) };
  });
  const schema = schemaOf(SIZES[size]);
  const whole = {
    decisions: { ...decisions, loose: body },
    invariants: Object.fromEntries(claims.map(({ name, feel }) => [name, feel])),
  };
  return {
    /** The three decisions alone. */
    sound: () => compile(schema, { decisions }),
    whole: () => compile(schema, whole),
    text: JSON.stringify(whole, null, 1).replaceAll("\\n", "\n"),
    smt: writer.definitions.join("\n"),
    answers,
    loose: { hit, rows },
    claims,
    places,
  };
}
