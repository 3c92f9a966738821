import { FmgError, toFmgError } from "../../fmg_error.ts";
import { advanceBranch, requireRoomToAdvance, settleAdvance } from "../../git/advance_branch.ts";
import { Committer, type Strategy } from "../../git/combine_commits.ts";
import type { NamedCommit } from "../../git/default_branch.ts";
import { landingBranch } from "../../git/landing_branch.ts";
import { type Repository, requireRepository } from "../../git/repository.ts";
import { shortId } from "../../ledger/ids.ts";
import { announceUse } from "../../ledger/users.ts";
import { type ChangeSet, changesets, currentChangesets, type Return } from "../changesets.ts";
import { readRegistry, requiredChecks } from "../check_registry.ts";
import { headedFor, intents, ownerOf, requireStatus } from "../intents.ts";
import { post } from "../messages.ts";
import { markLanded } from "../record_commit.ts";
import { takeTurn } from "../take_turn.ts";
import { returnToOwner } from "../withdraw.ts";
import { transact, type Transaction, type Workspace } from "../workspace.ts";
import { formBatch, type Link, type Merging } from "./batch.ts";
import { readStep, type Step, writeStep } from "./journal.ts";
import { leftBehind } from "./left_behind.ts";
import { longestPassing, planQueue } from "./plan_queue.ts";
import { type LandingRun, ProvingGround } from "./proving_ground.ts";
import { type Candidate, readQueue } from "./queue.ts";
import { closeMergedOutside, findMergedOutside } from "./recognise_landed.ts";
import type { Upstream } from "./upstream.ts";

/** What to land, and where: by default all accepted work, on the configured or default branch. */
export interface LandInput {
  changeset_ids?: string[];
  into?: string;
  strategy?: Strategy;
  dry_run?: boolean;
  /** Lands on the remote's branch too: that of `remote`, or of the one that the branch tracks. */
  push?: boolean;
  remote?: string;
  /** A folder whose uncommitted files the work brings along, so that those that it has unchanged are not in the way. */
  brings?: string;
}

/** A ChangeSet, as a landing's report names it. */
export interface Entry {
  changeset_id: string;
  intent_id: string;
  agent: string;
  summary: string;
}

/** What a landing did. A dry run fills `order` instead of `landed`, and changes nothing. */
export interface LandReport {
  target: string;
  from: string;
  to: string;
  dry_run: boolean;
  order?: (Entry & { why: string })[];
  landed: (Entry & { commit: string; strategy: Strategy })[];
  returned: (Entry & Return)[];
  waiting: (Entry & { why: string; check?: LandingRun })[];
  /** Work that the branch already held. */
  already_landed: Entry[];
  /** How many trees the checks were run on. */
  check_runs: number;
  /** Set if the branch fails a check by itself, so that nothing can be blamed for failing. */
  target_failure?: LandingRun;
  /** With `push`: where the remote's branch is now, and whether it lacks commits of the local one. */
  remote?: { name: string; commit: string | null; is_behind: boolean };
  warnings?: string[];
}

/** How often the branch may move under a landing before it gives up. */
const MOST_RACES = 20;

/** Lands accepted work, moving the branch only to trees that passed every check. It pushes only if told to. */
export async function land(workspace: Workspace, input: LandInput): Promise<LandReport> {
  const repository = requireRepository(workspace.cwd, "land"), { config } = workspace;
  const checks = requiredChecks(workspace);
  if (checks.length === 0 && (input.push || readRegistry(workspace).acceptance_policy === "strict") && !input.dry_run) {
    throw new FmgError(
      "CHECK_FAILED",
      'Cannot land: no check is registered. Run "fmg init --register-checks", or "fmg checks set test -- COMMAND".',
    );
  }
  const { name } = await landingBranch(repository, input.into ?? config.get("landing.branch"));
  const merging = {
    workspace,
    committer: await Committer.for(repository),
    strategy: input.strategy ?? config.get("landing.strategy"),
  };
  const upstream = input.push
    ? await (await import("./upstream.ts")).Upstream.of(workspace, name, input.remote)
    : undefined;
  const landing = new Landing(merging, name, new ProvingGround(workspace, repository, checks), input, upstream);
  if (input.dry_run) return await landing.rehearse();
  announceUse(workspace.ledger.place.path);
  return await takeTurn(workspace, "landing", "another landing", () => landing.run());
}

/** One run of the queue. Each round looks at the branch and the ledger afresh, and lands or returns something. */
class Landing {
  readonly #workspace: Workspace;
  readonly #repository: Repository;
  readonly #report: LandReport;
  /** Candidates that are tried no further in this run, with the reason. */
  readonly #heldBack = new Map<string, { why: string; check: LandingRun }>();
  #races = 0;

  constructor(
    readonly merging: Merging,
    readonly branch: string,
    readonly ground: ProvingGround,
    readonly input: LandInput,
    readonly upstream: Upstream | undefined,
  ) {
    this.#workspace = merging.workspace;
    this.#repository = merging.committer.repository;
    const lists = { landed: [], returned: [], waiting: [], already_landed: [] };
    this.#report = { target: branch, from: "", to: "", dry_run: false, ...lists, check_runs: 0 };
  }

  async run(): Promise<LandReport> {
    const unfinished = transact(this.#workspace, readStep);
    if (unfinished) this.#conclude(unfinished, await settleAdvance(this.#repository, unfinished));
    await this.upstream?.catchUp();
    let target = await this.#target();
    this.#report.from = target.commit;
    const wanted = this.#wantedIntents();
    for (let isDone = false; !isDone; target = await this.#target()) {
      const closed = await closeMergedOutside(this.#workspace, this.#repository, target);
      this.#report.already_landed.push(...closed.map((changeset) => this.#entry(changeset)));
      const order = this.#plan(await readQueue(this.#workspace, this.#repository, target), wanted);
      if (order.length > 0) await this.#round(target, order);
      else isDone = await this.#pushEarlierWork(target);
    }
    const { upstream } = this, commit = upstream?.tip ?? null;
    const remote = upstream && { name: upstream.remote.name, commit, is_behind: commit !== target.commit };
    const landed = this.#report.landed.map(({ changeset_id }) => changeset_id);
    const warnings = await leftBehind(this.#workspace, landed, target.commit);
    if (warnings.length > 0) this.#report.warnings = warnings;
    return { ...this.#report, to: target.commit, check_runs: this.ground.runs, ...remote && { remote } };
  }

  /** Pushes what the local branch has and the remote's lacks, if it passes. It gives false if that must be tried again. */
  async #pushEarlierWork({ commit }: NamedCommit): Promise<boolean> {
    if (!this.upstream || this.upstream.tip === commit) return true;
    const failure = await this.ground.firstFailure(
      commit,
      [],
      () => this.#workspace.progress?.(`Checking ${this.branch}`),
    );
    if (failure) this.#report.target_failure = failure;
    if (failure || await this.upstream.push(commit)) return true;
    await this.#startOver();
    return false;
  }

  async rehearse(): Promise<LandReport> {
    const target = await this.#target(), wanted = this.#wantedIntents();
    const merged = await findMergedOutside(this.#workspace, this.#repository, target),
      gone = merged.map(({ intent_id }) => intent_id);
    const queue = (await readQueue(this.#workspace, this.#repository, target)).filter(({ id }) => !gone.includes(id))
      .map((candidate) => ({ ...candidate, after: candidate.after.filter((id) => !gone.includes(id)) }));
    const planned = this.#plan(queue, wanted), { misfits } = await formBatch(this.merging, target, planned);
    const order = planned.map((candidate) => {
      const misfit = misfits.find((each) => each.candidate === candidate);
      const why = [
        candidate.after.length > 0
          ? `after ${candidate.after.map(shortId).join(", ")}, which it builds on`
          : "in the order of acceptance",
        !wanted.includes(candidate.id) && "needed by what was named",
        misfit &&
        `would go back to its owner${misfit.withBatch ? " if those before it land" : ""}: ${misfit.cause.message}`,
      ];
      return { ...this.#entry(candidate.changeset), why: why.filter(Boolean).join("; ") };
    });
    const already_landed = [...this.#report.already_landed, ...merged.map((changeset) => this.#entry(changeset))];
    return { ...this.#report, from: target.commit, to: target.commit, dry_run: true, order, already_landed };
  }

  #target(): Promise<NamedCommit> {
    return landingBranch(this.#repository, this.branch);
  }

  /** Fixed at the start, so that a stream of new acceptances cannot keep one run going for ever. */
  #wantedIntents(): string[] {
    const named = transact(this.#workspace, (tx) => {
      const { changeset_ids } = this.input, belongs = headedFor(tx, this.branch);
      if (!changeset_ids?.length) {
        return currentChangesets(tx, ["ACCEPTED"]).filter(({ intent_id, origin }) =>
          !origin && !intents.get(tx.db, intent_id).target
        );
      }
      return changeset_ids.map((given) => {
        const changeset = changesets.get(tx.db, given), intent = intents.get(tx.db, changeset.intent_id);
        for (const work of [changeset, intent]) requireStatus(work, ["ACCEPTED", "COMMITTED"], "land");
        if (belongs(intent.id)) return changeset;
        const why = intent.target ? `it belongs on ${intent.target}` : "that branch takes only its own parts";
        throw new FmgError("INVALID_INPUT", `Cannot land ${shortId(changeset.id)} on ${this.branch}: ${why}.`);
      });
    });
    const earlier = named.filter(({ id, status }) =>
      status === "COMMITTED" && !this.#report.landed.some((entry) => entry.changeset_id === id)
    );
    this.#report.already_landed.push(...earlier.map((changeset) => this.#entry(changeset)));
    return named.map(({ intent_id }) => intent_id);
  }

  #plan(queue: Candidate[], wanted: string[]): Candidate[] {
    const held = queue.filter(({ id }) => this.#heldBack.has(id));
    const { order, blocked } = planQueue(queue.filter((candidate) => !held.includes(candidate)), wanted);
    this.#report.waiting = [
      ...held.map(({ id, changeset }) => ({ ...this.#entry(changeset), ...this.#heldBack.get(id)! })),
      ...blocked.map(({ item, by }) => ({
        ...this.#entry(item.changeset),
        why: `It builds on ${shortId(by)}, which cannot land yet.`,
      })),
    ];
    return order;
  }

  async #round(target: NamedCommit, order: Candidate[]): Promise<void> {
    // On a failing branch only a fix can land, and bisecting would not find one, so each is tried alone.
    const isRed = this.#report.target_failure !== undefined;
    const { links, misfits } = await formBatch(this.merging, target, isRed ? order.slice(0, 1) : order);
    for (const { candidate, cause, withBatch } of misfits) if (!withBatch) this.#return(candidate, cause);
    if (links.length === 0) return;
    await requireRoomToAdvance(this.#repository, {
      branch: this.branch,
      from: target.commit,
      to: links.at(-1)!.commit,
      brings: this.input.brings,
    });

    const failureOf = (count: number) =>
      this.ground.firstFailure(
        links[count - 1]?.commit ?? target.commit,
        links.slice(0, count).map(({ candidate }) => candidate.changeset),
        () => this.#workspace.progress?.(`Checking ${this.branch} with ${count} of ${links.length}`),
      );
    const good = await longestPassing(links.length, async (count) => !await failureOf(count));
    if (good > 0 && !await this.#advance(target, links.slice(0, good))) return;
    this.#report.target_failure = good === 0 && await failureOf(0) || undefined;
    if (good === links.length) return;

    const { candidate } = links[good]!, failure = (await failureOf(good + 1))!;
    if (this.#report.target_failure) {
      this.#heldBack.set(
        candidate.id,
        {
          why: `${this.branch} fails "${this.#report.target_failure.name}" by itself, and this does not mend it.`,
          check: failure,
        },
      );
    } else if (good > 0 || (await this.#target()).commit === target.commit) {
      const message =
        `The check "${failure.name}" fails once it is merged with ${this.branch}. Merge ${this.branch}, fix it, and finish again.`;
      this.#return(candidate, { reason: "check", message, check: failure });
    }
  }

  /** Moves the branch, unless it or one of the ChangeSets has changed since the checks began. */
  async #advance(target: NamedCommit, links: Link[]): Promise<boolean> {
    const step: Step = {
      branch: this.branch,
      from: target.commit,
      to: links.at(-1)!.commit,
      brings: this.input.brings,
      changesets: links.map(({ candidate, commit, strategy }) => ({ id: candidate.changeset.id, commit, strategy })),
    };
    const isCurrent = transact(this.#workspace, (tx) => {
      const isCurrent = links.every(({ candidate }) => isStillAccepted(tx, candidate));
      if (isCurrent) writeStep(tx, step);
      return isCurrent;
    });
    const moved = isCurrent && await (this.upstream ? this.#moveBoth(step, this.upstream) : this.#move(step));
    if (moved) this.#heldBack.clear();
    else await this.#startOver();
    return moved;
  }

  async #move(step: Step): Promise<boolean> {
    const moved = await advanceBranch(this.#repository, step).catch((error) => {
      // A refusal has changed nothing. After any other failure the step stays written, for the next run to settle.
      if (error instanceof FmgError && error.code === "CHECKOUT_BLOCKED") this.#conclude(step, false);
      throw error;
    });
    this.#conclude(step, moved);
    return moved;
  }

  /** The remote goes first, so the local branch never gains what the remote refused. Once it has the work, that has landed. */
  async #moveBoth(step: Step, upstream: Upstream): Promise<boolean> {
    let isPushed = false;
    try {
      if (!(isPushed = await upstream.push(step.to))) return false;
      const why = await advanceBranch(this.#repository, step)
        .then((moved) => moved ? undefined : "It has moved meanwhile.", (error) => toFmgError(error).message);
      if (!why) return true;
      const { name } = upstream.remote;
      throw new FmgError(
        "CHECKOUT_BLOCKED",
        `The work has landed on "${name}", but the local ${this.branch} could not follow. ${why} ` +
          `"git pull ${name} ${this.branch}" brings it up to date too.`,
      );
    } finally {
      this.#conclude(step, isPushed);
    }
  }

  async #startOver(): Promise<void> {
    if (++this.#races > MOST_RACES) {
      throw new FmgError("STATE_RACE", `Cannot land: ${this.branch} keeps moving. Try again.`);
    }
    await this.upstream?.catchUp();
  }

  #conclude(step: Step, moved: boolean): void {
    const landed = transact(this.#workspace, (tx) => {
      writeStep(tx, null);
      return (moved ? step.changesets : []).map(({ id, commit, strategy }) => {
        const changeset = changesets.get(tx.db, id), { agent_id } = intents.get(tx.db, changeset.intent_id);
        if (changeset.status === "ACCEPTED") {
          markLanded(tx, changeset, commit, { method: "queue", strategy, verified_commit: step.to });
        }
        post(tx, { from: null, to: agent_id, text: `${shortId(id)} has landed on ${step.branch}.`, changesetId: id });
        return { changeset, commit, strategy };
      });
    });
    this.#report.landed.push(...landed.map(({ changeset, ...how }) => ({ ...this.#entry(changeset), ...how })));
  }

  #return(candidate: Candidate, cause: Return): void {
    const isReturned = transact(
      this.#workspace,
      (tx) => isStillAccepted(tx, candidate) && (returnToOwner(tx, candidate.changeset, cause), true),
    );
    if (isReturned) this.#report.returned.push({ ...this.#entry(candidate.changeset), ...cause });
  }

  #entry({ id, intent_id, summary }: ChangeSet): Entry {
    const agent = transact(this.#workspace, (tx) => ownerOf(tx, intents.get(tx.db, intent_id)).name);
    return { changeset_id: id, intent_id, agent, summary };
  }
}

function isStillAccepted({ db }: Transaction, { id, changeset }: Candidate): boolean {
  return intents.get(db, id).status === "ACCEPTED" &&
    changesets.get(db, changeset.id).updated_at === changeset.updated_at;
}
