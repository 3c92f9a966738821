import { ownerOf } from "../../code_symbols.ts";
import { isCallable, isType, TOP_LEVEL } from "../../facts.ts";
import type { Language } from "../../language.ts";
import { isTestPath } from "../../paths.ts";
import { withoutGuardedUses } from "../shared/guarded_uses.ts";
import { factsOf } from "../shared/handlers.ts";
import { isInsideOwner, markNamesakes, namespaceOf } from "../shared/namespaces.ts";
import { enclosingNamespaces, findModule, packageOf } from "./autoload.ts";
import { DECLARATIONS } from "./declarations.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { BUILT_IN_FUNCTION, LIBRARY } from "./library.ts";
import { NAMES, testedNames } from "./names.ts";

const HANDLERS = { ...NAMES, ...EXPRESSIONS, ...DECLARATIONS };

/** PHP. Classes and their constants are in the type space, and properties and other constants in the value space. */
export const php: Language = {
  name: "php",
  grammars: { ".php": "php" },
  manifests: /^composer\.json$/,
  library: LIBRARY,
  separator: "::",
  bareMembers: "none",
  checksClasses: "on loading",
  ignoresCase: (definition) => isCallable(definition) || isType(definition),
  findModule,
  enclosingModules: enclosingNamespaces,
  findGlobal: (name) => BUILT_IN_FUNCTION.test(name) ? { kind: "external", name } : undefined,

  extract(tree) {
    const facts = factsOf(tree, HANDLERS);
    markNamesakes(facts);
    return withoutGuardedUses(facts, testedNames(tree.source));
  },

  sharedScope({ file, definition }, project) {
    // Scripts and fixtures that are never loaded together may share names.
    const namespace = definition.parent === TOP_LEVEL && definition.kind !== "import" && !isTestPath(file.path) &&
      namespaceOf(definition, file.facts);
    return namespace ? `${packageOf(file, project)} ${namespace} ${isType(definition)}` : undefined;
  },

  canAccess(symbol, from, inherits) {
    const owner = ownerOf(symbol)?.definition;
    // A magic method takes over where a member is out of reach, and a trait's members become its user's own.
    if (!owner || owner.open || isInsideOwner(symbol, from)) return true;
    return (symbol.definition.visibility === "protected" || /\btrait\b/.test(owner.header)) && inherits();
  },
};
