import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { strFromU8, unzipSync } from "fflate";

const within = (parent: XmlElement | undefined, name: string): XmlElement[] =>
  (parent?.children ?? []).filter(
    (one): one is XmlElement => one instanceof XmlElement && one.name.replace(/^.*:/, "") === name,
  );

/** The styles of a workbook that strike out their text, by index. The library that reads the rest leaves this out. */
export function struckStyles(bytes: Uint8Array): Set<number> {
  const [xml] = Object.values(unzipSync(bytes, { filter: ({ name }) => /(^|\/)styles\.xml$/.test(name) }));
  const text = xml ? strFromU8(xml) : "";
  const root = (text.includes("strike") && parseXml(text).root) || undefined;
  const fonts = within(within(root, "fonts")[0], "font").map((font) =>
    within(font, "strike").some(({ attributes }) => !/^(0|false)$/.test(attributes.val ?? "")),
  );
  const styles = within(within(root, "cellXfs")[0], "xf");
  return new Set(styles.flatMap(({ attributes }, index) => (fonts[Number(attributes.fontId ?? 0)] ? index : [])));
}
