import { enclosingSymbols, membersOf, ownerOf } from "../../code_symbols.ts";
import { isType } from "../../facts.ts";
import type { Language } from "../../language.ts";
import { c } from "../c/c.ts";
import { PREPROCESSOR } from "../c/preprocessor.ts";
import { localFaults, STATEMENTS } from "../c/statements.ts";
import { factsOf } from "../shared/handlers.ts";
import { isInsideOwner, markNamesakes } from "../shared/namespaces.ts";
import { reparse } from "../shared/reparse.ts";
import { CLASSES } from "./classes.ts";
import { DECLARATIONS } from "./declarations.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { isCppHeader } from "./is_cpp_header.ts";
import { LIBRARY } from "./library.ts";
import { repairMacros, withoutClassMacros } from "./macros.ts";
import { NAMES } from "./names.ts";
import { enclosingNamespaces, findModule } from "./visible_files.ts";

const HANDLERS = { ...PREPROCESSOR, ...NAMES, ...EXPRESSIONS, ...STATEMENTS, ...DECLARATIONS, ...CLASSES };

/** C++. A file sees the namespaces of what it includes, and a pointer or a reference is as good as what it holds. */
export const cpp: Language = {
  name: "cpp",
  grammars: { ".cpp": "cpp", ".cc": "cpp", ".cxx": "cpp", ".hpp": "cpp", ".hh": "cpp", ".hxx": "cpp" },
  family: c.name,
  claims: (path, source) => path.endsWith(".h") && isCppHeader(source),
  manifests: c.manifests,
  library: LIBRARY,
  separator: "::",
  bareMembers: "all",
  overloads: true,
  repair: repairMacros,
  localFaults,
  findModule,
  enclosingModules: enclosingNamespaces,
  sharedScope: c.sharedScope,

  extract(written) {
    const facts = factsOf(reparse(written, withoutClassMacros(written.source)), HANDLERS);
    markNamesakes(facts);
    return facts;
  },

  canAccess(symbol, from) {
    const owner = ownerOf(symbol);
    // A macro in the class may declare friends.
    if (!owner || owner.definition.wrappers || isInsideOwner(symbol, from)) return true;
    const around = enclosingSymbols(from.file, from.scope).map(({ definition }) => definition);
    const friends = membersOf(owner).filter(({ definition }) => definition.kind === "import" && !definition.space);
    if (friends.some(({ definition }) => around.some(({ name }) => name === definition.name))) return true;
    return symbol.definition.visibility === "protected" &&
      around.some((one) => (isType(one) || one.kind === "extension") && one.supertypes?.length);
  },
};
