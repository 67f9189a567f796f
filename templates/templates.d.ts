/** A Handlebars template, precompiled in strict mode and without HTML escaping by scripts/handlebars-plugin.ts. */
declare module "*.hbs" {
  const render: (view: object) => string;
  export default render;
}

/** A file's text, by scripts/raw-plugin.ts. */
declare module "*?raw" {
  const text: string;
  export default text;
}
