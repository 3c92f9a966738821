import { SPACE, TOP_LEVEL } from "../../facts.ts";
import type { Language } from "../../language.ts";
import { factsOf } from "../shared/handlers.ts";
import { DECLARATIONS } from "./declarations.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { LIBRARY } from "./library.ts";
import { findPackage, ownPackage } from "./packages.ts";
import { localFaults, STATEMENTS } from "./statements.ts";
import { TYPES } from "./types.ts";

const HANDLERS = { ...TYPES, ...EXPRESSIONS, ...STATEMENTS, ...DECLARATIONS };

/** Java. A package is a folder under each source root, and a class is found by its file's name. */
export const java: Language = {
  name: "java",
  grammars: { ".java": "java" },
  manifests: /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
  library: LIBRARY,
  bareMembers: "all",
  overloads: true,
  typing: "nominal",
  spellsEverything: true,
  findModule: findPackage,
  localFaults,
  enclosingModules: (file, project) => [ownPackage(file, project)],
  mayProvide: (wildcard, name) => name.slice(0, name.lastIndexOf(".")) === wildcard,
  extract: (tree) => factsOf(tree, HANDLERS),

  sharedScope({ file: { path, facts }, definition: { kind, parent } }) {
    const sourceRoot = /^(.*\/)?(java|src)\//.exec(path)?.[0];
    return kind !== "import" && parent === TOP_LEVEL && sourceRoot && facts.namespace
      ? sourceRoot + facts.namespace
      : undefined;
  },

  // A file may import a class twice, but not two classes of one name, nor one named like its own.
  clashes({ file, definition }, { file: otherFile, definition: other }) {
    const bothTypes = definition.space === SPACE.type && other.space === SPACE.type;
    if (definition.kind !== "import" || file !== otherFile || !bothTypes) return false;
    return other.kind !== "import" || definition.value !== other.value;
  },

  canAccess({ file, definition: { visibility } }, from, inherits) {
    if (visibility === "private" || visibility === "file") return file.path === from.file.path;
    return file.facts.namespace === from.file.facts.namespace || (visibility === "protected" && inherits());
  },
};
