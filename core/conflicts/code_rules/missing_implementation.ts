import { membersOf, nameOf } from "../../symbols/code_symbols.ts";
import { requiredMembers, type Unmet, unmetInterface, unmetSupertypes } from "../../symbols/contracts.ts";
import { isCallable } from "../../symbols/facts.ts";
import { inheritsFrom, instanceOf, layersOf } from "../../symbols/hierarchy.ts";
import type { Value } from "../../symbols/values.ts";
import type { NewUse, Site, UseCheck } from "./code_rule.ts";
import { breakAt, changeSpot, flowsAt, quoted, resolve, scopeOf, spotOf } from "./sites.ts";

/** One side adds or changes a member that implementers must have, and the other adds an implementer. */
export const missingImplementation: UseCheck = (use) => {
  const unmet = unmetAt(use.merged);
  if (unmet.length === 0) return undefined;
  const already = unmetAt(use.own);
  // A value that already lacks something is not what it was taken for, so nothing follows from it.
  if (already.length > 0 && (use.own.reference.use !== "implement" || !use.own.file.language.typing)) {
    return undefined;
  }
  const excused = new Set(already.map(({ requirement }) => requirement.definition.name));
  const fresh = unmet.filter(({ requirement }) => !excused.has(requirement.definition.name));
  const first = fresh.find(({ proved }) => proved) ?? fresh[0];
  if (!first) return undefined;
  const names = [...new Set(fresh.map(({ requirement }) => quoted(requirement)))].join(", ");
  const { requirement, attempt } = first;
  const isCalled = (name: string) => use.other.newReferences.some(({ reference }) => reference.name === name);
  const changed = attempt && use.other.diffs.find(({ after }) => after && nameOf(after) === nameOf(attempt))?.after;
  if (changed && use.own.reference.use !== "implement") {
    return breakAt(use, {
      scope: scopeOf(changed),
      change: spotOf(use.other, changed),
      did: `changes ${quoted(changed)}`,
      uses: `adds a value that no longer has the ${names} it needs`,
      fix: `adapt that line to \`${changed.definition.header}\``,
      proved: first.proved,
    });
  }
  return breakAt(use, {
    scope: scopeOf(requirement),
    change: changeSpot(use, requirement),
    did: attempt
      ? `changes the signature required for ${names}`
      : `changes the code so that implementers need ${names}`,
    uses: attempt ? `adds ${quoted(attempt)} with the old one` : "adds an implementer without it",
    fix: `implement \`${requirement.definition.header}\` there`,
    // Leaving a stub as it is does no harm until something calls it.
    proved: first.proved && isMeantAsConcrete(use) &&
      (!requirement.definition.stub || isCalled(requirement.definition.name)),
  });
};

/** Where only making an object fails, a class must be made, or show by meeting its old requirements that it will be. */
function isMeantAsConcrete({ own, user }: NewUse): boolean {
  const { reference, resolver, file } = own;
  const [type] = resolve(own).targets;
  if (file.language.checksClasses !== "on construction" || reference.use !== "implement" || !type) return true;
  if (user.newReferences.some(({ reference: { use, name } }) => use === "call" && name === reference.name)) return true;
  const isExtended = user.diffs.some(({ after }) => after && after !== type && inheritsFrom(resolver, after, type));
  return !isExtended && layersOf(resolver, instanceOf(type), []).flatMap(({ symbol }) => membersOf(symbol))
    .some(({ definition }) => definition.required && reference.members.includes(definition.name));
}

function unmetAt(site: Site): Unmet[] {
  if (site.reference.use !== "implement") {
    return flowsAt(site).flatMap(({ actual, expected }) =>
      expected.length === 1 ? unmetBy(site, actual, expected[0]!) : []
    );
  }
  const [type] = resolve(site).targets;
  return type && !type.definition.abstract ? unmetSupertypes(site.resolver, instanceOf(type)) : [];
}

function unmetBy({ resolver, file: { language } }: Site, actual: Value, expected: Value): Unmet[] {
  const contract = expected.kind === "typeVariable" ? expected.bound : expected;
  if (contract.kind !== "instance" || contract.symbol.definition.kind !== "interface") return [];
  if ((actual.kind === "signature" || actual.kind === "functions") && language.overloads) {
    // A function literal implements one method, so a second is one too many.
    const methods = requiredMembers(resolver, contract).map(({ symbol }) => symbol)
      .filter(({ definition }) => isCallable(definition) && !language.library.universalMembers.has(definition.name));
    return methods.length > 1 ? methods.map((requirement) => ({ requirement, proved: true })) : [];
  }
  const isImplicit = language.typing !== "nominal" && actual.kind === "instance" && !actual.symbol.file.builtIn;
  return isImplicit ? unmetInterface(resolver, actual, contract) : [];
}
