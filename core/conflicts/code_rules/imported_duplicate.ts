import { symbolsNamed } from "../../symbols/code_symbols.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import { Resolver } from "../../symbols/resolver.ts";
import { settleEach } from "../../symbols/settle.ts";
import type { Break, PairCheck } from "./code_rule.ts";
import { rivalsIn, scopedName } from "./duplicate_definition.ts";
import { quoted, scopeOf, spotOf } from "./sites.ts";

/** One side brings a name into a scope by an import or through a header, and the other gives it a second meaning. */
export const importedDuplicate: PairCheck = async (pair) => {
  const { left, right } = pair;
  const candidates = rivalsIn(pair).filter(([{ file: { language } }, other]) =>
    language.clashes && language === other.file.language
  );
  if (candidates.length === 0) return [];
  const { resolver } = await pair.merged();
  const alone = [left, right].map(({ project }) => new Resolver(project));
  const breaks = await settleEach(candidates, ([one, other]): Break[] => {
    if (!clashIn(resolver, one, other) || alone.some((side) => clashIn(side, one, other))) return [];
    const does = ({ file, definition }: CodeSymbol) =>
      `${definition.kind === "import" ? "imports" : "declares"} ${quoted(one)} in ${file.path}`;
    return [{
      severity: "HIGH",
      scope: scopeOf(one),
      spots: [spotOf(right, other), spotOf(left, one)],
      explanation: `${left.name} ${does(one)} and ${right.name} ${does(other)}, which together are an error.`,
      suggestion: `${right.name} should use the ${quoted(one)} of ${left.name}, or give its own another name.`,
    }];
  });
  return breaks.flat();
};

/** Whether one version of the project has clashing symbols where these two are. */
function clashIn(resolver: Resolver, one: CodeSymbol, other: CodeSymbol): boolean {
  const { project } = resolver;
  const versionsOf = (like: CodeSymbol) => {
    const file = project.file(like.file.path);
    return (file ? symbolsNamed(file, like.definition.name) : []).filter((it) => scopedName(it) === scopedName(like));
  };
  const follow = ({ file, definition }: CodeSymbol) => resolver.resolve(file, definition.value);
  const clashes = (a: CodeSymbol, b: CodeSymbol) => a !== b && a.file.language.clashes?.(a, b, project, follow);
  return versionsOf(one).some((a) => versionsOf(other).some((b) => clashes(a, b) || clashes(b, a)));
}
