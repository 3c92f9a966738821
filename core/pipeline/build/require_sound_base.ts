import { requiredChecks } from "../../coordination/check_registry.ts";
import { ProvingGround } from "../../coordination/landing/proving_ground.ts";
import { takeTurn } from "../../coordination/take_turn.ts";
import type { Workspace } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { findCommit } from "../../git/commits.ts";
import { hideKeys } from "../../workers/hide_keys.ts";
import { describeFailure } from "../describe_failure.ts";
import { Kept } from "../kept.ts";
import { gatedBy } from "../run.ts";
import type { Survey } from "../survey.ts";

/**
 * Stops a feature before its first task if a registered check fails without it, since every attempt at every task would
 * fail too. It stops only once for each failure, as the feature may be what mends it. The feature's own
 * checks are not run: they need its code.
 */
export async function requireSoundBase(given: Workspace, survey: Survey): Promise<void> {
  const { feature } = survey, repository = given.repository!, workspace = gatedBy(given, survey);
  const checks = feature.branch ? [] : requiredChecks(given);
  const commit = checks.length > 0 && await findCommit(repository, `refs/heads/${feature.target}`);
  if (!commit) return;
  const announce = () => workspace.progress?.(`code: checking ${feature.target} before any task starts`);
  const ground = new ProvingGround(workspace, repository, checks);
  const failure = await takeTurn(workspace, "landing", "a landing", () => ground.firstFailure(commit, [], announce));
  if (!failure) return;
  const wasTold = new Kept<true>(workspace, feature, "unsound-base", [failure.command, failure.exit_code]);
  if (wasTold.read()) return workspace.progress?.(`code: ${feature.target} still fails "${failure.name}"; going on`);
  wasTold.write(true);
  throw new FmgError(
    "CHECK_FAILED",
    `Cannot build ${feature.name}: ${feature.target} fails "${failure.name}" by itself in a clean worktree, so no task ` +
      `was started. Install what it lacks, mend ${feature.target} or change the check with "fmg checks set", and go on ` +
      `with "fmg resume" or the next step. If the feature is meant to mend this, just go on.\n` +
      hideKeys(describeFailure(failure)),
  );
}
