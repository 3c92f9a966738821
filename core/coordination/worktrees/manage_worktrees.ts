import { resolve } from "node:path";
import { FmgError, toFmgError } from "../../fmg_error.ts";
import { landingBranch } from "../../git/landing_branch.ts";
import { namePaths } from "../../git/name_paths.ts";
import { type Repository, requireRepository } from "../../git/repository.ts";
import { runGit } from "../../git/run_git.ts";
import { matchesGlob } from "../../guard/paths.ts";
import { shortId } from "../../ledger/ids.ts";
import { fs } from "../../platform/fs.ts";
import { scanWorktrees } from "../../scan/scan.ts";
import { closeMergedOutside } from "../landing/recognise_landed.ts";
import type { Workspace } from "../workspace.ts";
import { surveyWorktrees, type WorktreeSurvey } from "./survey_worktrees.ts";

function targetOf(workspace: Workspace, repository: Repository) {
  const named = workspace.config.get("landing.branch");
  // A repository with no commit has no branch yet, but can still list its one checkout.
  return landingBranch(repository, named).catch((error) => named ? Promise.reject(error) : null);
}

/** Every worktree, with the findings that involve it: those between intents, and those of a scan. */
export async function listWorktreesWithFindings(workspace: Workspace) {
  const repository = requireRepository(workspace.cwd, "list worktrees"), target = await targetOf(workspace, repository);
  const options = { target: target?.name, severities: workspace.config.family("conflicts.severity.*") };
  const [surveys, scan] = await Promise.all([
    surveyWorktrees(workspace, repository, target),
    scanWorktrees(repository, options),
  ]);
  return surveys.map((survey) => {
    const side = scan.sides.find(({ worktree }) => worktree === survey.path)?.name;
    const inCode = scan.conflicts.filter(({ evidence }) => [evidence.left.side, evidence.right.side].includes(side!));
    const all = [...inCode, ...survey.intents.flatMap(({ conflicts }) => conflicts)];
    return {
      ...survey,
      findings: { high: all.filter(({ severity }) => severity === "HIGH").length, total: all.length },
    };
  });
}

/** Removes one worktree, named by its folder or branch. Its branch stays unless the landing branch has all its commits. */
export async function removeWorktree(workspace: Workspace, input: { worktree: string; force?: boolean }) {
  const repository = requireRepository(workspace.cwd, "remove a worktree"),
    target = await targetOf(workspace, repository);
  const surveys = await surveyWorktrees(workspace, repository, target), given = resolve(workspace.cwd, input.worktree);
  const path = fs.existsSync(given) ? fs.realpathSync(given) : given;
  const survey = surveys.find((each) => each.path === path) ?? surveys.find(({ branch }) => branch === input.worktree);
  if (!survey) {
    throw new FmgError("NOT_FOUND", `There is no worktree "${input.worktree}". "fmg worktree list" shows them.`);
  }
  const obstacle = fixedObstacle(repository, survey, surveys) ??
    (input.force ? undefined : workAtRisk(survey)?.concat(". Add --force to remove it anyway"));
  if (obstacle) throw new FmgError("CHECKOUT_BLOCKED", `Cannot remove ${survey.path}: ${obstacle}.`);
  return await remove(workspace, survey, input.force ?? false, target?.name);
}

/** Removes the worktrees that are clean and whose work has landed, and says why each other one stays. */
export async function pruneWorktrees(workspace: Workspace, { dry_run = false }: { dry_run?: boolean }) {
  const repository = requireRepository(workspace.cwd, "prune worktrees"),
    target = await targetOf(workspace, repository);
  if (target && !dry_run) await closeMergedOutside(workspace, repository, target);
  const removed: Awaited<ReturnType<typeof remove>>[] = [], kept: { path: string; why: string }[] = [];
  const surveys = await surveyWorktrees(workspace, repository, target);
  for (const survey of surveys.filter(({ is_main }) => !is_main)) {
    const { path, branch, landed, missing, ahead } = survey;
    // Work that was merged outside fmg has just been closed, or in a dry run would be.
    const unfinished = {
      ...survey,
      intents: survey.intents.filter(({ status }) => !dry_run || !landed || status !== "ACCEPTED"),
    };
    const unlanded = landed || missing && ahead === 0
      ? undefined
      : ahead > 0
      ? "its work has not landed"
      : "nothing has been committed in it";
    const why = fixedObstacle(repository, survey, surveys) ?? workAtRisk(unfinished) ?? unlanded;
    if (why) kept.push({ path, why });
    else if (dry_run) removed.push({ path, branch, branch_deleted: false });
    else {
      try {
        removed.push(await remove(workspace, survey, false, target?.name));
      } catch (error) {
        kept.push({ path, why: toFmgError(error).message });
      }
    }
  }
  return { dry_run, removed, kept };
}

function fixedObstacle(repository: Repository, { is_main, path }: WorktreeSurvey, all: WorktreeSurvey[]) {
  if (is_main) return "it is the main checkout";
  if (path === repository.root) return "this command is running in it";
  // Clients keep their agents' worktrees in an ignored folder, which Git would delete without a word.
  const inner = all.find((other) => !other.missing && other.path.startsWith(`${path}/`));
  return inner && `it holds another worktree, ${inner.path}`;
}

function workAtRisk({ uncommitted, intents: [intent], branch, ahead, landed }: WorktreeSurvey): string | undefined {
  if (uncommitted.length > 0) return `it has uncommitted changes (${namePaths(uncommitted)})`;
  if (intent) return `${shortId(intent.id)} is ${intent.status} there`;
  if (!branch && ahead > 0 && !landed) return "its commits are on no branch";
}

async function remove(
  { repository, config }: Workspace,
  { path, branch, ahead, head }: WorktreeSurvey,
  force: boolean,
  target: string | undefined,
) {
  const { root } = repository!;
  await runGit(root, ["worktree", "remove", ...force ? ["--force"] : [], "--", path]);
  const isLasting = (name: string) =>
    name === target || config.get("guard.protected_branches").some((glob) => matchesGlob(glob, name));
  const branch_deleted = branch !== null && head !== null && target !== undefined && ahead === 0 && !isLasting(branch);
  // Naming the commit keeps the branch if someone has just added to it.
  if (branch_deleted) await runGit(root, ["update-ref", "-d", `refs/heads/${branch}`, head]);
  return { path, branch, branch_deleted };
}
