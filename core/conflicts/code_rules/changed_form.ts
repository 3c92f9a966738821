import { mayHide, ownerOf } from "../../symbols/code_symbols.ts";
import { resultShapeOf } from "../../symbols/diff_symbols.ts";
import { isCallable, type TermId } from "../../symbols/facts.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import { familyOf } from "../../symbols/values.ts";
import type { Site, UseCheck } from "./code_rule.ts";
import { breakAt, quoted, resolve, scopeOf, spotOf, termOf } from "./sites.ts";

/** The definitions that a member use leads to, and how it reaches them. */
interface Access {
  targets: CodeSymbol[];
  through: "type" | "instance";
  isCalled: boolean;
  /** Whether the member holds a number, a text or a truth value. */
  isPlain: boolean;
}

/** One side makes a member static or not, or a method a property, and the other adds a use in the old form. */
export const changedForm: UseCheck = (use) => {
  const [before, after] = [accessAt(use.own), accessAt(use.merged)];
  const changed = before?.targets.map((target) => use.other.diffOf(target)).find((diff) => diff?.after)?.after;
  const became = before && after && changed && before.through === after.through && newForm(before, after);
  if (!became) return undefined;
  return breakAt(use, {
    scope: scopeOf(changed),
    change: spotOf(use.other, changed),
    did: `makes ${quoted(changed)} ${became}`,
    uses: "adds a use in the old form",
    fix: `adapt that line to \`${changed.definition.header}\``,
  });
};

function accessAt(site: Site): Access | undefined {
  const { file, reference } = site;
  const outer = termOf(site);
  const isCalled = reference.use === "call" && outer.op === "call";
  const id: TermId = isCalled ? outer.of : reference.term;
  const term = file.facts.terms[id]!;
  if (term.op !== "member" || (!isCalled && reference.use !== "name")) return undefined;
  const through = resolve(site, term.of).value.kind;
  const { targets, value } = resolve(site, id);
  const isMember = ({ file, definition: { kind, name } }: CodeSymbol) =>
    (kind === "method" || kind === "field") && !mayHide(file, name, true);
  if ((through !== "type" && through !== "instance") || targets.length === 0 || !targets.every(isMember)) {
    return undefined;
  }
  return { targets, through, isCalled, isPlain: /^(number|text|boolean)$/.test(familyOf(value) ?? "") };
}

/** What the member has become, if the old way of reaching it fails now. */
function newForm(before: Access, after: Access): string | undefined {
  const all = ({ targets }: Access, test: (symbol: CodeSymbol) => unknown) => targets.every(test);
  const isStatic = ({ definition }: CodeSymbol) => definition.static;
  const isNotStatic = ({ definition }: CodeSymbol) => !definition.static;
  const isMethod = ({ definition }: CodeSymbol) => isCallable(definition);
  const { language } = after.targets[0]!.file;
  // A class that was ported to another language may offer the old form in ways that its facts do not show.
  if (language !== before.targets[0]!.file.language) return undefined;
  const { typing } = language;
  // In a language with separate names for statics, a supertype may still have the member in its old form.
  const standsAlone = typing !== "structural" || all(after, (one) => !ownerOf(one)?.definition.supertypes?.length);
  // A method that is only named, as in `Type::method`, may be either.
  const isReached = after.isCalled || !after.targets.some(isMethod);
  if (after.through === "type" && standsAlone && isReached && all(before, isStatic) && all(after, isNotStatic)) {
    return "a member of instances";
  }
  const needsType = typing === "structural" && after.through === "instance" && standsAlone;
  if (needsType && all(before, isNotStatic) && all(after, isStatic)) return "static";
  const isProperty = all(after, ({ definition }) => definition.kind === "field" && !definition.parameters);
  // A getter that gives what the method gave cannot be what the old call is meant to call.
  const [old, now] = [before.targets[0]!, after.targets[0]!];
  const isGetter = /\b(def|get) /.test(now.definition.header) && resultShapeOf(old) === resultShapeOf(now);
  return after.isCalled && (after.isPlain || isGetter) && isProperty && all(before, isMethod)
    ? "a property"
    : undefined;
}
