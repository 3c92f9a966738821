import type { Language } from "../../language.ts";
import { factsOf } from "../shared/handlers.ts";
import { DEFINITIONS } from "./definitions.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { findModule } from "./find_module.ts";
import { LIBRARY } from "./library.ts";
import { STATEMENTS } from "./statements.ts";

const HANDLERS = { ...EXPRESSIONS, ...STATEMENTS, ...DEFINITIONS };

/** Python. Annotations say what a value is, but nothing enforces them. */
export const python: Language = {
  name: "python",
  grammars: { ".py": "python" },
  manifests: /^(pyproject\.toml|setup\.(cfg|py)|requirements.*\.txt)$/,
  library: LIBRARY,
  bareMembers: "body",
  findModule,
  extract: (tree) => factsOf(tree, HANDLERS),

  // Only `import *` from a package is likely to bring what was imported from elsewhere in it.
  mayProvide: (wildcard, name) => wildcard.split(".")[0] === name.split(".")[0],
};
