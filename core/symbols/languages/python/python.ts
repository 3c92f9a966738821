import type { Language } from "../../language.ts";
import { withoutGuardedUses } from "../shared/guarded_uses.ts";
import { factsOf } from "../shared/handlers.ts";
import { repeats } from "../shared/repeats.ts";
import { CALLS } from "./calls.ts";
import { DEFINITIONS } from "./definitions.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { findModule } from "./find_module.ts";
import { LIBRARY } from "./library.ts";
import { STATEMENTS } from "./statements.ts";

const HANDLERS = { ...EXPRESSIONS, ...CALLS, ...STATEMENTS, ...DEFINITIONS };

const EXISTENCE_TEST = /\bhasattr\([\w.]+, *["'](\w+)/g;

/** Python. Annotations say what a value is, but nothing enforces them. */
export const python: Language = {
  name: "python",
  grammars: { ".py": "python" },
  manifests: /^(pyproject\.toml|setup\.(cfg|py)|requirements.*\.txt)$/,
  library: LIBRARY,
  checksClasses: "on construction",
  bareMembers: "body",
  findModule,
  extract: (tree) =>
    withoutGuardedUses(factsOf(tree, HANDLERS), tree.source.matchAll(EXISTENCE_TEST).map(([, name]) => name!)),
  localFaults: (node) => repeats("argument", node.all("keyword_argument").map((argument) => argument.field("name"))),

  // Only `import *` from a package is likely to bring what was imported from elsewhere in it.
  mayProvide: (wildcard, name) => wildcard.split(".")[0] === name.split(".")[0],
};
