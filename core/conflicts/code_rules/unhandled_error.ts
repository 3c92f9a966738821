import { layersOf } from "../../symbols/hierarchy.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import { describe, type Value } from "../../symbols/values.ts";
import type { Site, UseCheck } from "./code_rule.ts";
import { breakAt, changeSpot, fittingOverloads, quoted, scopeOf } from "./sites.ts";

/** One side makes a method throw a checked error, and the other adds a call that neither catches nor declares any. */
export const unhandledError: UseCheck = (use) => {
  const { file, reference } = use.merged;
  if (reference.use !== "call" || !file.facts.definitions[reference.scope]?.handlesNoErrors) return undefined;
  const thrown = thrownAt(use.merged);
  if (!thrown || thrownAt(use.own)) return undefined;
  const error = `\`${describe(thrown.error)}\``;
  return breakAt(use, {
    scope: scopeOf(thrown.callee),
    change: changeSpot(use, thrown.callee),
    did: `makes ${quoted(thrown.callee)} throw ${error}`,
    uses: "adds a call that does not handle it",
    fix: `catch or declare ${error} there`,
  });
};

/** A checked error that a call throws, whichever overload it means. */
function thrownAt(site: Site): { callee: CodeSymbol; error: Value } | undefined {
  const { resolver, file: { language } } = site;
  const isChecked = (error: Value) =>
    error.kind === "instance" &&
    layersOf(resolver, error, []).some(({ symbol: { file, definition } }) =>
      file.builtIn && language.library.checkedErrors?.has(definition.name)
    );
  const thrown = fittingOverloads(site).map(({ symbol: callee }) => {
    const error = callee.definition.throws?.map((term) => resolver.evaluate(callee.file, term)).find(isChecked);
    return error && { callee, error };
  });
  return thrown.every(Boolean) ? thrown[0] : undefined;
}
