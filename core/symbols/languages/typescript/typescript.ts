import { enclosingSymbols, ownerOf } from "../../code_symbols.ts";
import { TOP_LEVEL } from "../../facts.ts";
import { foldersAbove, joinPath } from "../../paths.ts";
import type { Language } from "../../language.ts";
import { factsOf } from "../shared/handlers.ts";
import { CALLS } from "./calls.ts";
import { CLASSES } from "./classes.ts";
import { DECLARATIONS } from "./declarations.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { findModule } from "./find_module.ts";
import { IMPORTS_AND_EXPORTS } from "./imports_and_exports.ts";
import { LIBRARY } from "./library.ts";
import { LITERALS } from "./literals.ts";
import { checksNulls } from "./manifests.ts";
import { localFaults, STATEMENTS } from "./statements.ts";
import { TYPES } from "./types.ts";

const HANDLERS = {
  ...TYPES,
  ...EXPRESSIONS,
  ...CALLS,
  ...LITERALS,
  ...STATEMENTS,
  ...DECLARATIONS,
  ...CLASSES,
  ...IMPORTS_AND_EXPORTS,
};

/** TypeScript and JavaScript, which import each other and so are one language here. */
export const typescript: Language = {
  name: "typescript",
  grammars: {
    ".ts": "typescript",
    ".mts": "typescript",
    ".cts": "typescript",
    ".tsx": "tsx",
    ".js": "javascript",
    ".mjs": "javascript",
    ".cjs": "javascript",
    ".jsx": "javascript",
  },
  manifests: /^(package\.json|[tj]sconfig.*\.json|deno\.jsonc?|pnpm-workspace\.yaml)$/,
  library: LIBRARY,
  bareMembers: "none",
  typing: "structural",
  findModule,
  localFaults,
  checksAbsence: ({ path }, project) => checksNulls(path, project),

  repair: (source) =>
    source.replace(/\bexport type(?= \*)/g, "export     ")
      // The grammar takes the `<` that starts a call signature as continuing the line before.
      .replace(/(?<=[\w>)\]}/])(\r?\n(?:\r?\n)?[ \t]*)[ \t](?=<\s*[A-Z])/g, "$1;"),
  extract: (tree) => factsOf(tree, HANDLERS),

  // The compiler refuses an index file that passes on one name from two modules.
  sharedScope({ file, definition: { name, parent, visibility, kind } }, project) {
    if (kind === "export" || parent !== TOP_LEVEL || visibility === "file" || name === "default") return undefined;
    return foldersAbove(file.path).map((folder) => joinPath(folder, "index.ts")).find((path) => {
      const index = project.file(path);
      return index && !index.facts.definitions.some((one) => one.name === name) &&
        index.facts.wildcards.some(({ from }) => {
          const module = index.facts.terms[from]!;
          return module.op === "module" && findModule(module.name, index, project)?.name === file.path;
        });
    });
  },

  canAccess(symbol, from, inherits) {
    const { visibility } = symbol.definition;
    if (visibility === "private") return enclosingSymbols(from.file, from.scope).includes(ownerOf(symbol)!);
    return visibility !== "protected" || inherits();
  },
};
