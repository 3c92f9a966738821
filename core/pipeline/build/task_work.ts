import { declareAgainstCode } from "../../coordination/against_code.ts";
import { latestChangeset } from "../../coordination/changesets.ts";
import { blocks, isAboutCode, openConflictsOf, otherSide } from "../../coordination/conflicts.ts";
import { type Intent, intents } from "../../coordination/intents.ts";
import { beginWork, finishWork } from "../../coordination/short_path.ts";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { type ErrorCode, FmgError } from "../../fmg_error.ts";
import { isAncestor } from "../../git/commits.ts";
import { namePaths } from "../../git/name_paths.ts";
import { gitRecords } from "../../git/run_git.ts";
import { shortId } from "../../ledger/ids.ts";
import { noteFinishedTask } from "../../memory/notes/note_finished_task.ts";
import { safeLine } from "../../workers/hide_keys.ts";
import { NO_CHANGES } from "../artifacts/markdown.ts";
import { Checkout } from "../checkouts.ts";
import { describeFailure } from "../describe_failure.ts";
import { changeFeature } from "../features.ts";
import { enterTask, leaveTask } from "../hooks/feature_hooks.ts";
import { HookFailed } from "../hooks/run_stage_hooks.ts";
import { castRole } from "../team.ts";
import { addedTestLines, spellingsOf } from "../verify/added_tests.ts";
import type { FeatureBranch } from "./feature_branch.ts";
import { taskIntents, type TaskRecord } from "./task_records.ts";

/** Why submitted work did not land. With `catchUp`, merging the branch may be all that it needs. */
interface Refusal {
  problem: string;
  catchUp?: boolean;
}

const MOST_CATCH_UPS = 3, LONGEST_REASON = 300;

const GATE_REFUSALS: ErrorCode[] = ["BLOCKING_CONFLICT", "STALE_CHANGESET", "CHECK_FAILED", "UNSATISFIED_DEPENDENCY"];

/** How a builder says that its task is done with no file changed. The group is its reason. */
const NEEDS_NO_CHANGE = new RegExp(
  String.raw`^\W*${NO_CHANGES}(?: needed| necesarios)?[*_\x60]*:[*_\x60\s]*(\S.*)`,
  "im",
);

const NOTHING_CHANGED = "No file was changed. The task is done by changing files, with your tools. " +
  'If it truly needs no change, reply with "No changes:" and the reason.';

/** One task under way: an intent in a worktree of its own. Whoever changes the files, it is gated in one way. */
export class TaskWork {
  readonly #workspace: Workspace;

  private constructor(
    readonly branch: FeatureBranch,
    readonly task: TaskRecord,
    readonly checkout: Checkout,
    readonly intent: Intent,
  ) {
    this.#workspace = { ...branch.workspace };
  }

  /** Begins a task from the branch as it is now, or takes it up where it was left. */
  static async open(branch: FeatureBranch, task: TaskRecord, provider: string): Promise<TaskWork> {
    const workspace = { ...branch.workspace },
      { feature } = branch,
      checkout = new Checkout(workspace, feature, task.id);
    if (!task.intent || !checkout.recover()) {
      const published = task.intent && transact(workspace, (tx) => latestChangeset(tx, task.intent!.id));
      if (checkout.repository) await checkout.remove();
      await checkout.reset(published?.git_ref ?? await branch.tip());
      await checkout.prepare();
    }
    if (task.intent) return new TaskWork(branch, task, checkout, task.intent);
    const landed = transact(workspace, (tx) => taskIntents(tx, feature)).filter(({ status }) => status === "COMMITTED");
    const role = castRole(workspace.config, task.role);
    const { intent } = await declareAgainstCode(workspace, task.scopes, () =>
      beginWork(workspace, {
        ...{
          name: `${role.name} ${feature.name}/${task.id}`,
          model: `${provider}:${role.model}`,
          worktree: checkout.path,
        },
        summary: task.title,
        task: `${feature.name}/${task.id}`,
        scopes: task.scopes,
        target: branch.name,
        depends_on: task.depends_on.flatMap((id) => landed.findLast(({ metadata }) => metadata.task === id)?.id ?? []),
        metadata: {
          feature: feature.name,
          feature_id: feature.id,
          task: task.id,
          digest: task.digest,
          criteria: task.criteria,
        },
      }));
    return new TaskWork(branch, task, checkout, intent);
  }

  /** Runs the project's hooks before the task. It gives why the task cannot be worked on, if it cannot. */
  async start(): Promise<string | undefined> {
    try {
      const obstacle = this.obstacle();
      if (obstacle) return obstacle;
      await enterTask(this.#workspace, this.branch.feature, this.task, this.checkout.path);
    } catch (error) {
      if (error instanceof HookFailed) return error.message;
      throw error;
    }
  }

  /** The HIGH conflict with work outside the feature, if there is one. No change to the code can settle that. */
  obstacle(): string | undefined {
    const { id } = this.intent;
    const conflict = transact(this.#workspace, (tx) =>
      openConflictsOf(tx, id).find((conflict) => {
        const other = intents.get(tx.db, otherSide(conflict, id));
        return blocks(tx, conflict, id) && !isAboutCode(conflict) && other.target !== this.branch.name;
      }));
    return conflict &&
      `HIGH conflict ${
        shortId(conflict.id)
      } with other work is open. ${conflict.explanation} See "fmg conflicts list".`;
  }

  /** Whether the files are as they were when they were last submitted, so that only the gate was cut short. */
  async wasSubmitted(): Promise<boolean> {
    const published = transact(this.#workspace, (tx) => latestChangeset(tx, this.intent.id));
    return published?.git_ref === await this.checkout.git("rev-parse", "HEAD") &&
      !await this.checkout.git("status", "--porcelain");
  }

  /**
   * Commits the files, gates them and lands them. It gives nothing once they have landed, or else what to fix.
   * `lastWord` is the builder's reply, which counts only if no file was changed.
   */
  async submit(lastWord = ""): Promise<string | undefined> {
    const marked = this.checkout.isMerging ? await this.#withMarkers() : [];
    if (marked.length > 0) return `Conflict markers are left in ${namePaths(marked)}. Keep what both sides meant.`;
    await this.checkout.commit(this.task.title);
    for (let catchUps = 0;; catchUps++) {
      const refusal = await this.#inspectDiff(lastWord) ?? await this.#gate() ?? await this.#land();
      this.#workspace.signal?.throwIfAborted();
      if (!refusal) return undefined;
      // What the checks wrote is no part of the work.
      const hadByproducts = await this.checkout.ignoreByproducts();
      await this.checkout.reset("HEAD");
      const tip = await this.branch.tip(), isBehind = !await isAncestor(this.checkout.repository!, tip, "HEAD");
      const conflicted = isBehind ? await this.checkout.merge(tip) : [];
      if (conflicted.length > 0) {
        return `Other tasks have landed, and merging them left conflict markers in ${namePaths(conflicted)}. ` +
          "Resolve them, and keep what both sides meant.";
      }
      const mayPassNow = hadByproducts || refusal.catchUp && isBehind;
      if (!mayPassNow || catchUps === MOST_CATCH_UPS) return refusal.problem;
    }
  }

  /** Runs the project's hooks after the task has landed, and clears up. */
  async close(): Promise<void> {
    noteFinishedTask(this.#workspace, this.task.role, this.intent);
    await leaveTask(this.#workspace, this.branch.feature, this.task, this.checkout.path);
    await this.checkout.discard();
  }

  async #withMarkers(): Promise<string[]> {
    const files = await this.checkout.unmergedFiles();
    const search = ["grep", "-lzE", "^(<{7}|>{7}) ", "--", ...files];
    return files.length === 0 ? [] : await gitRecords(this.checkout.path, search, { allowExit: [1] });
  }

  async #inspectDiff(lastWord: string): Promise<Refusal | undefined> {
    const diff = ["diff", "--name-only", "-z", "--no-renames", `refs/heads/${this.branch.name}...HEAD`, "--"];
    const files = await gitRecords(this.checkout.path, diff), own = files.filter((path) => /^\.sdd(\/|$)/i.test(path));
    if (own.length > 0) return { problem: `A task may not change anything in .sdd/. Undo that in ${namePaths(own)}.` };
    if (files.length === 0) return await this.#allowNoChange(lastWord);
    this.#noteUnchanged(undefined);
  }

  /** A task may change nothing if its builder says why, and the feature has the tests of its criteria already. */
  async #allowNoChange(lastWord: string): Promise<Refusal | undefined> {
    const reason = NEEDS_NO_CHANGE.exec(lastWord)?.[1];
    if (!reason) return { problem: NOTHING_CHANGED };
    const untested = await this.#untestedCriteria();
    if (untested.length > 0) {
      return { problem: `No file was changed, and this feature has no test of ${untested.join(", ")} yet. Add that.` };
    }
    // The checks and the queue need a commit of the task's own.
    await this.checkout.commit(this.task.title, { empty: true });
    this.#noteUnchanged(safeLine(reason, LONGEST_REASON));
  }

  async #untestedCriteria(): Promise<string[]> {
    const tests = await addedTestLines(this.checkout.path, this.branch.feature.base!);
    return this.task.covers.filter(({ id, command }) =>
      !command && !tests.some(({ text }) => spellingsOf(id).test(text))
    )
      .map(({ id }) => id);
  }

  #noteUnchanged(reason: string | undefined): void {
    const { id } = this.task;
    changeFeature(this.#workspace, this.branch.feature, ({ unchanged }) => (
      unchanged?.[id] === reason ? {} : { unchanged: { ...unchanged, [id]: reason } }
    ));
  }

  async #gate(): Promise<Refusal | undefined> {
    const { id: intent_id, agent_id } = this.intent;
    try {
      const { checks } = await finishWork(this.#workspace, { agent_id, intent_id, worktree: this.checkout.path });
      const failed = checks.find(({ passed }) => !passed);
      return failed && { problem: describeFailure(failed) };
    } catch (error) {
      if (!(error instanceof FmgError && GATE_REFUSALS.includes(error.code))) throw error;
      // What it clashes with may be a task that is about to land.
      await this.branch.landAccepted();
      return { problem: error.message, catchUp: true };
    }
  }

  async #land(): Promise<Refusal | undefined> {
    const report = await this.branch.landAccepted();
    const { status, returned } = transact(this.#workspace, (tx) => latestChangeset(tx, this.intent.id)!);
    if (status === "COMMITTED") return undefined;
    if (returned) {
      return { problem: returned.check ? describeFailure(returned.check) : returned.message, catchUp: true };
    }
    const failed = report?.waiting.find(({ intent_id }) => intent_id === this.intent.id)?.check;
    const problem = "The checks pass in your folder, but not in a clean checkout of the branch with your change.";
    return { problem: failed ? `${problem}\n${describeFailure(failed)}` : problem, catchUp: true };
  }
}
