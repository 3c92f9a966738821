import { record, transact, type Transaction, type Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { Records } from "../ledger/records.ts";

/** A feature's way, in order. */
export const STAGES = ["idea", "discovery", "ir", "design", "spec", "plan", "tasks", "code", "done"] as const;

/** One of {@link STAGES}. */
export type Stage = typeof STAGES[number];

/** The artifacts that a person can approve or reject. */
export const GATES = ["spec", "plan", "tasks"] as const;

/** One of {@link GATES}. */
export type Gate = typeof GATES[number];

/** A person's word on one exact text. */
export interface Judgement {
  sha256: string;
  by: string;
  at: string;
  /** For a spec, the hash of the constitution that was in force. */
  constitution?: string;
}

/** The provider of a feature whose steps the user's own agent takes. */
export const CLIENT = "client";

/** A client's agent has a task to itself. */
export interface Hold {
  /** The id that it submits under. */
  step: string;
  /** Of the wording that it was given. */
  digest: string;
  since: string;
  seen_at: string;
  /** How often its work has gone back to it. */
  refusals: number;
  /** Its session, if a hook has named that. */
  agent_id?: string;
  /** Its MCP server. */
  pid?: number;
}

/**
 * What the ledger knows of a feature. Its stage is not here: that follows from the artifacts. Nor are its tasks, which
 * are the intents that have its branch as their target.
 */
export interface Feature {
  id: string;
  /** What people call it, and the name of its folder of artifacts. */
  name: string;
  idea: string;
  quick: boolean;
  /** The branch that it starts from and is meant for. That may have no commit yet. */
  target: string;
  /** The provider that last worked on it. */
  provider: string;
  /** The --jobs that it was last given. */
  jobs?: number;
  created_at: string;
  approvals: Partial<Record<Gate, Judgement>>;
  rejections: Partial<Record<Gate, Judgement & { reason: string; answered?: true }>>;
  /** The spec as it was last approved, and as the tasks were last drawn from it. */
  approved_spec?: string;
  planned_spec?: string;
  /** For the plan and the tasks, a hash of what they were drawn from. */
  sources: Partial<Record<"plan" | "tasks", string>>;
  /** Set when the code begins. */
  branch?: string;
  /** The commit that the branch began at. */
  base?: string;
  /** The intent that stands for the branch in other agents' comparisons. */
  intent_id?: string;
  /** Why the last run stopped short, and the tasks that it gave up on. */
  failure?: { message: string; tasks: Record<string, string> };
  /** The last verification: what it looked at, and the hash of the file that it wrote. */
  verification?: { passed: boolean; commit: string; subject: string; sha256: string; remarks?: string[] };
  /** The output of each hook after a stage that failed when it last ran. */
  hook_failures?: Record<string, string | undefined>;
  /** For each task that changed no file, its builder's reason. */
  unchanged?: Record<string, string | undefined>;
  halt?: "paused" | "cancelled";
  /** The stage that the event log last gave. */
  logged_stage?: Stage;
  /** By task. */
  holds?: Record<string, Hold>;
  /** The worktrees that were made for clients, by task. The others are in the cache folder. */
  worktrees?: Record<string, string>;
}

/** Every feature. */
export const features = new Records<Feature>("features", "feature", "fea");

const IS_OPEN = `body ->> 'halt' IS NOT 'cancelled'
  AND (SELECT status FROM intents WHERE intents.id = features.body ->> 'intent_id') IS NOT 'COMMITTED'`;

/** The features that have neither landed nor been cancelled, oldest first. */
export function openFeatures({ db }: Transaction): Feature[] {
  return features.select(db, `WHERE ${IS_OPEN} ORDER BY seq`);
}

/** The newest feature, whatever became of it. */
export function latestFeature({ db }: Transaction): Feature | undefined {
  return features.select(db, "ORDER BY seq DESC LIMIT 1")[0];
}

/** Finds a feature by its name, its branch, its folder or its id, or by the first words of a name that only it has. */
export function findFeature({ db }: Transaction, given: string): Feature | undefined {
  const name = given.trim().replace(/^(refs\/heads\/)?fmg\/|^.*\.sdd\/specs\//, "").replace(/\/(spec\.md)?$/, "")
    .replace(/^\d\d?$/, (number) => number.padStart(3, "0"));
  const [exact] = features.select(db, "WHERE body ->> 'name' = ?1 OR id = ?1", name.toLowerCase());
  const [numbered, other] = features.select(db, "WHERE instr(body ->> 'name', ? || '-') = 1", name.toLowerCase());
  return exact ?? (other ? undefined : numbered);
}

/** Like {@link findFeature}, where it must exist. */
export function getFeature(tx: Transaction, given: string): Feature {
  const feature = findFeature(tx, given);
  if (feature) return feature;
  throw new FmgError("NOT_FOUND", `"${given}" does not name one feature. "fmg status" lists them.`);
}

/** The feature as it is now. */
export function reread(workspace: Workspace, { id }: Feature): Feature {
  return transact(workspace, ({ db }) => features.get(db, id));
}

type FeatureEvent = { type: string } & Record<string, unknown>;

/** Changes a feature as it is now, and logs `event`. */
export function changeFeature(
  workspace: Workspace,
  { id }: Feature,
  change: (feature: Feature) => Partial<Feature>,
  event?: FeatureEvent,
): Feature {
  return transact(workspace, (tx) => {
    const feature = features.get(tx.db, id);
    return updateFeature(tx, feature, change(feature), event);
  });
}

/** Logs something about a feature that leaves its record as it is. */
export function logFeatureEvent(workspace: Workspace, feature: Feature, event: FeatureEvent): void {
  changeFeature(workspace, feature, () => ({}), event);
}

/** Changes a feature that was read in this transaction. A change that has no `event` of its own is logged too. */
export function updateFeature(
  tx: Transaction,
  feature: Feature,
  change: Partial<Feature>,
  event?: FeatureEvent,
): Feature {
  const fields = (Object.keys(change) as (keyof Feature)[])
    .filter((field) => JSON.stringify(change[field]) !== JSON.stringify(feature[field]));
  if (!event && fields.length === 0) return feature;
  const { type, ...payload } = event ?? { type: "feature.updated", fields };
  record(tx, type, feature.id, null, { name: feature.name, ...payload });
  return features.update(tx.db, { ...feature, ...change });
}

/** The name of the lock that a feature's runner holds. */
export function runnerLock({ id }: Feature): string {
  return id;
}
