import { requiredChecks } from "../../coordination/check_registry.ts";
import { captureWork, publishChangeset } from "../../coordination/publish_changeset.ts";
import { type CheckRun, validateChangeset } from "../../coordination/validate_changeset.ts";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { gitText } from "../../git/run_git.ts";
import type { FeatureBranch } from "../build/feature_branch.ts";
import { describeFailure } from "../describe_failure.ts";
import { Kept } from "../kept.ts";
import { gatedBy } from "../run.ts";
import { sourceOf, type Survey } from "../survey.ts";
import { readCoverage } from "./coverage.ts";
import { EvidenceFinder, type Finding, unverified } from "./evidence.ts";
import { findOversize, type Oversize } from "./oversize.ts";

/** What fmg's own runs show of a feature's code. */
export interface Measurement {
  commit: string;
  /** Where the feature's own work begins. */
  base: string;
  checks: { name: string | null; command: string[]; passed: boolean; exit_code: number | null; run: string }[];
  criteria: Finding[];
  /** `percent` is null if no check printed a total, and then the minimum is not applied. */
  coverage: { percent: number | null; minimum: number };
  /** Feedback for reviewers and people. It rejects nothing. */
  oversize: Oversize[];
  problems: string[];
}

/** Where a passing measurement waits for the reviews, so that the checks need not run again for each. */
export function keptMeasurement(workspace: Workspace, survey: Survey, commit: string): Kept<Measurement> {
  const bar = [requiredChecks(gatedBy(workspace, survey)), workspace.config.get("quality.coverage_minimum")];
  return new Kept(workspace, survey.feature, "measurement", [commit, sourceOf(survey, "verification"), bar]);
}

/** Runs every check on the branch's final tree, and ties each criterion to one. */
export async function measure(survey: Survey, branch: FeatureBranch): Promise<Measurement> {
  const workspace = { ...branch.workspace }, { feature, checkout, intent } = branch, commit = await branch.tip();
  const kept = keptMeasurement(workspace, survey, commit), earlier = kept.read();
  if (earlier) return earlier;
  workspace.progress?.(`code: verifying ${commit.slice(0, 12)}`);
  await checkout.reset(commit);
  await checkout.prepare();
  const base = await forkPoint(branch);
  if (!await checkout.git("diff-tree", "--name-only", base, commit)) {
    throw new FmgError(
      "CHECK_FAILED",
      `Cannot verify ${feature.name}: ${branch.name} changes nothing. Run "fmg cancel".`,
    );
  }
  const work = { agent_id: intent.agent_id, intent_id: intent.id, worktree: checkout.path, base_ref: base };
  const capture = await captureWork(workspace, work);
  const changeset = transact(workspace, (tx) => publishChangeset(tx, work, capture));
  const { checks } = await validateChangeset(workspace, { changeset_id: changeset.id });
  const failed = checks.filter(({ passed }) => !passed), problems = failed.map(describeFailure);

  const finder = new EvidenceFinder(workspace, checkout, base, changeset.id, checks), criteria: Finding[] = [];
  for (const criterion of survey.spec!.criteria) {
    const finding = failed.length > 0 ? unverified(criterion, "A check failed.") : await finder.judge(criterion);
    criteria.push(finding);
    if (finding.problem && failed.length === 0) problems.push(`${finding.id} is unverified. ${finding.problem}`);
  }
  const percent = lowestCoverage(checks), minimum = workspace.config.get("quality.coverage_minimum");
  if (percent !== null && percent < minimum) {
    problems.push(`Coverage is ${percent}%, below the minimum of ${minimum}% (quality.coverage_minimum).`);
  }
  workspace.signal?.throwIfAborted();
  const measurement = {
    commit,
    base,
    checks: checks.map(({ name, command, passed, exit_code, id }) => ({ name, command, passed, exit_code, run: id })),
    criteria,
    coverage: { percent, minimum },
    oversize: await findOversize(workspace, base, commit),
    problems,
  };
  if (problems.length === 0) kept.write(measurement);
  return measurement;
}

function lowestCoverage(checks: CheckRun[]): number | null {
  const totals = checks.flatMap(({ stdout, stderr }) => readCoverage(`${stdout}\n${stderr}`) ?? []);
  return totals.length > 0 ? Math.min(...totals) : null;
}

/** Where the feature's own work begins. That moves on if someone merges the target into the branch. */
async function forkPoint({ checkout, feature }: FeatureBranch): Promise<string> {
  const fork = await gitText(checkout.path, ["merge-base", "HEAD", `refs/heads/${feature.target}`], {
    allowExit: [1, 128],
  });
  return fork && fork !== await checkout.git("rev-parse", "HEAD") ? fork : feature.base!;
}
