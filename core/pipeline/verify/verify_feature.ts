import * as v from "valibot";
import { captureWork, publishChangeset } from "../../coordination/publish_changeset.ts";
import { validateChangeset } from "../../coordination/validate_changeset.ts";
import { transact } from "../../coordination/workspace.ts";
import { list, text } from "../../fields.ts";
import { FmgError } from "../../fmg_error.ts";
import { gitText } from "../../git/run_git.ts";
import { sha256 } from "../../platform/sha256.ts";
import { hideKeys } from "../../workers/hide_keys.ts";
import { parseJson } from "../artifacts/documents.ts";
import { unwrap } from "../author/submit_artifact.ts";
import type { FeatureBranch } from "../build/feature_branch.ts";
import { describeFailure } from "../build/task_work.ts";
import { changeFeature } from "../features.ts";
import { JOB_PROMPTS, withContext } from "../prompts.ts";
import type { Run } from "../run.ts";
import { sourceOf, type Survey } from "../survey.ts";
import { activeRoles } from "../team.ts";
import { readCoverage } from "./coverage.ts";
import { EvidenceFinder, type Finding } from "./evidence.ts";

const Review = v.object({
  findings: list(v.object({ blocking: v.boolean(), file: v.nullish(text()), problem: text() }), 100),
});

const SHOWN_DIFF = 60_000;

/** verification.json. */
export interface Verification {
  verdict: "verified" | "rejected";
  feature: string;
  provider: string;
  commit: string;
  spec_sha256: string;
  verified_at: string;
  checks: { name: string | null; command: string[]; passed: boolean; exit_code: number | null; run: string }[];
  criteria: Finding[];
  /** `percent` is null if no check printed a total, and then the minimum is not applied. */
  coverage: { percent: number | null; minimum: number };
  reviews: ({ role: string } & v.InferOutput<typeof Review>)[];
  /** Why it is rejected. */
  problems: string[];
}

/** Runs every check on the branch's final tree, ties each criterion to one, and writes down what it found. */
export async function verifyFeature(run: Run, survey: Survey, branch: FeatureBranch): Promise<Verification> {
  const workspace = { ...branch.workspace }, { feature, checkout, intent } = branch, commit = await branch.tip();
  run.say(`code: verifying ${commit.slice(0, 12)}`);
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
  const problems = checks.filter(({ passed }) => !passed).map((check) =>
    describeFailure({ ...check, name: check.name! })
  );

  const finder = new EvidenceFinder(workspace, checkout, base, changeset.id, checks), criteria: Finding[] = [];
  for (const criterion of survey.spec!.criteria) {
    const { id, text } = criterion;
    criteria.push(
      problems.length > 0
        ? { id, text, status: "unverified", evidence: null, problem: "A check failed." }
        : await finder.judge(criterion),
    );
  }
  if (problems.length === 0) {
    problems.push(...criteria.flatMap(({ id, problem }) => problem ? `${id} is unverified. ${problem}` : []));
  }
  const totals = checks.flatMap(({ stdout, stderr }) => readCoverage(`${stdout}\n${stderr}`) ?? []);
  const coverage = {
    percent: totals.length > 0 ? Math.min(...totals) : null,
    minimum: workspace.config.get("quality.coverage_minimum"),
  };
  if (coverage.percent !== null && coverage.percent < coverage.minimum) {
    problems.push(
      `Coverage is ${coverage.percent}%, below the minimum of ${coverage.minimum}% (quality.coverage_minimum).`,
    );
  }
  const reviews = problems.length === 0 ? await review(run, survey, branch, base) : [];
  for (const { role, findings } of reviews) {
    const blocking = findings.filter(({ blocking }) => blocking);
    problems.push(
      ...blocking.map(({ file, problem }) => `From the ${role} pass${file ? `, in ${file}` : ""}: ${problem}`),
    );
  }

  const passed = problems.length === 0,
    verification: Verification = {
      verdict: passed ? "verified" : "rejected",
      ...{ feature: feature.name, provider: run.worker.name, commit, spec_sha256: sha256(survey.texts.spec!) },
      verified_at: new Date().toISOString(),
      checks: checks.map(({ name, command, passed, exit_code, id }) => ({ name, command, passed, exit_code, run: id })),
      ...{ criteria, coverage, reviews, problems },
    };
  const json = hideKeys(`${JSON.stringify(verification, null, 2)}\n`), subject = sourceOf(survey, "verification");
  survey.folder.write("verification", json);
  changeFeature(workspace, feature, () => ({ verification: { passed, commit, subject, sha256: sha256(json) } }), {
    type: `feature.${passed ? "verified" : "unverified"}`,
    commit,
  });
  return JSON.parse(json);
}

/** Where the feature's own work begins. That moves on if someone merges the target into the branch. */
async function forkPoint({ checkout, feature }: FeatureBranch): Promise<string> {
  const fork = await gitText(checkout.path, ["merge-base", "HEAD", `refs/heads/${feature.target}`], {
    allowExit: [1, 128],
  });
  return fork && fork !== await checkout.git("rev-parse", "HEAD") ? fork : feature.base!;
}

async function review(
  run: Run,
  survey: Survey,
  { checkout }: FeatureBranch,
  base: string,
): Promise<Verification["reviews"]> {
  const roles = activeRoles(run.workspace.config, "reviewer");
  const reviews: Verification["reviews"] = [];
  for (const role of roles) {
    run.say(`code: ${role} pass`);
    const diff = await checkout.git("diff-tree", "-r", "-p", "--stat", base, "HEAD");
    const change = diff.length > SHOWN_DIFF
      ? `${diff.slice(0, SHOWN_DIFF)}\n(Read the rest with "git diff ${base}".)`
      : diff;
    const prompt = withContext(JOB_PROMPTS.review, { spec: survey.texts.spec, change });
    const brief = { role, prompt, hint: { job: "review" as const, idea: survey.feature.idea } };
    const found = await run.obtain("review", brief, checkout.path, (reply) => parseJson(unwrap(reply, "json"), Review));
    reviews.push({ role, ...found });
  }
  if (roles.length > 0) await checkout.reset("HEAD");
  return reviews;
}
