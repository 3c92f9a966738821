// The steps of coordinated work, so that a scenario says only what is special about it.
import { Place } from "./harness.ts";

/** An agent at work on one intent, in a worktree of its own. */
export class Worker extends Place {
  constructor(repo, name, scopes, { summary = `Work of ${name}_${name}`, flags = "" } = {}) {
    super(repo.sandbox, repo.worktree(name).path);
    const declared = scopes.map((scope) => `--scope ${scope}`).join(" ");
    this.begun = this.fmg(`work begin --name ${name} ${declared} ${flags} --summary`, summary);
    this.name = name;
    this.agent = this.begun.agent.id;
    this.intent = this.begun.intent.id;
  }

  /** Commits `files`, unless they are null, and publishes; gives the ChangeSet's id. */
  publish(files = { [`${this.name}.txt`]: crypto.randomUUID() }, flags = "") {
    if (files) this.commit(files);
    return this.fmg(`changeset publish --agent ${this.agent} --intent ${this.intent} --summary work ${flags}`).id;
  }

  /** Publishes and validates. */
  validated(files, flags) {
    const changeset = this.publish(files, flags);
    this.fmg(`changeset validate ${changeset}`);
    return changeset;
  }

  /** Publishes, validates and accepts. */
  accepted(files, flags) {
    return this.fmg(`changeset accept ${this.validated(files, flags)}`).id;
  }

  get status() {
    return this.fmg(`intent show ${this.intent}`).intent.status;
  }

  get conflicts() {
    return this.fmg(`conflicts check --intent-id ${this.intent}`).conflicts;
  }

  get high() {
    return this.conflicts.filter(({ severity }) => severity === "HIGH");
  }

  get inbox() {
    return this.fmg(`coordinate inbox ${this.agent}`).map(({ message }) => message);
  }

  /** Makes the agent stale and its leases expired, as if three hours had passed. */
  fallSilent({ leases = true } = {}) {
    const past = new Date(Date.now() - 3 * 3600_000).toISOString();
    this.sql(`UPDATE agents SET body = json_set(body, '$.last_seen_at', '${past}') WHERE id = '${this.agent}'`);
    if (leases) this.expireLeases();
  }

  expireLeases() {
    const past = new Date(Date.now() - 1000).toISOString();
    this.sql(
      `UPDATE claims SET body = json_set(body, '$.lease_expires_at', '${past}') WHERE intent_id = '${this.intent}'`,
    );
  }
}

/** A repository with one check, which fails while a file named "broken" exists. */
export function checkedRepo(sandbox, files) {
  const repo = sandbox.repo(files);
  repo.fmg("checks set test -- test ! -e broken");
  return repo;
}

/** Two agents with a HIGH conflict between them. */
export function clash(repo) {
  const ana = new Worker(repo, "ana", ["symbol:PaymentService=replace"], {
    summary: "Replace PaymentService with Stripe",
  });
  const ben = new Worker(repo, "ben", ["symbol:PaymentService=extend"], { summary: "Add PayPal to PaymentService" });
  return { ana, ben, conflict: ben.begun.conflicts[0].id };
}

export function acceptedRefs(repo) {
  return repo.git("for-each-ref", "--format=%(refname:lstrip=3)", "refs/foremerge/accepted").split("\n").filter(
    Boolean,
  );
}
