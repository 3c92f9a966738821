// What the rules about names that stop resolving have in common.
import type { Project, SourceFile } from "../../symbols/language.ts";
import { mayHide, ownerOf, symbolsNamed } from "../../symbols/code_symbols.ts";
import { isCallable } from "../../symbols/facts.ts";
import type { Doubt, Resolution } from "../../symbols/values.ts";
import type { NewUse, Site } from "./code_rule.ts";
import { mayBeExtension, resolve, termOf } from "./sites.ts";

/** A name that means something on its own side and nothing in the merge. */
export interface LostName {
  was: Resolution;
  /** False if something out of view may supply it in the merge. */
  proved: boolean;
}

/** Tells whether a use lost its name. */
export function lostName(use: NewUse): LostName | undefined {
  const { own, merged } = use;
  if (own.reference.use !== "name") return undefined;
  const was = resolve(own);
  if (was.status !== "found") return undefined;
  const { status, doubts } = resolve(merged);
  if (status !== "missing") return undefined;
  const sources = doubts.filter((doubt) => maySupply(doubt, was, use));
  // Trading an import for a wildcard is routine, and a supertype that was lost is reported where it is named.
  const isNewlyUnknown = ({ name, unresolved }: Doubt) =>
    unresolved && (editsUnreadFile(use) || !doubtsAt(own).some((old) => old.name === name));
  if (sources.some((doubt) => doubt.source === "wildcard" || doubt.source === "global" || isNewlyUnknown(doubt))) {
    return undefined;
  }
  return {
    was,
    proved: sources.length === 0 && !otherSideDoesWithout(use, was) && !mayBePatchedIn(use, was) &&
      !mayComeFromBlanket(use) && !mayBeMoving(use, was),
  };
}

/** What was in a file that the other side removed may be on its way into a new file that is still half typed. */
function mayBeMoving({ other }: NewUse, { targets: [target] }: Resolution): boolean {
  const { changes } = other.side;
  return changes.some(({ path, before }) => !before && other.untrusted.has(path)) &&
    changes.some(({ path, after }) => !after && path === target?.file.path);
}

/** An extension of a type variable gives its interface's methods to types that it never names. */
function mayComeFromBlanket({ own, other }: NewUse): boolean {
  return other.diffs.some(({ after }) =>
    after?.definition.kind === "extension" && symbolsNamed(after.file, own.reference.name).length > 0 &&
    /^[A-Z]$/.test(after.definition.name)
  );
}

/** What the other side adds to a file that the using side left half-typed is out of view in both versions. */
function editsUnreadFile({ user, other }: NewUse): boolean {
  return !user.untrusted.isDisjointFrom(other.changed);
}

function maySupply(doubt: Doubt, was: Resolution, { own, other }: NewUse): boolean {
  if (doubt.source === "interface") return false;
  const [target] = was.targets;
  // A stand-in is removed because the built-in takes over, but losing an import or a rename leaves the wrong one.
  if (doubt.source === "global") return !target || (!!other.diffOf(target) && !other.diffOf(target)!.after);
  const external = was.external ?? (was.value.kind === "external" ? was.value.name : undefined);
  if (doubt.source === "wildcard" && external) return own.file.language.mayProvide?.(doubt.name, external) ?? true;
  if (!doubtsAt(own).some(({ name }) => name === doubt.name)) return true;
  // A definition under a condition is often a stand-in for one that only some systems have.
  if (doubt.source === "wildcard" && target?.definition.conditional) return !other.diffOf(target)?.relocated;
  // What was there all along cannot have the name too, unless the lost member was an override of it.
  if (doubt.source === "wildcard" || !target || !ownerOf(target)) return false;
  const { definition } = target;
  const { typing } = own.file.language;
  const canOverride = isCallable(definition) ||
    (definition.kind === "field" && typing !== "nominal" && typing !== "implicit");
  return !!definition.overrides ||
    (canOverride && definition.visibility !== "private" && !other.diffOf(target)?.relocated);
}

/** Everything out of view that a lookup at a site passes, found by looking for a name that nothing has. */
function doubtsAt(site: Site): Doubt[] {
  const term = termOf(site);
  return "name" in term ? site.resolver.resolveTerm(site.file, { ...term, name: "<none>" }).doubts : [];
}

/** If the other side drops a name from a file and goes on using it there, it has a source that is not in view. */
function otherSideDoesWithout({ merged, other }: NewUse, was: Resolution): boolean {
  const { name } = merged.reference;
  // An extension method may have given way to a library's, which any of its files may use.
  if (mayBeExtension(merged)) {
    const isUnmet = (file: SourceFile) =>
      file.facts.references.some((reference) =>
        reference.use === "name" && reference.name === name &&
        merged.resolver.resolve(file, reference.term).targets.length === 0
      );
    return !other.diffOf(was.targets[0])?.after && !!was.targets[0]?.definition.receiver &&
      other.files.values().some(({ after }) => after && isUnmet(after));
  }
  const file = other.files.get(merged.file.path)?.after;
  if (!file || termOf(merged).op !== "name" || symbolsNamed(file, name).length > 0) return false;
  return file.facts.references.some((reference) => {
    const term = file.facts.terms[reference.term]!;
    return term.op === "name" && term.name === name && merged.resolver.resolveTerm(file, term).status === "missing";
  });
}

/** Where members can be added at run time, a side may now set this one from elsewhere, or be typing that. */
function mayBePatchedIn({ own, user, other }: NewUse, { targets: [target] }: Resolution): boolean {
  const { typing } = own.file.language;
  if (!target || !ownerOf(target) || typing === "nominal" || typing === "implicit") return false;
  const { name } = target.definition;
  const isRenamed = other.diffOf(target)?.relocated;
  if (!isRenamed && other.gaps.some(({ reason }) => reason === "syntax error")) return true;
  const sets = (project: Project, file: SourceFile | undefined) =>
    !!file &&
    (mayHide(file, name, true) || (!isRenamed && project.text(file.path)!.replaceAll("'", '"').includes(`"${name}",`)));
  return [other, user].some((side) =>
    side.files.values().some(({ path, before, after }) =>
      // Where the use itself is, an assignment is more likely a second use.
      (side === other || path !== own.file.path) && sets(side.project, after) && !sets(side.baseProject, before)
    )
  );
}
