import { ownerOf } from "../../code_symbols.ts";
import { SPACE } from "../../facts.ts";
import type { CodeSymbol, FollowImport, Project } from "../../language.ts";

/** Whether a `use` and another item of its module fill the same namespace. */
export function clashWithUse(brought: CodeSymbol, other: CodeSymbol, project: Project, follow: FollowImport): boolean {
  const { kind, parent, redefinition, conditional } = brought.definition;
  if (kind !== "import" || brought.file !== other.file || parent !== other.definition.parent) return false;
  if (!redefinition || !other.definition.redefinition || conditional || other.definition.conditional) return false;
  // The blocks of a function are scopes of their own, which facts do not tell apart.
  if ((ownerOf(brought)?.definition.kind ?? "module") !== "module") return false;
  return (spacesOf(brought, project, follow) & spacesOf(other, project, follow)) !== 0;
}

/** The namespaces that a name is certain to fill. From another crate it may be only a macro, as `thiserror::Error` is. */
function spacesOf(symbol: CodeSymbol, project: Project, follow: FollowImport): number {
  const { kind, space } = symbol.definition;
  if (kind !== "import" || space !== SPACE.any) return space;
  const { targets, external } = follow(symbol);
  if (external) return /^std\.(?!prelude\.).*\.[A-Z][a-z]\w*$/.test(external) ? SPACE.type : SPACE.none;
  const items = targets.filter(({ file, definition }) =>
    !definition.conditional && definition.kind !== "macro" && !project.text(file.path)?.includes("#[proc_macro")
  );
  // A tuple struct with a private field is imported as a type alone.
  return items.reduce((all, { definition }) => all | (definition.space & SPACE.type || definition.space), 0);
}
