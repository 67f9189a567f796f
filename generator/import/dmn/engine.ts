import { feelText } from "../../feel/print.ts";
import type { Feel, Shape } from "../draft.ts";
import { literalsIn } from "../feel.ts";
import { attribute, type Element, extension } from "./xml.ts";

/** The engine that a model was saved for, where it departs from the standard. */
export type Engine = "camunda7" | "camunda8" | "flowable" | undefined;

export function engineOf(root: Element): Engine {
  const origin = `${attribute(root, "exporter")} ${attribute(root, "namespace")}`;
  if (/flowable|activiti/i.test(origin) || attribute(root, "xmlns:flowable")) return "flowable";
  if (/cloud/i.test(extension(root, "executionPlatform") ?? "") || attribute(root, "xmlns:zeebe")) return "camunda8";
  return /camunda|dmn-js/i.test(origin) ? "camunda7" : undefined;
}

export const isCamunda = (engine: Engine): boolean => engine === "camunda7" || engine === "camunda8";

/** These two leave an empty output entry out of a result, and convert each other one to its output's type. */
export const convertsOutputs = (engine: Engine): boolean => engine === "camunda7" || engine === "flowable";

/** A constant as such an engine gives it for an output of this type: `5` is text where that is `string`. */
export function converted(feel: Feel, { kind, format }: Shape): Feel {
  const [value = null, more] = literalsIn(feel.text, false) ?? [];
  if (value === null || more !== undefined) return feel;
  if (typeof value !== "string")
    return kind === "string" && !format ? { ...feel, text: feelText(String(value)) } : feel;
  const spelling =
    kind === "boolean" ? /^(true|false)$/ : kind === "number" || kind === "integer" ? /^-?\d+(\.\d+)?$/ : undefined;
  return spelling?.test(value) ? { ...feel, text: value } : feel;
}
