import { join } from "node:path";
import { mainCheckout } from "../config/locations.ts";
import { requiredChecks, updateRegistry } from "../coordination/check_registry.ts";
import { latestChangeset } from "../coordination/changesets.ts";
import { intents } from "../coordination/intents.ts";
import { readStep } from "../coordination/landing/journal.ts";
import { land, type LandInput, type LandReport } from "../coordination/landing/land.ts";
import { finishWork } from "../coordination/short_path.ts";
import { takeTurn } from "../coordination/take_turn.ts";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { findCommit } from "../git/commits.ts";
import { namePaths } from "../git/name_paths.ts";
import { gitRecords, gitText, runGit } from "../git/run_git.ts";
import { fs } from "../platform/fs.ts";
import { type Artifact, ARTIFACTS, SOURCE } from "./artifacts/folder.ts";
import { FeatureBranch } from "./build/feature_branch.ts";
import { emptyRoot, removeCheckouts } from "./checkouts.ts";
import { requireOperator } from "./choose_feature.ts";
import { describeFailure } from "./describe_failure.ts";
import { type Feature, logFeatureEvent, runnerLock } from "./features.ts";
import { forgetKept } from "./kept.ts";
import { nextStepOf } from "./report.ts";
import { gatedBy } from "./run.ts";
import { type Survey, surveyFeature } from "./survey.ts";

/** A landing's report, with the feature that it was about. */
export type FeatureLanding = LandReport & { feature: string; stage: "done"; branch: string; warnings?: string[] };

/** Lands a verified feature with its artifacts, through the same gate and queue as any other work. */
export function landFeature(workspace: Workspace, feature: Feature, input: LandInput): Promise<FeatureLanding> {
  requireOperator(workspace, "land a feature");
  return takeTurn(workspace, runnerLock(feature), `the run of ${feature.name}`, async () => {
    const settled = input.dry_run ? undefined : await finishInterrupted(workspace, feature);
    const survey = await surveyFeature(workspace, feature), { name, branch, intent_id } = survey.feature;
    if (survey.step.kind === "mend") throw survey.step.error;
    if (survey.stage !== "done" || survey.feature.halt === "cancelled") {
      const state = survey.feature.halt === "cancelled"
        ? "was cancelled"
        : `is at the stage "${survey.stage}", not done`;
      throw new FmgError("INVALID_TRANSITION", `Cannot land ${name}: it ${state}. Next: ${nextStepOf(survey)}`);
    }
    const target = input.into?.replace(/^refs\/heads\//, "") ?? feature.target;
    const about = { feature: name, stage: "done" as const, branch: branch! };
    if (settled?.landed.length) return { ...settled, ...about, warnings: await conclude(workspace, survey) };
    if (survey.step.kind === "land" && !input.dry_run) {
      const report = await landBranch(await FeatureBranch.open(workspace, survey), survey, { ...input, into: target });
      if (report.returned.length + report.waiting.length > 0) return { ...report, ...about };
      await removeCopies(workspace, survey, target);
      return { ...report, ...about, warnings: await conclude(workspace, survey) };
    }
    const commit = await findCommit(workspace.repository!, `refs/heads/${target}`) ?? "";
    const entry = { changeset_id: "", intent_id: intent_id!, agent: name, summary: survey.spec?.title ?? feature.idea };
    const hasLanded = survey.step.kind === "none";
    if (hasLanded && !input.dry_run) await removeCheckouts(workspace, feature);
    return {
      ...about,
      target,
      from: commit,
      to: commit,
      dry_run: input.dry_run ?? false,
      check_runs: 0,
      landed: [],
      returned: [],
      waiting: [],
      already_landed: hasLanded ? [entry] : [],
      ...!hasLanded && { order: [{ ...entry, why: "it is verified, and its artifacts go with it" }] },
    };
  });
}

/** A landing that was killed as it moved the branch is finished first, since the feature may be on it already. */
async function finishInterrupted(workspace: Workspace, feature: Feature): Promise<LandReport | undefined> {
  const survey = await surveyFeature(workspace, feature), { intent_id } = survey.feature;
  const [step, changeset] = transact(
    workspace,
    (tx) => [readStep(tx), intent_id && latestChangeset(tx, intent_id)] as const,
  );
  if (!changeset || !step?.changesets.some(({ id }) => id === changeset.id)) return undefined;
  return await land(gatedBy(workspace, survey), {
    changeset_ids: [changeset.id],
    into: step.branch,
    brings: step.brings,
  });
}

async function landBranch(
  branch: FeatureBranch,
  survey: Survey,
  input: LandInput & { into: string },
): Promise<LandReport> {
  const { workspace, feature, checkout } = branch, repository = workspace.repository!, ref = `refs/heads/${input.into}`;
  const existing = await findCommit(repository, ref), root = await emptyRoot(repository);
  if (!existing && (input.into !== feature.target || feature.base !== root)) {
    throw new FmgError("NOT_FOUND", `There is no local branch "${input.into}" to land on. Create it, or name another.`);
  }
  const { intent } = branch, { id: intent_id, agent_id } = intent;
  transact(workspace, ({ db }) => intents.update(db, { ...intent, target: input.into }));
  // A new repository's branch needs a commit before anything can be merged into it.
  if (!existing) await runGit(repository.root, ["update-ref", "-m", "fmg land", ref, root, ""]);
  try {
    await commitArtifacts(branch, survey, existing ?? root);
    await checkout.prepare();
    const { checks, changeset } = await finishWork(workspace, { agent_id, intent_id, worktree: checkout.path });
    const failed = checks.find(({ passed }) => !passed);
    if (failed) {
      throw new FmgError(
        "CHECK_FAILED",
        `Cannot land ${feature.name}: ${describeFailure(failed)}`,
      );
    }
    const report = await land(workspace, { ...input, changeset_ids: [changeset.id], brings: survey.folder.relative });
    return inFeatureTerms(report, branch);
  } finally {
    if (!existing) await runGit(repository.root, ["update-ref", "-d", ref, root], { allowExit: [1, 128] });
  }
}

/** The queue advises a ChangeSet's owner, and does not know that the target cannot pass a check that the feature brings. */
function inFeatureTerms(report: LandReport, branch: FeatureBranch): LandReport {
  const { target, target_failure, waiting } = report, advice = mergeAdvice(branch, target);
  const returned = report.returned.map((entry) => (
    { ...entry, message: entry.message.replace(/Merge \S+, fix it, and finish again\.$/, advice) }
  ));
  if (!branch.workspace.ownChecks!.some(({ name }) => name === target_failure?.name)) return { ...report, returned };
  const message = `A check fails once it is merged with ${target}. ${advice}`;
  const failing = waiting.map(({ why: _, ...entry }) => ({ ...entry, reason: "check" as const, message }));
  return { ...report, returned: [...returned, ...failing], waiting: [], target_failure: undefined };
}

/** Commits the artifacts on top of the branch, which itself stays at the commit that was verified. */
async function commitArtifacts(branch: FeatureBranch, { folder, spec }: Survey, target: string): Promise<void> {
  const { checkout, feature } = branch;
  const fork = await gitText(checkout.path, ["merge-base", "HEAD", target], { allowExit: [1] });
  // The queue cannot merge unrelated histories, nor the artifacts with versions of them that were committed meanwhile.
  if (!fork || await checkout.git("diff-tree", "-r", fork, target, "--", folder.relative)) {
    const conflicted = await checkout.merge(target);
    if (conflicted.length > 0) {
      await checkout.reset("HEAD");
      const why = `it conflicts in ${namePaths(conflicted)}. ${mergeAdvice(branch, branch.intent.target!)}`;
      throw new FmgError("TARGET_DIVERGED", `Cannot land ${feature.name}: ${why}`);
    }
  }
  fs.mkdirSync(join(checkout.path, folder.relative), { recursive: true });
  for (const [artifact, file] of Object.entries(ARTIFACTS) as [Artifact, string][]) {
    if (folder.read(artifact) !== null) {
      fs.copyFileSync(folder.pathOf(artifact), join(checkout.path, folder.relative, file));
    }
  }
  const source = join(folder.path, SOURCE);
  if (fs.existsSync(source)) fs.cpSync(source, join(checkout.path, folder.relative, SOURCE), { recursive: true });
  await checkout.commit(`Add the spec and the evidence for: ${spec!.title}`);
}

/** In a checkout of another branch the artifacts are still untracked, and Git would refuse to switch to `target`. */
async function removeCopies({ repository }: Workspace, { folder }: Survey, target: string): Promise<void> {
  const root = mainCheckout(repository!);
  const untracked = await gitRecords(root, ["ls-files", "-z", "--others", "--exclude-standard", "--", folder.relative]);
  for (const path of untracked) {
    const landed = await gitText(root, ["rev-parse", "--verify", "--quiet", `refs/heads/${target}:${path}`], {
      allowExit: [1],
    });
    if (landed === await gitText(root, ["hash-object", "--", path])) fs.rmSync(join(root, path));
  }
}

function mergeAdvice({ name }: FeatureBranch, target: string): string {
  return `Merge ${target} into ${name} and fix that, then run "fmg resume" to verify it again.`;
}

/** Clears up, and gives a project that had no checks those that the operator confirmed. The stub's prove nothing of it. */
async function conclude(workspace: Workspace, { feature, checks }: Survey): Promise<string[]> {
  logFeatureEvent(workspace, feature, { type: "feature.landed" });
  await removeCheckouts(workspace, feature);
  forgetKept(workspace, feature);
  const kept = checks.filter(({ name }) => name !== "stub");
  if (kept.length === 0 || requiredChecks(workspace).length > 0) return [];
  updateRegistry(workspace, () => ({ checks: Object.fromEntries(kept.map(({ name, ...check }) => [name, check])) }));
  return [
    `The project had no checks, so the feature's are now registered: ${kept.map(({ name }) => name).join(", ")}.`,
  ];
}
