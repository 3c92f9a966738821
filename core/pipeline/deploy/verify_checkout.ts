import { latestChangeset } from "../../coordination/changesets.ts";
import { type Check, requiredChecks } from "../../coordination/check_registry.ts";
import { runCheck } from "../../coordination/run_check.ts";
import { readExclusions } from "../../coordination/exclusions.ts";
import { attempts } from "../../coordination/verification.ts";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { fingerprintWorktree } from "../../git/fingerprint.ts";
import { namePaths } from "../../git/name_paths.ts";
import type { Repository } from "../../git/repository.ts";
import { runGit } from "../../git/run_git.ts";
import { hideKeys } from "../../workers/hide_keys.ts";
import { WORKER_VARIABLE } from "../../workers/worker.ts";
import { describeFailure } from "../describe_failure.ts";
import { features } from "../features.ts";

/** fmg's own folder: settings, specs and notes, which are no part of the product. */
const OWN_FOLDER = ".sdd/";

const MOST_FEATURES = 20;

/** A commit that a checkout holds with nothing besides, and the checks that must pass on it. */
export interface Release {
  commit: string;
  branch: string | null;
  checks: Check[];
  feature?: string;
}

/** What deploying this checkout would release. It refuses one that has uncommitted work, or that nothing can verify. */
export async function releaseOf(workspace: Workspace, repository: Repository): Promise<Release> {
  const { commit, branch, changed } = await readCheckout(workspace, repository);
  if (!commit || changed.length > 0) {
    const what = commit ? `uncommitted changes (${namePaths(changed)})` : "no commit yet";
    throw refusal(`"${repository.root}" has ${what}. Commit them, or add them to .gitignore.`);
  }
  const checks = requiredChecks(workspace);
  const verifier = checks.length > 0 ? { checks } : await verifiedFeature(workspace, repository, commit);
  if (verifier) return { commit, branch, ...verifier };
  throw refusal(
    `${commit.slice(0, 12)} is not verified: no check is registered, and it is no verified feature's code. ` +
      'Add a check with "fmg checks set test -- COMMAND".',
  );
}

/** Runs a release's checks in the very checkout that will be deployed. No earlier result stands in for that. */
export async function runChecks(workspace: Workspace, { root }: Repository, { checks }: Release): Promise<void> {
  for (const check of checks) {
    workspace.progress?.(`Running the check "${check.name}"`);
    const result = await runCheck({ checkEnvironment: { [WORKER_VARIABLE]: "1" } }, check, root);
    if (result.exit_code === 0) continue;
    throw refusal(hideKeys(describeFailure({ ...check, ...result })).replace(/^T/, "t"));
  }
}

/** How the checkout has left a release, if it has. */
export async function driftFrom(
  workspace: Workspace,
  repository: Repository,
  release: Release,
): Promise<string | undefined> {
  const { commit, changed } = await readCheckout(workspace, repository);
  if (commit !== release.commit) return `HEAD moved to ${commit?.slice(0, 12)}`;
  if (changed.length > 0) return `${namePaths(changed)} changed`;
}

function refusal(why: string): FmgError {
  return new FmgError("CHECK_FAILED", `Cannot deploy: ${why}`);
}

async function readCheckout(workspace: Workspace, repository: Repository) {
  const { head, branch, changedFiles } = await fingerprintWorktree(repository, readExclusions(workspace));
  const { config } = workspace, commands = [config.get("deploy.command"), config.get("deploy.rollback_command")];
  const changed = changedFiles.filter((path) => !path.startsWith(OWN_FOLDER) || String(commands).includes(path));
  return { commit: head, branch, changed };
}

/** A verified feature whose code this is, as it was verified or as it landed, with the checks that it passed. */
async function verifiedFeature(workspace: Workspace, { root }: Repository, commit: string) {
  const timeout_seconds = workspace.config.get("deploy.timeout_seconds");
  const verified = transact(workspace, (tx) =>
    features.select(
      tx.db,
      "WHERE body ->> '$.verification.passed' AND body ->> 'halt' IS NOT 'cancelled' ORDER BY seq DESC LIMIT ?",
      MOST_FEATURES,
    ).map(({ name, intent_id, verification }) => {
      const changeset = latestChangeset(tx, intent_id!);
      // Only a check that the operator confirmed has a name.
      const runs = attempts.select(tx.db, "WHERE changeset_id = ? ORDER BY seq", changeset?.id ?? "")
        .filter(({ check }) => check !== null);
      const checks = new Map(runs.map(({ check, command }) => [check, { name: check, command, timeout_seconds }]));
      return { name, checks: [...checks.values()], commits: [verification!.commit, changeset?.integration_commit] };
    }));
  for (const { name, checks, commits } of verified.filter(({ checks }) => checks.length > 0)) {
    for (const other of commits) {
      const diff = ["diff-tree", "--quiet", "-r", other ?? "", commit, "--", `:(top,exclude)${OWN_FOLDER}`];
      const options = { allowExit: [1, 128], env: { GIT_LITERAL_PATHSPECS: "0" } };
      if (other && (await runGit(root, diff, options)).code === 0) return { feature: name, checks };
    }
  }
}
