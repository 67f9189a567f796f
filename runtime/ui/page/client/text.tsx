import { Fragment, type VNode } from "preact";
import { localZone } from "../state.ts";

/** The browser's time zone, in which the page gives every time. */
export const ZONE = localZone();

/** A sentence in which a name, if it is written from right to left, cannot reorder the words around it. */
export function WithName({ text, name }: { text: string; name: string }): VNode {
  const [first, ...rest] = /^[ -~]*$/.test(name) ? [text] : text.split(name);
  return (
    <>
      {first}
      {rest.map((part) => (
        <Fragment key={part}>
          <bdi>{name}</bdi>
          {part}
        </Fragment>
      ))}
    </>
  );
}

/** A message that was worded for a terminal, without its prefix. */
export const unprefixed = (message: string): string => message.replace(/^spend-cap: \w+: /, "");

export const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
