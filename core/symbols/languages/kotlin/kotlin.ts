import { ownerOf } from "../../code_symbols.ts";
import { TOP_LEVEL } from "../../facts.ts";
import { FactsBuilder } from "../../facts_builder.ts";
import type { Language } from "../../language.ts";
import { isInsideOwner } from "../shared/namespaces.ts";
import { reparse } from "../shared/reparse.ts";
import { DECLARATIONS } from "./declarations.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { IMPORTS } from "./imports.ts";
import { namesForJava } from "./java_view.ts";
import { LIBRARY } from "./library.ts";
import { findPackage, ownPackage } from "./packages.ts";
import { repair } from "./repair.ts";
import { listSealedCases } from "./sealed_cases.ts";
import { STATEMENTS } from "./statements.ts";
import { TYPES } from "./types.ts";

const HANDLERS = { ...TYPES, ...IMPORTS, ...EXPRESSIONS, ...STATEMENTS, ...DECLARATIONS };

/** The folder of a build module, and that of a source set in it. */
const SOURCE_SET = /^(.*?)(^|\/)src\/(\w+\/(?=kotlin\/|java\/))?/;

/** Kotlin. A package's classes may be written in Java, and a companion's members count as its class's. */
export const kotlin: Language = {
  name: "kotlin",
  grammars: { ".kt": "kotlin" },
  family: "java",
  library: LIBRARY,
  bareMembers: "all",
  overloads: true,
  typing: "nominal",
  findModule: findPackage,
  enclosingModules: (file, project) => [ownPackage(file, project)],

  extract(written) {
    const out = new FactsBuilder(
      written.errors.length > 0 ? reparse(written, `${repair(written.source)}\n`) : written,
      HANDLERS,
    );
    out.visitChildren(out.tree.root);
    listSealedCases(out);
    out.facts.opaqueWords.push(...namesForJava(out.facts, written.source));
    return out.facts;
  },

  sharedScope({ file: { path, facts }, definition: { kind, parent, name, visibility } }) {
    const isShared = kind !== "import" && parent === TOP_LEVEL && name !== "main" && visibility !== "file";
    const sourceSet = SOURCE_SET.exec(path)?.[0];
    return isShared && (sourceSet || facts.namespace) ? `${sourceSet} ${facts.namespace}` : undefined;
  },

  canAccess(symbol, from, inherits) {
    const { visibility } = symbol.definition;
    if (visibility === "package") {
      return SOURCE_SET.exec(symbol.file.path)?.[1] === SOURCE_SET.exec(from.file.path)?.[1] ||
        !from.file.path.endsWith(".kt");
    }
    if (!ownerOf(symbol)) return symbol.file.path === from.file.path;
    return isInsideOwner(symbol, from) || (visibility === "protected" && inherits());
  },
};
