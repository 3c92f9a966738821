import * as v from "valibot";
import { STRATEGIES } from "../config/settings.ts";
import { list, name, word } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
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
  },
  operatorFields: ["into", "strategy"],
  async run(workspace, input) {
    if (workspace.caller === "agent" && !input.dry_run && !workspace.config.get("landing.agents_may_land")) {
      throw new FmgError(
        "FORBIDDEN",
        'Agents may not land here. Ask the operator to run "fmg land", or to set landing.agents_may_land.',
      );
    }
    return await (await import("../coordination/landing/land.ts")).land(workspace, input);
  },
  failed: ({ dry_run, returned, waiting }) => !dry_run && returned.length + waiting.length > 0,
});
