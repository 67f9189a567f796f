import { feelText } from "../../feel/print.ts";
import type { Feel } from "../../foreign/feel.ts";
import { literalsIn } from "../../foreign/feel.ts";
import type { Json } from "../../ir/type.ts";
import type { Shape } from "../draft.ts";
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
export function convertedValue(value: Json, { kind, format }: Shape): Json {
  if (value === null || format) return value;
  if (kind === "string") return String(value);
  if (kind === "boolean") return value === "true" ? true : value === "false" ? false : value;
  return (kind === "number" || kind === "integer") && /^-?\d+(\.\d+)?$/.test(String(value)) ? Number(value) : value;
}

export function converted(feel: Feel, shape: Shape): Feel {
  const [value = null, more] = literalsIn(feel.text, false) ?? [];
  const result = more === undefined ? convertedValue(value, shape) : value;
  if (result === value) return feel;
  return { ...feel, text: typeof result === "string" ? feelText(feel.text) : String(value) };
}
