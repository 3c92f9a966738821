import { agents } from "../../coordination/agents.ts";
import { type Intent, intents } from "../../coordination/intents.ts";
import { transact, type Transaction, type Workspace } from "../../coordination/workspace.ts";
import { isFixId } from "../../pipeline/artifacts/task_id.ts";
import { isTestPath } from "../../symbols/paths.ts";
import { classify } from "./change_kind.ts";
import { shareOf } from "./figures.ts";

/** A fault in one piece of work. It escaped if it was found only after the work had been accepted. */
export interface Defect {
  found_by: "check" | "queue" | "verification" | "later fix";
  escaped: boolean;
  at: string;
  intent_id: string;
  who: string;
  work: string;
  detail: string;
}

/** An intent that has had code published. */
interface Work {
  intent: Intent;
  /** A pipeline task's role, or else the agent's name. */
  who: string;
  kind: "role" | "agent";
  files: string[];
  versions: number;
  /** Its place in the order of landing. */
  landed?: number;
}

const SHOWN = 50, DAY_MS = 86_400_000;
/** A fix that comes later than this is more likely to be of something else in the file. */
const FIX_WINDOW_MS = 30 * DAY_MS;
const NO_CODE = /\.(md|txt|lock)$|(^|\/)(package(-lock)?\.json|go\.(sum|mod)|Cargo\.toml|pyproject\.toml)$/i;

/** Counts the defects and the rework of each role and agent, for the work that was begun in the last `days`. */
export function reportDefects(workspace: Workspace, { days, feature }: { days?: number; feature?: string }) {
  const since = days === undefined ? "" : new Date(Date.now() - days * DAY_MS).toISOString();
  const { all, found } = transact(workspace, (tx) => {
    const all = readWork(tx);
    return { all, found: [...failedChecks(tx, all), ...returns(tx, all), ...laterFixes([...all.values()])] };
  });
  const works = [...all.values()].filter(({ intent: { created_at, metadata } }) =>
    created_at >= since && (feature === undefined || metadata.feature === feature)
  );
  const byIntent = Map.groupBy(found, ({ intent_id }) => intent_id),
    defectsOf = (work: Work) => byIntent.get(work.intent.id) ?? [];
  function count(group: Work[]) {
    const defects = group.flatMap(defectsOf), escaped = defects.filter(({ escaped }) => escaped).length;
    const reworked = group.filter((work) => defectsOf(work).length > 0).length;
    return {
      work: group.length,
      landed: group.filter(({ landed }) => landed).length,
      caught: defects.length - escaped,
      escaped,
      escape_rate: shareOf(escaped, defects.length),
      reworked,
      rework_rate: shareOf(reworked, group.length),
      revisions: group.reduce((total, { versions }) => total + versions - 1, 0),
    };
  }
  const authors = [...Map.groupBy(works, ({ kind, who }) => `${kind} ${who}`).values()]
    .map((group) => ({ who: group[0]!.who, kind: group[0]!.kind, ...count(group) }))
    .sort((one, other) => other.escaped - one.escaped || other.caught - one.caught || one.who.localeCompare(other.who));
  const defects = works.flatMap(defectsOf).sort((one, other) => other.at.localeCompare(one.at));
  return { total: count(works), authors, defects: defects.slice(0, SHOWN) };
}

function defectOf({ intent, who }: Work, found_by: Defect["found_by"], at: string, detail: string): Defect {
  return { found_by, escaped: found_by !== "check", at, intent_id: intent.id, who, work: intent.summary, detail };
}

/** The intent that stands for a whole feature is nobody's work: its tasks are. */
function readWork({ db }: Transaction): Map<string, Work> {
  const published = Map.groupBy(
    db.rows<[string, string, number | null]>(
      `SELECT intent_id, body ->> 'files', landings.seq FROM changesets LEFT JOIN
         (SELECT entity_id, seq FROM events WHERE event_type = 'changeset.committed') AS landings ON entity_id = id
       ORDER BY changesets.seq`,
    ),
    ([intentId]) => intentId,
  );
  const names = new Map(agents.select(db, "").map(({ id, name }) => [id, name]));
  const works = intents.select(
    db,
    "WHERE origin IS NULL AND body ->> 'collects' IS NULL AND id IN (SELECT intent_id FROM changesets)",
  );
  return new Map(works.map((intent) => {
    const versions = published.get(intent.id)!,
      [, files, landed] = versions.at(-1)!,
      name = names.get(intent.agent_id)!;
    const who = intent.metadata.feature_id
      ? { who: name.split(" ")[0]!, kind: "role" as const }
      : { who: name, kind: "agent" as const };
    return [intent.id, {
      intent,
      ...who,
      files: JSON.parse(files),
      versions: versions.length,
      landed: landed ?? undefined,
    }];
  }));
}

/** One defect for each state of the code that failed, however many checks said so. A run that later passed was flaky. */
function failedChecks({ db }: Transaction, works: Map<string, Work>): Defect[] {
  const runs = db.rows<[string, string, string, number, string]>(
    `SELECT intent_id, tree, coalesce(run.body ->> 'check', run.body ->> '$.command[0]'), run.body ->> 'passed',
       run.body ->> 'run_at'
     FROM validations AS run JOIN changesets ON changesets.id = changeset_id WHERE run.body ->> 'authoritative'
     ORDER BY run.seq`,
  );
  return [...Map.groupBy(runs, ([intentId, tree]) => intentId + tree).values()].flatMap((onTree) => {
    const failed = [...new Map(onTree.map((run) => [run[2], run])).values()].find(([, , , passed]) => !passed);
    const work = failed && works.get(failed[0]);
    return work ? defectOf(work, "check", failed[4], `The check "${failed[2]}" failed.`) : [];
  });
}

/** A textual conflict in the queue is bad luck, and no defect. */
function returns({ db }: Transaction, works: Map<string, Work>): Defect[] {
  return db.rows<[string, string, string]>(
    `SELECT intent_id, created_at, payload ->> 'message' FROM events JOIN changesets ON changesets.id = entity_id
     WHERE event_type = 'changeset.returned' AND payload ->> 'reason' != 'conflict'`,
  ).flatMap(([intentId, at, message]) => {
    const work = works.get(intentId);
    return work ? defectOf(work, "queue", at, message.split("\n")[0]!) : [];
  });
}

/** Lays each repair after a failed verification, and each landed fix, at the door of the work that it mends. */
function laterFixes(works: Work[]): Defect[] {
  const landed = works.filter(({ landed }) => landed).sort((one, other) => one.landed! - other.landed!);
  const lastToChange = new Map<string, Work>(), lastToCover = new Map<string, Work>();
  return landed.flatMap((work) => {
    const { metadata, summary, created_at, updated_at } = work.intent, feature = metadata.feature_id;
    const criteria = [metadata.criteria ?? []].flat().map((id) => `${feature} ${id}`);
    const isRepair = !!feature && isFixId(metadata.task);
    const files = work.files.filter((path) => isRepair || !isTestPath(path) && !NO_CODE.test(path));
    const byFile = files.flatMap((path) => lastToChange.get(path) ?? []).sort((one, other) =>
      other.landed! - one.landed!
    );
    const byCriterion = new Set(criteria.flatMap((key) => lastToCover.get(key) ?? []));
    for (const path of work.files) lastToChange.set(path, work);
    if (isRepair) {
      const mended = byCriterion.size > 0
        ? [...byCriterion]
        : byFile.filter((it) => it.intent.metadata.feature_id === feature).slice(0, 1);
      return mended.map((earlier) =>
        defectOf(earlier, "verification", created_at, `${metadata.task} had to repair it.`)
      );
    }
    for (const key of criteria) lastToCover.set(key, work);
    const [earlier] = byFile, age = earlier ? Date.parse(updated_at) - Date.parse(earlier.intent.updated_at) : Infinity;
    const isFix = classify(summary).kind === "fixed" && age <= FIX_WINDOW_MS;
    if (!isFix || feature && earlier!.intent.metadata.feature_id === feature) return [];
    return defectOf(earlier!, "later fix", updated_at, `"${summary}" changed a file that it was the last to change.`);
  });
}
