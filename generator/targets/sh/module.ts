import { Names } from "../../emit/names.ts";
import type { Func } from "../../ir/policy.ts";
import type { RecordType } from "../../ir/type.ts";
import { snakeCase } from "../../words.ts";
import { awkLibrary } from "./library.ts";
import { atom, awkNumber, awkString, type Code, call, comment, indent } from "./syntax.ts";

/** The words of POSIX awk, gawk, mawk and busybox. Their variables are in capitals, and ours start with one. */
const KEYWORDS = `adump and asort asorti atan2 bindtextdomain break case close compl continue cos dcgettext dcngettext
  default delete do else eval exit exp fflush for func function gensub getline gsub if in include index int intdiv
  intdiv0 isarray length load log lshift match mkbool mktime namespace next nextfile or patsplit print printf rand
  return rshift sin split sprintf sqrt srand stopme strftime strtonum sub substr switch system systime tolower toupper
  typeof while xor`.split(/\s+/);

const RESERVED = new Names([...KEYWORDS, ...awkLibrary().names]);

/** Each generated function's name starts with one of these, and no variable's does. */
const VERBS = ["ask", "constant", "decide", "enter", "input", "make", "open", "read", "write"] as const;
const STARTS_WITH_VERB = new RegExp(`^(?=(${VERBS.join("|")})_)`);

// The original awk takes at most 50 arguments, parameters and locals in one call.
const MAX_ARGUMENTS = 16;
const MAX_VARIABLES = 34;
const LIST_OF_WIDTH = 8;

const shortName = (hint: string): string => snakeCase(hint).slice(0, 60);

/** A new list. Long ones are joined in halves, as no awk parses deeply nested calls. */
export function listOf(items: readonly Code[]): Code {
  if (items.length === 0) return call("new_list");
  if (items.length <= LIST_OF_WIDTH) return call("list_of", awkNumber(items.length), ...items);
  const half = Math.ceil(items.length / LIST_OF_WIDTH / 2) * LIST_OF_WIDTH;
  return atom(`extend(${listOf(items.slice(0, half)).text},\n      ${listOf(items.slice(half)).text})`);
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
    return this.names.fresh(shortName(hint).replace(STARTS_WITH_VERB, "_"));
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

  define(body: readonly string[]): string[] {
    const [parameters, locals] = [this.parameters.join(", "), this.locals.join(", ")];
    const signature = locals ? `${parameters && `${parameters},`}   ${locals}` : parameters;
    return [`function ${this.owner}(${signature}) {`, ...indent([...this.unpacking, ...body]), "}"];
  }
}

/** The awk functions that are generated for one policy. */
export class Module {
  readonly definitions: string[] = [];
  /** How many constants have a slot. */
  constants = 0;
  /** The name of a procedure's function. `Procedures` sets this. */
  procedureName!: (func: Func) => string;
  private readonly names = new Names([], RESERVED);
  private readonly known = new Map(VERBS.map((verb) => [verb, new Map<unknown, string>()]));

  /** The name of the function for `key`, which is written when it is first asked for. */
  function(
    verb: (typeof VERBS)[number],
    key: unknown,
    { name: hint, description }: { readonly name: string; readonly description?: string | undefined },
    write: (scope: Scope) => readonly string[],
  ): string {
    const known = this.known.get(verb) as Map<unknown, string>;
    let name = known.get(key);
    if (name) return name;
    name = this.names.fresh(`${verb}_${shortName(hint)}`, "_");
    known.set(key, name);
    const scope = new Scope(name);
    const definition = scope.define(write(scope));
    this.definitions.push([...comment(description), ...definition].join("\n"));
    return name;
  }

  record(type: RecordType, args: readonly Code[]): Code {
    const fields = type.fields.map(({ name }) => name);
    const name = type.name ?? (fields.slice(0, 2).join(" ") || "record");
    const maker = this.function("make", JSON.stringify(fields), { name }, (scope) => {
      const values = scope.takes(fields);
      const stores = fields.map((field, index) => `${fieldOf(atom("Made"), field).text} = ${values[index]}`);
      return ["Made++", ...stores, "return Made"];
    });
    return invoke(maker, args);
  }
}
