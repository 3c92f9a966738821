import { enclosingSymbols, mayHide } from "../../code_symbols.ts";
import { type Definition, isCallable, SPACE } from "../../facts.ts";
import type { CodeSymbol, Project, SourceFile } from "../../language.ts";
import { findInclude } from "./includes.ts";

/** Whether a file declares a name in a way that the declaration in a header which it includes rules out. */
export function clashThroughInclude(brought: CodeSymbol, other: CodeSymbol, project: Project): boolean {
  return brought.file !== other.file && [brought, other].every(isCertain) &&
    disagree(brought.definition, other.definition) && includes(other.file, brought.file.path, project);
}

/** Whether a declaration is at file scope in every build. A macro may be meant to replace a name. */
function isCertain({ file, definition }: CodeSymbol): boolean {
  return definition.kind !== "macro" && !definition.conditional && !mayHide(file, definition.name, true) &&
    !enclosingSymbols(file, definition.parent).some((around) => isCallable(around.definition)) &&
    definition.kind !== "field";
}

function disagree(first: Definition, second: Definition): boolean {
  if (!(first.space & second.space & (SPACE.type | SPACE.value))) return false;
  if (first.kind !== second.kind || (first.redefinition === "fails" && second.redefinition === "fails")) return true;
  if (first.visibility === "public" && /^static\b/.test(second.header)) return true;
  return !!first.parameters && !!second.parameters && first.parameters.length !== second.parameters.length;
}

/** Whether a file includes a header under no condition, directly or through others. */
function includes(start: SourceFile, header: string, project: Project): boolean {
  const reached = new Set([start.path]);
  for (const path of reached) {
    const file = project.file(path);
    // Only an include that always counts is a reference.
    for (const { term: id } of file?.facts.references ?? []) {
      const term = file!.facts.terms[id]!;
      const module = term.op === "module" ? findInclude(term.name, file!, project) : undefined;
      if (module?.kind === "module") reached.add(module.name);
    }
    if (reached.has(header)) return true;
  }
  return false;
}
