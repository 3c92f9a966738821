import { numberScenarios } from "./number_scenarios.ts";
import type { Converted, Source } from "./source.ts";
import { Ids } from "./steps.ts";

/** Reads a Spec Kit feature. Its acceptance scenarios become criteria; if it has none, its requirements do. */
export function readSpecKit(source: Source): Converted {
  const original = (source.read("spec.md") ?? "").replace(/^( *# +)Feature Specification: *(?=\S)/im, "$1");
  const ids = new Ids(original), scenarios = numberScenarios(original, ids);
  const { text, stories } = scenarios.count > 0
    ? scenarios
    : numberScenarios(original, ids, ({ kind, text }) => kind === "item" && /^\W*(FR|RF)-\d/i.test(text));
  return {
    spec: text,
    stories,
    plan: source.read("plan.md"),
    tasks: source.read("tasks.md"),
    research: source.files.filter((file) => /^research\.md$/i.test(file)),
    contracts: source.files.filter((file) =>
      /^data-model\.md$|^contracts\/.*\.(md|ya?ml|json|graphql|proto|sql|ts)$/i.test(file)
    ),
    warnings: scenarios.count > 0 ? [] : ["It has no acceptance scenarios, so its requirements are the criteria."],
  };
}
