import { type DeclaredScope, isDestructive } from "../../conflicts/scope.ts";
import { formsOf } from "../../conflicts/scope_forms.ts";
import { declareAgainstCode } from "../../coordination/against_code.ts";
import type { SessionWorkspace } from "../../coordination/agents.ts";
import { latestChangeset } from "../../coordination/changesets.ts";
import { effectiveScopes } from "../../coordination/effective_scopes.ts";
import { type Intent, intents } from "../../coordination/intents.ts";
import { land, type LandReport } from "../../coordination/landing/land.ts";
import { amendIntent } from "../../coordination/publish_intent.ts";
import { beginWork } from "../../coordination/short_path.ts";
import { takeTurn } from "../../coordination/take_turn.ts";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { findCommit, requireCommit } from "../../git/commits.ts";
import { runGit } from "../../git/run_git.ts";
import { Checkout, startingPoint } from "../checkouts.ts";
import { changeFeature, type Feature, reread } from "../features.ts";
import { gatedBy } from "../run.ts";
import { sourceOf, type Survey } from "../survey.ts";
import { taskIntents } from "./task_records.ts";

const MOST_SCOPES = 500;

/**
 * The branch that a feature's tasks land on. Until it is merged, one intent and one worktree stand for it, which keeps
 * it in other agents' comparisons and scans.
 */
export class FeatureBranch {
  readonly checkout: Checkout;

  private constructor(readonly workspace: Workspace, readonly feature: Feature, readonly name: string) {
    this.checkout = new Checkout(workspace, feature);
  }

  /** Creates whatever is missing of the branch, its worktree and its intent. */
  static open(given: Workspace, survey: Survey): Promise<FeatureBranch> {
    // The caller's session is not the agent of the feature, nor of any task.
    const workspace: SessionWorkspace = { ...gatedBy(given, survey), sessionAgent: undefined };
    return inTurn(workspace, survey.feature, () => FeatureBranch.#open(workspace, survey));
  }

  static async #open(workspace: Workspace, survey: Survey): Promise<FeatureBranch> {
    const repository = workspace.repository!;
    let feature = reread(workspace, survey.feature);
    const name = `fmg/${feature.name}`, base = feature.base ?? await startingPoint(repository, feature);
    feature = changeFeature(workspace, feature, () => ({
      branch: name,
      base,
      // From here on an amendment is measured against these, even if a person wrote the plan and the tasks.
      sources: { plan: sourceOf(survey, "plan"), tasks: sourceOf(survey, "tasks") },
      planned_spec: survey.texts.spec,
    }));
    const tip = await findCommit(repository, `refs/heads/${name}`), checkout = new Checkout(workspace, feature);
    if (!tip) await runGit(repository.root, ["update-ref", "-m", "fmg run", `refs/heads/${name}`, base, ""]);
    await checkout.reset(tip ?? base);

    const intent = transact(
      workspace,
      ({ db }) =>
        feature.intent_id && intents.get(db, feature.intent_id).status !== "DISCARDED"
          ? intents.get(db, feature.intent_id)
          : intents.select(db, "WHERE status = 'IN_PROGRESS' AND body ->> 'collects' = ?", name)[0],
    ) ??
      (await beginWork(workspace, {
        name: `feature ${feature.name}`,
        worktree: checkout.path,
        summary: survey.spec!.title,
        target: feature.target,
        collects: name,
        metadata: { feature: feature.name },
      })).intent;
    return new FeatureBranch(workspace, changeFeature(workspace, feature, () => ({ intent_id: intent.id })), name);
  }

  /** The intent that stands for the branch. */
  get intent(): Intent {
    return transact(this.workspace, ({ db }) => intents.get(db, this.feature.intent_id!));
  }

  tip(): Promise<string> {
    return requireCommit(this.workspace.repository!, `refs/heads/${this.name}`);
  }

  /** Lands the tasks that are accepted by the time of its turn, together. It gives nothing if there were none. */
  landAccepted(): Promise<LandReport | undefined> {
    return inTurn(this.workspace, this.feature, async () => {
      const changeset_ids = transact(
        this.workspace,
        (tx) =>
          taskIntents(tx, this.feature).filter(({ status }) => status === "ACCEPTED")
            .map(({ id }) => latestChangeset(tx, id)!.id),
      );
      // Before the tasks leave the comparisons, so that there is no moment in which nothing stands for them.
      await this.#declareTasks();
      if (changeset_ids.length === 0) return undefined;
      const quiet = { ...this.workspace, progress: undefined };
      const report = await land(quiet, { changeset_ids, into: this.name, strategy: "squash" });
      await this.checkout.switchTo(report.to);
      return report;
    });
  }

  async #declareTasks(): Promise<void> {
    const { intent } = this, byForm = new Map<string, DeclaredScope>();
    const declared = transact(
      this.workspace,
      (tx) =>
        taskIntents(tx, this.feature).filter(({ status }) => status === "ACCEPTED" || status === "COMMITTED")
          .flatMap((task) => effectiveScopes(tx, task)),
    );
    for (const { kind, key, operation } of declared) {
      const { full } = formsOf({ kind, key }), earlier = byForm.get(full)?.operation;
      // What the feature adds is new to everyone else, whatever its later tasks do to it.
      if (!earlier || earlier !== "add" && isDestructive(operation)) byForm.set(full, { kind, key, operation });
    }
    const scopes = [...byForm.values()].slice(0, MOST_SCOPES);
    const spell = (list: DeclaredScope[]) => list.map(({ kind, key, operation }) => kind + key + operation).join();
    if (intent.status === "ACCEPTED" || spell(scopes) === spell(intent.scopes)) return;
    const workspace = { ...this.workspace }, amendment = { agent_id: intent.agent_id, intent_id: intent.id, scopes };
    await declareAgainstCode(workspace, scopes, () => transact(workspace, (tx) => amendIntent(tx, amendment)));
  }
}

/** A runner and any number of clients may land tasks, and they share the branch's one worktree. */
function inTurn<Result>(workspace: Workspace, { id, name }: Feature, work: () => Promise<Result>): Promise<Result> {
  return takeTurn(workspace, `${id}-branch`, `a landing on the branch of ${name}`, work);
}
