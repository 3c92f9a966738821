import { TOP_LEVEL } from "../../facts.ts";
import type { Language, SourceFile } from "../../language.ts";
import { folderOf } from "../../paths.ts";
import { markAliasedTypes } from "../shared/aliases.ts";
import { factsOf } from "../shared/handlers.ts";
import { DECLARATIONS } from "./declarations.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { LIBRARY } from "./library.ts";
import { findModule, packageFiles, packageOf } from "./packages.ts";
import { localFaults, STATEMENTS } from "./statements.ts";
import { TYPES } from "./types.ts";

const HANDLERS = { ...TYPES, ...EXPRESSIONS, ...STATEMENTS, ...DECLARATIONS };
const PLATFORM_SUFFIX = /_(linux|darwin|windows|unix|js|wasm|wasip1|plan9|solaris|aix|\w*bsd|amd64|arm\w*|386)[._]/;

/** Go. A package is a folder, and a type has an interface if it has its methods. */
export const go: Language = {
  name: "go",
  grammars: { ".go": "go" },
  manifests: /^go\.(mod|work)$/,
  library: LIBRARY,
  bareMembers: "none",
  typing: "implicit",
  refusesUnusedImports: true,
  findModule,
  localFaults,
  enclosingModules: (file, project) => [packageOf(file, project)],
  extensionFiles: ({ file }, project) => packageFiles(folderOf(file.path), true, project),
  canAccess: ({ file }, from) => folderOf(file.path) === folderOf(from.file.path),

  extract(tree) {
    const facts = factsOf(tree, HANDLERS);
    markAliasedTypes(facts);
    // Files with different build constraints may each define a name.
    const constraint = tree.comments.find(({ text }) => /^\/\/(go:build| \+build) /.test(text))?.text.trim();
    for (const definition of constraint ? facts.definitions : []) {
      definition.overload = constraint;
      definition.conditional = definition.parent === TOP_LEVEL;
    }
    return facts;
  },

  sharedScope: ({ file, definition }) => definition.kind === "import" ? undefined : buildOf(file),

  // An import belongs to one file, but no other file of the package may declare its name.
  clashes: ({ file, definition }, other) =>
    definition.kind === "import" && other.definition.kind !== "import" && !!other.definition.redefinition &&
    definition.overload === other.definition.overload && !!buildOf(file) && buildOf(file) === buildOf(other.file) &&
    // The name of an import is a guess from its path, until the file uses it.
    file.facts.terms.some((term) => term.op === "name" && term.name === definition.name),
};

/** Equal for files that are compiled together, and undefined for one that the go tool ignores. */
function buildOf({ path, facts }: SourceFile): string | undefined {
  if (/(^|\/)(testdata\/|[_.])/.test(path)) return undefined;
  return `${folderOf(path)} ${facts.namespace} ${PLATFORM_SUFFIX.exec(path)?.[1]}`;
}
