import Handlebars from "handlebars";
import type { Plugin } from "rolldown";

/** Precompiles imported `.hbs` files, so that the Handlebars compiler is never loaded at run time. */
export function handlebars(): Plugin {
  return {
    name: "handlebars",
    transform(source: string, id: string): { code: string; moduleType: "js"; map: null } | undefined {
      if (!id.endsWith(".hbs")) return undefined;
      const spec = Handlebars.precompile(source, { strict: true, noEscape: true, knownHelpersOnly: true });
      const code = `import Handlebars from "handlebars/runtime.js";\nexport default Handlebars.template(${spec});`;
      return { code, moduleType: "js", map: null };
    },
  };
}
