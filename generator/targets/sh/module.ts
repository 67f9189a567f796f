import { Names } from "../../emit/names.ts";
import type { RecordType } from "../../ir/type.ts";
import { pascalCase, snakeCase } from "../../words.ts";
import { awkLibrary } from "./library.ts";
import { atom, awkNumber, awkString, type Code, call, comment, indent } from "./syntax.ts";
import { wrapped } from "./wrap.ts";

/** The words of POSIX awk, gawk, mawk and busybox. */
const KEYWORDS = `adump and asort asorti atan2 bindtextdomain break case close compl continue cos dcgettext dcngettext
  default delete do else eval exit exp fflush for func function gensub getline gsub if in include index int intdiv
  intdiv0 isarray length load log lshift match mkbool mktime namespace next nextfile or patsplit print printf rand
  return rshift sin split sprintf sqrt srand stopme strftime strtonum sub substr switch system systime tolower toupper
  typeof while xor`.split(/\s+/);

const VARIABLES =
  `ARGC ARGIND ARGV BEGIN BEGINFILE BINMODE CONVFMT END ENDFILE ENVIRON ERRNO FIELDWIDTHS FILENAME FNR FPAT
  FS FUNCTAB IGNORECASE LINT NF NR NULL OFMT OFS ORS PREC PROCINFO RLENGTH ROUNDMODE RS RSTART RT SUBSEP SYMTAB
  TEXTDOMAIN`.split(/\s+/);

/** The helpers call these two, which are written for each policy. */
type Hook = "ask" | "read_value";

const RESERVED = new Names([...KEYWORDS, ...VARIABLES, "ask", "read_value", ...awkLibrary().names]);

/** Each generated function's name starts with one of these, and no variable's does. */
const VERBS = ["decide", "open", "write"] as const;
const STARTS_WITH_VERB = new RegExp(`^(?=(${VERBS.join("|")})_)`);

// The original awk takes at most 50 arguments, parameters and locals in one call.
const MAX_ARGUMENTS = 16;
const MAX_VARIABLES = 34;
const LIST_OF_WIDTH = 8;
const RECORD_WIDTH = 8;

const shortName = (words: string): string => snakeCase(words).slice(0, 60);

/** `wanted`, with an underscore added if that is taken. */
function free(names: Names, wanted: string): string {
  return names.has(wanted) && !names.has(`${wanted}_`) ? names.fresh(`${wanted}_`) : names.fresh(wanted, "_");
}

/** A new list. Long ones are joined in halves, as no awk parses deeply nested calls. */
export function listOf(items: readonly Code[]): Code {
  if (items.length === 0) return call("new_list");
  if (items.length <= LIST_OF_WIDTH) return call("list_of", awkNumber(items.length), ...items);
  const half = Math.ceil(items.length / LIST_OF_WIDTH / 2) * LIST_OF_WIDTH;
  return call("extend", listOf(items.slice(0, half)), listOf(items.slice(half)));
}

/** A new record. */
export function recordOf({ fields }: RecordType, values: readonly Code[]): Code {
  const pairs = fields
    .map(({ name }, index) => ({ name, value: values[index] as Code }))
    .sort((a, b) => Number(b.name === "") - Number(a.name === ""))
    .flatMap(({ name, value }) => [awkString(name), value]);
  const record = call("new_record", ...pairs.slice(0, 2 * RECORD_WIDTH));
  return fields.length > RECORD_WIDTH ? call("with_fields", record, listOf(pairs.slice(2 * RECORD_WIDTH))) : record;
}

/** A call of a generated function. Many arguments travel as one list. */
export function invoke(name: string, args: readonly Code[]): Code {
  return args.length > MAX_ARGUMENTS ? call(name, listOf(args)) : call(name, ...args);
}

export const fieldOf = (record: Code, name: string): Code => atom(`Value[${record.text}, ${awkString(name).text}]`);

/** The variables of one function. */
export class Scope {
  private readonly names = new Names([], RESERVED);
  private readonly owner: string;
  private readonly parameters: string[] = [];
  private readonly locals: string[] = [];
  private readonly unpacking: string[] = [];

  constructor(owner: string) {
    this.owner = owner;
  }

  private fresh(hint: string): string {
    return free(this.names, shortName(hint).replace(STARTS_WITH_VERB, "_"));
  }

  /** Call this once, before any `local`. */
  takes(hints: readonly string[]): string[] {
    if (hints.length <= MAX_ARGUMENTS) {
      this.parameters.push(...hints.map((hint) => this.fresh(hint)));
      return this.parameters;
    }
    const [list] = this.takes(["arguments"]);
    const names = hints.map((hint) => this.local(hint));
    this.unpacking.push(...names.map((name, index) => `${name} = Value[${list}, ${index}]`));
    return names;
  }

  /** Past the limit a variable is global, which is safe as no function is recursive. Ask for arrays first. */
  local(hint: string): string {
    const name = this.fresh(hint);
    if (this.parameters.length + this.locals.length >= MAX_VARIABLES) return `Of_${this.owner}__${name}`;
    this.locals.push(name);
    return name;
  }

  define(body: readonly string[], description?: string): string {
    const [parameters, locals] = [this.parameters.join(", "), this.locals.join(", ")];
    const signature = locals ? `${parameters && `${parameters},`}   ${locals}` : parameters;
    const lines = [`function ${this.owner}(${signature}) {`, ...indent([...this.unpacking, ...body]), "}"];
    return [...comment(description), ...lines.flatMap(wrapped)].join("\n");
  }
}

type Write = (scope: Scope) => readonly string[];

/** The awk functions, constants and types that are generated for one policy. One that is made for another comes first. */
export class Module {
  readonly definitions: string[] = [];
  private readonly names = new Names([], RESERVED);
  private readonly known = new Map<string, string>();

  private once(key: string, wanted: string, write: (name: string) => string): string {
    let name = this.known.get(key);
    if (name === undefined) {
      name = free(this.names, wanted);
      this.known.set(key, name);
      this.definitions.push(write(name));
    }
    return name;
  }

  /** The name of the function with these words, which is written when it is first asked for. */
  function(verb: (typeof VERBS)[number], words: string, write: Write, description?: string): string {
    return this.once(`${verb} ${words}`, `${verb}_${shortName(words)}`, (name) => {
      const scope = new Scope(name);
      return scope.define(write(scope), description);
    });
  }

  hook(name: Hook, description: string, write: Write): void {
    const scope = new Scope(name);
    this.definitions.push(scope.define(write(scope), description));
  }

  /** A global that is set at the start. */
  constant(words: string, value: Code): Code {
    return atom(this.once(`constant ${words}`, shortName(words).toUpperCase(), (name) => `${name} = ${value.text}`));
  }

  /** Likewise. `write` gives the expression, and any statements that follow it. */
  type(words: string, write: (global: Code) => readonly string[]): Code {
    const wanted = `${pascalCase(shortName(words))}Type`;
    return atom(this.once(`type ${words}`, wanted, (name) => `${name} = ${write(atom(name)).join("\n")}`));
  }
}
