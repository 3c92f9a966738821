import { enclosingSymbols, ownerOf } from "../../code_symbols.ts";
import { isType } from "../../facts.ts";
import { FactsBuilder } from "../../facts_builder.ts";
import type { Language } from "../../language.ts";
import { isInsideOwner, markNamesakes } from "../shared/namespaces.ts";
import { reparse, withoutSplitBranches, wordsLeftOut } from "../shared/reparse.ts";
import { DECLARATIONS } from "./declarations.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { LIBRARY } from "./library.ts";
import { enclosingNamespaces, findImplicit, findNamespace, partFiles } from "./namespaces.ts";
import { compilesEveryFile, projectFolderOf, sharesInternals } from "./projects.ts";
import { STATEMENTS } from "./statements.ts";
import { TYPES } from "./types.ts";

const HANDLERS = { ...TYPES, ...EXPRESSIONS, ...STATEMENTS, ...DECLARATIONS };

/** C#. A generic type may share its name with a plain one, so it is in the method space, as generic methods are. */
export const csharp: Language = {
  name: "csharp",
  grammars: { ".cs": "csharp" },
  manifests: /\.csproj$|^Directory\.Build\.(props|targets)$/,
  library: LIBRARY,
  bareMembers: "all",
  overloads: true,
  typing: "nominal",
  spellsEverything: true,
  findModule: findNamespace,
  enclosingModules: enclosingNamespaces,
  findGlobal: findImplicit,
  extensionFiles: partFiles,

  extract(written) {
    const repaired = written.errors.length > 0 ? withoutSplitBranches(written.source) : written.source;
    const out = new FactsBuilder(reparse(written, repaired), HANDLERS);
    if (out.tree !== written) out.facts.opaqueWords = wordsLeftOut(written.source, repaired);
    out.visitChildren(out.tree.root);
    markNamesakes(out.facts);
    return out.facts;
  },

  sharedScope({ file, index }, project) {
    const [own, ...owners] = enclosingSymbols(file, index).map(({ definition }) => definition);
    const outermost = owners.at(-1) ?? own!;
    if (!isType(outermost) || outermost.visibility === "file" || !owners.every(({ partial }) => partial)) {
      return undefined;
    }
    if (!compilesEveryFile(file.path, project)) return undefined;
    return `${projectFolderOf(file.path, project)} ${outermost.overload}`;
  },

  canAccess(symbol, from, inherits, project) {
    const { visibility } = symbol.definition;
    if (visibility === "file") return symbol.file.path === from.file.path;
    if (visibility === "package") return sharesInternals(symbol.file.path, from.file.path, project);
    return !ownerOf(symbol) || isInsideOwner(symbol, from) || (visibility === "protected" && inherits());
  },
};
