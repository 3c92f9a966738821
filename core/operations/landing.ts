import * as v from "valibot";
import { STRATEGIES } from "../config/settings.ts";
import { latestChangeset } from "../coordination/changesets.ts";
import { transact } from "../coordination/workspace.ts";
import { list, name, word } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { findFeature, openFeatures } from "../pipeline/features.ts";
import { Id } from "./inputs.ts";
import { defineOperation } from "./operation.ts";

/** Lands accepted work. */
export const land = defineOperation({
  name: "land",
  description: "Merge accepted ChangeSets (default: all) if the checks pass on the result. The operator must allow it.",
  access: "anyone",
  effect: "write",
  input: {
    changeset_ids: v.optional(list(Id, 1000)),
    dry_run: v.optional(v.boolean()),
    into: v.optional(name()),
    strategy: v.optional(word(STRATEGIES)),
    push: v.optional(v.boolean()),
    remote: v.optional(name()),
  },
  operatorFields: ["into", "strategy", "push", "remote"],
  async run(workspace, input) {
    if (workspace.caller === "agent" && !input.dry_run && !workspace.config.get("landing.agents_may_land")) {
      throw new FmgError(
        "FORBIDDEN",
        'Agents may not land here. Ask the operator to run "fmg land", or to set landing.agents_may_land.',
      );
    }
    if (input.remote && !input.push) throw new FmgError("INVALID_INPUT", 'Cannot land: "--remote" needs "--push".');
    const [first, ...rest] = input.changeset_ids ?? [];
    const feature = first && transact(workspace, (tx) => findFeature(tx, first));
    if (!feature) {
      const report = await (await import("../coordination/landing/land.ts")).land(workspace, input);
      const finished = (first ? [] : transact(workspace, openFeatures)).filter(({ verification }) =>
        verification?.passed
      );
      const warnings = [
        ...report.warnings ?? [],
        ...finished.map(({ name }) => `A feature lands only when it is named: fmg land ${name}`),
      ];
      return { ...report, ...warnings.length > 0 && { warnings } };
    }
    if (rest.length > 0) {
      throw new FmgError("INVALID_INPUT", `Cannot land ${feature.name} with other work. Name it alone.`);
    }
    const report = await (await import("../pipeline/land_feature.ts")).landFeature(workspace, feature, input);
    const [earlier] = input.push && !input.dry_run && !report.remote ? report.already_landed : [];
    if (!earlier) return report;
    // The feature landed before, perhaps only here.
    const changeset_ids = [transact(workspace, (tx) => latestChangeset(tx, earlier.intent_id)!.id)];
    const { land } = await import("../coordination/landing/land.ts");
    return { ...report, ...await land(workspace, { ...input, changeset_ids, into: report.target }) };
  },
  failed: ({ dry_run, returned, waiting, remote }) =>
    !dry_run && (returned.length + waiting.length > 0 || !!remote?.is_behind),
});
