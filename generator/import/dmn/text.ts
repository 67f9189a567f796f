import { Fault, type Faults } from "../../diagnostic.ts";
import type { Feel } from "../../foreign/feel.ts";
import { oneLine } from "../../foreign/feel.ts";
import type { Draft, DraftColumn } from "../draft.ts";
import { juelCell, juelValue, type Meanings, NoExpression, Untranslatable } from "./juel.ts";
import type { Model } from "./model.ts";
import type { TypeReader } from "./types.ts";
import { attribute, child, type Element } from "./xml.ts";

/** What reading one model's logic needs. */
export interface Reading {
  readonly draft: Draft;
  readonly model: Model;
  readonly types: TypeReader;
  readonly faults: Faults;
}

/** Text that means the same in FEEL as in Camunda's scripting languages: a constant, a variable or a field of one. */
const SAME_EVERYWHERE = /^(-?\d+(\.\d+)?|"[^"\\$#]*"|'[^'\\$#]*'|[A-Za-z_]\w*(\.[A-Za-z_]\w*)*)$/;
const WRAPPED = /^[$#]\{(.*)\}$/s;
const INERT = /"(?:[^"\\]|\\.)*"|`[^`]*`|\/\/.*|\/\*[\s\S]*?\*\//g;
/** What JUEL has and FEEL has not. A name may hold an apostrophe, but none starts with it. */
const JUEL_SIGNS =
  /==|&&|\|\||(?:^|[^\p{L}\d\s])\s*(?:'|!(?!=))|^\.[a-z]|\bfn_date\(|\bdate:(toDate|now|addDate|subtractDate)\(/u;
/** Stands for the column's value while a cell is parsed. */
const SUBJECT = "$";

/** Writes JUEL as FEEL. `isWhole` is false for a cell that leaves out its left side, as Flowable's do. */
type Translate = (juel: string, isWhole: boolean) => string;

/** JUEL as FEEL. Undefined for text that is FEEL, or no JUEL either. */
function fromJuel(text: string, element: Element, { engine, root }: Model, translate: Translate): string | undefined {
  const isCell = element.name === "inputEntry";
  const wrapped = WRAPPED.exec(text)?.[1];
  if (wrapped !== undefined) return translate(wrapped, true);
  if (engine === "flowable" && /[$#]\{.*\}/s.test(text)) throw new Untranslatable("text around it");
  const language = attribute(element, "expressionLanguage") ?? attribute(root, "expressionLanguage") ?? "FEEL";
  if (/^juel$/i.test(language)) return translate(text, engine !== "flowable");
  if (!/feel/i.test(language)) {
    // In those languages an input entry is a condition, so a bare value would not mean what it does in FEEL.
    if (!isCell && SAME_EVERYWHERE.test(text)) return translate(text, true);
    const { span } = child(element, "text") ?? element;
    throw new Fault(span, `this expression is in ${language}, which cannot be imported`, "write it in FEEL");
  }
  const hasSigns = JUEL_SIGNS.test(text.replace(INERT, '""'));
  // Flowable takes all text for JUEL, whose arithmetic on null is not FEEL's.
  if (!hasSigns && (engine !== "flowable" || isCell)) return undefined;
  try {
    return translate(text, engine !== "flowable" && !/^[=!]=|^[<>.']/.test(text));
  } catch (error) {
    if (error instanceof NoExpression) return undefined;
    throw error;
  }
}

function readText(element: Element, blank: string, { model }: Reading, translate: Translate): Feel {
  const external = child(element, "importedValues");
  if (external) throw new Fault(external.span, "an expression in another file cannot be imported", "write it in place");
  const { text, span } = child(element, "text") ?? { text: "", span: element.span };
  if (!text || text === blank) return { text: blank, span };
  try {
    const translated = fromJuel(text, element, model, translate);
    const feel = oneLine(translated ?? text, span);
    return {
      ...feel,
      text: feel.text || blank,
      isCondition: translated !== undefined && element.name === "inputEntry",
    };
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    throw new Fault(span, `this JUEL has ${error.message}, which cannot be imported`, "write it in FEEL");
  }
}

/** The expression in an element's `<text>` as FEEL, or `blank` if there is none. */
export function readFeel(element: Element, blank: string, reading: Reading, meanings?: Meanings): Feel {
  return readText(element, blank, reading, (juel) => juelValue(juel, meanings ?? (() => undefined)));
}

/** An input entry as unary tests. */
export function readCell(entry: Element, column: DraftColumn, reading: Reading): Feel {
  const meanings: Meanings = (name) => ([SUBJECT, column.variable, column.feel.text].includes(name) ? "?" : undefined);
  return readText(entry, "-", reading, (juel, isWhole) =>
    juelCell(isWhole ? juel : `${SUBJECT}${/^([=!]=|[<>]|\.\D)/.test(juel) ? "" : " == "}${juel}`, meanings),
  );
}
