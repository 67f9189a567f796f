import type { Decision } from "../ir/policy.ts";
import { decodeFields, encodeResult, InputError } from "./codec.ts";
import { callFunc, type Hooks } from "./evaluate.ts";
import type { Answer } from "./fixture.ts";

/** Turns an InputError into an answer. */
export function answering<T>(work: () => T): T | { readonly error: string } {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return { error: error.message };
    throw error;
  }
}

/** The reference answer to a JSON object of inputs. */
export function decide(decision: Decision, input: unknown, hooks?: Hooks, call: typeof callFunc = callFunc): Answer {
  const { func, inputs, onlyKeys } = decision;
  return answering(() => ({
    value: encodeResult(func.result, call(func, decodeFields(inputs, input, [], onlyKeys), hooks)),
  }));
}
