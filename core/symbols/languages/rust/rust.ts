import { enclosingSymbols, ownerOf } from "../../code_symbols.ts";
import type { CodeSymbol, Language, Place, Project } from "../../language.ts";
import { folderOf, joinPath } from "../../paths.ts";
import { markAliasedTypes } from "../shared/aliases.ts";
import { factsOf } from "../shared/handlers.ts";
import { repeats } from "../shared/repeats.ts";
import { clashWithUse } from "./clash_with_use.ts";
import { crateRoot, findCrate, findModule, moduleFolder } from "./crates.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { ITEMS } from "./items.ts";
import { LIBRARY } from "./library.ts";
import { TYPES } from "./types.ts";
import { USES } from "./uses.ts";

const HANDLERS = { ...TYPES, ...EXPRESSIONS, ...ITEMS, ...USES };

/** Rust. A reference or a smart pointer has the members of what it points to, and an `impl` block is an extension. */
export const rust: Language = {
  name: "rust",
  grammars: { ".rs": "rust" },
  manifests: /^Cargo\.toml$/,
  library: LIBRARY,
  separator: "::",
  bareMembers: "none",
  typing: "nominal",
  findModule,
  findGlobal: findCrate,
  extensionFiles,
  clashes: clashWithUse,
  localFaults(node) {
    // A field may be set once under each `cfg`.
    const fields = node.type === "field_initializer_list" && !node.text.includes("#[") ? node.children : [];
    return repeats("field", fields.map((field) => field.field("field") ?? field));
  },
  // A crate's prelude may bring anything but the standard library's names.
  mayProvide: (wildcard, name) =>
    name.startsWith("std.") ? name.startsWith(`${wildcard.replace(/\.prelude$/, "")}.`) : !wildcard.startsWith("std."),

  extract(tree) {
    const facts = factsOf(tree, HANDLERS);
    markAliasedTypes(facts);
    return facts;
  },

  canAccess({ file, definition: { visibility, parent } }, from, _, project) {
    const roots = [file, from.file].map(({ path }) => crateRoot(path, project));
    if (roots[0] && roots[1] && roots[0] !== roots[1]) return false;
    const home = modulePath({ file, scope: parent });
    return visibility === "package" ||
      `${modulePath(from)}/`.startsWith(`${visibility === "parent" ? folderOf(home) : home}/`) || home === "";
  },

  // The rule also checks that both extend the same type.
  sharedScope(symbol, project) {
    const isInExtension = [symbol, ownerOf(symbol)].some((one) => one?.definition.kind === "extension");
    return isInExtension ? crateRoot(symbol.file.path, project) : undefined;
  },
};

/** An `impl` may be anywhere in the crate, but is nearly always beside its type or in a submodule. */
function extensionFiles({ file, definition: { name } }: CodeSymbol, project: Project): string[] {
  const folders = new Set([folderOf(file.path), moduleFolder(file.path)]);
  const nearby = [...folders].flatMap((folder) =>
    [...project.list(folder).keys()].map((child) => joinPath(folder, child))
  );
  const implementsIt = (path: string) =>
    project.text(path)?.match(/\bimpl\b[^{;]*/g)?.some((header) => header.includes(name));
  return project.mentioning([...project.changed, ...nearby].filter((path) => path.endsWith(".rs")), name).filter(
    implementsIt,
  );
}

/** A module's place, written as a folder. */
function modulePath({ file, scope }: Place): string {
  const inline = enclosingSymbols(file, scope).filter(({ definition }) => definition.kind === "module");
  return [moduleFolder(file.path), ...inline.reverse().map(({ definition }) => definition.name)].join("/");
}
