import { enclosingSymbols, ownerOf } from "../../code_symbols.ts";
import { FactsBuilder } from "../../facts_builder.ts";
import type { Language, Place } from "../../language.ts";
import { folderOf } from "../../paths.ts";
import { crateRoot, findCrate, findModule, moduleFolder } from "./crates.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { ITEMS } from "./items.ts";
import { LIBRARY } from "./library.ts";
import { TYPES } from "./types.ts";
import { USES } from "./uses.ts";

const HANDLERS = { ...TYPES, ...EXPRESSIONS, ...ITEMS, ...USES };

/** Rust. A reference or a smart pointer is as good as what it points to, and an `impl` block is an extension. */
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
  extensionFiles: (_, project) => project.changed.filter((path) => path.endsWith(".rs")),
  // A crate's prelude may bring anything but the standard library's names.
  mayProvide: (wildcard, name) =>
    name.startsWith("std.") ? name.startsWith(`${wildcard.replace(/\.prelude$/, "")}.`) : !wildcard.startsWith("std."),

  extract(tree) {
    const out = new FactsBuilder(tree, HANDLERS);
    out.visitChildren(tree.root);
    return out.facts;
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

/** A module's place, written as a folder. */
function modulePath({ file, scope }: Place): string {
  const inline = enclosingSymbols(file, scope).filter(({ definition }) => definition.kind === "module");
  return [moduleFolder(file.path), ...inline.reverse().map(({ definition }) => definition.name)].join("/");
}
