import { Fault, type Faults } from "../../diagnostic.ts";
import { feelText } from "../../feel/print.ts";
import type { Draft, Feel } from "../draft.ts";
import { oneLine } from "../feel.ts";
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

/** Text that means the same in FEEL as in Camunda's other languages: a constant, a variable or a field of one. */
const SAME_EVERYWHERE = /^(-?\d+(\.\d+)?|"[^"\\$#]*"|[A-Za-z_]\w*(\.[A-Za-z_]\w*)*)$/;

/** The FEEL in an element's `<text>`, or `blank` if there is none. */
export function readFeel(element: Element, blank: string, { model }: Reading): Feel {
  const external = child(element, "importedValues");
  if (external) throw new Fault(external.span, "an expression in another file cannot be imported", "write it in place");
  const { text, span } = child(element, "text") ?? { text: "", span: element.span };
  if (!text) return { text: blank, span };
  const singleQuoted = /^'([^'\\$#]*)'$/.exec(text)?.[1];
  if (singleQuoted !== undefined) return { text: feelText(singleQuoted), span };

  const language = attribute(element, "expressionLanguage") ?? attribute(model.root, "expressionLanguage") ?? "FEEL";
  const isJuel = /^[$#]\{.*\}$/s.test(text);
  if (!isJuel && (/feel/i.test(language) || text === blank)) {
    const feel = oneLine(text, span);
    return feel.text ? feel : { text: blank, span };
  }
  // In those languages an input entry is a condition, so only FEEL's reading of a bare value would differ.
  const bare = isJuel ? text.slice(2, -1).trim() : text;
  if (element.name !== "inputEntry" && SAME_EVERYWHERE.test(bare)) return { text: bare, span };
  throw new Fault(
    span,
    `this expression is in ${isJuel ? "JUEL" : language}, which cannot be imported`,
    "write it in FEEL",
  );
}
