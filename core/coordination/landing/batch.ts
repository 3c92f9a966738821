import type { Committer, Strategy } from "../../git/combine_commits.ts";
import { findCommit, isAncestor, shareHistory } from "../../git/commits.ts";
import type { NamedCommit } from "../../git/default_branch.ts";
import { proveIntegration } from "../../git/integration.ts";
import { namePaths } from "../../git/name_paths.ts";

import { scanRefs } from "../../scan/scan.ts";
import type { ScanConflict } from "../../scan/scan_report.ts";
import { changesets, type Return } from "../changesets.ts";
import { conflicts } from "../conflicts.ts";
import { transact, type Workspace } from "../workspace.ts";
import type { Candidate } from "./queue.ts";

/** A candidate, and the commit that has it on top of the links before it. */
export interface Link {
  candidate: Candidate;
  commit: string;
  strategy: Strategy;
}

/** What a batch is formed with. */
export interface Merging {
  workspace: Workspace;
  committer: Committer;
  strategy: Strategy;
}

/** Candidates merged one on top of another, and those that could not join them. */
export interface Batch {
  links: Link[];
  /** `withBatch` is set if it may be another candidate's fault, and not the branch's. */
  misfits: { candidate: Candidate; cause: Return; withBatch: boolean }[];
}

/** Merges and scans candidates in order. One that does not fit is left out, and so is whatever comes after it. */
export async function formBatch(merging: Merging, target: NamedCommit, order: Candidate[]): Promise<Batch> {
  const batch: Batch = { links: [], misfits: [] }, linked = new Set<string>();
  for (const candidate of order) {
    if (!candidate.after.every((id) => linked.has(id))) continue;
    const added = await addCandidate(merging, target, batch.links, candidate);
    if ("reason" in added) batch.misfits.push({ candidate, cause: added, withBatch: batch.links.length > 0 });
    else {
      batch.links.push(added);
      linked.add(candidate.id);
    }
  }
  return batch;
}

async function addCandidate(
  merging: Merging,
  target: NamedCommit,
  links: Link[],
  candidate: Candidate,
): Promise<Link | Return> {
  const { workspace, committer, strategy } = merging, { repository } = committer, { changeset, commit } = candidate;
  const tip = links.at(-1)?.commit ?? target.commit, advice = `Merge ${target.name}, fix it, and finish again.`;
  if (!await shareHistory(repository, tip, commit)) {
    return { reason: "conflict", message: `It shares no history with ${target.name} in this clone.`, files: [] };
  }
  const message = `${changeset.summary}\n\nFmg-ChangeSet: ${changeset.id}`;
  const landed = await landedAncestors(merging, tip, links, candidate);
  const combined = await committer.combine(tip, { commit, message, landed }, strategy);
  if ("conflicts" in combined) {
    const files = combined.conflicts;
    return { reason: "conflict", message: `It conflicts with ${target.name} in ${namePaths(files)}. ${advice}`, files };
  }
  const report = await scanRefs(repository, [commit], {
    target: combined.base,
    severities: workspace.config.family("conflicts.severity.*"),
  });
  const breaks = report.conflicts.filter((found) =>
    found.severity === "HIGH" && !wasOverridden(workspace, candidate, found)
  );
  if (breaks.length === 0) return { candidate, commit: combined.commit, strategy: combined.strategy };
  const told = breaks.slice(0, 3).map(({ explanation }) => explanation).join(" ");
  return {
    reason: "break",
    message: `${told.replaceAll(combined.base, () => target.name).replaceAll(commit, () => candidate.agent)} ${advice}`,
    files: [...new Set(breaks.map(({ evidence }) => evidence.right.file))],
  };
}

/** The commits in a candidate's history whose work is in `tip` under other ids. */
async function landedAncestors(
  { workspace, committer }: Merging,
  tip: string,
  links: Link[],
  { history }: Candidate,
): Promise<string[]> {
  const earlier = transact(workspace, ({ db }) =>
    changesets.select(
      db,
      "WHERE status = 'COMMITTED' AND body ->> '$.provenance.git.candidate' IN (SELECT value FROM json_each(?))",
      JSON.stringify([...history]),
    ));
  const landed = links.filter(({ strategy, candidate }) => strategy !== "merge" && history.has(candidate.commit))
    .map(({ candidate }) => candidate.commit);
  const { repository } = committer;
  for (const { provenance: { git: { candidate } }, integration_commit, origin } of earlier) {
    // What counts as landed is left out of the merge, so another clone's word for it is not enough.
    const isProved = !origin ||
      await findCommit(repository, integration_commit!) &&
        await proveIntegration(repository, candidate!, integration_commit!);
    if (isProved && await isAncestor(repository, integration_commit!, tip)) landed.push(candidate!);
  }
  return landed;
}

/** What the operator overrode at acceptance is left to the checks. */
function wasOverridden(workspace: Workspace, { id }: Candidate, { evidence }: ScanConflict): boolean {
  return transact(workspace, ({ db }) => conflicts.select(db, "WHERE source = ?1 OR target = ?1", id))
    .some((known) =>
      known.status === "OVERRIDDEN" && known.evidence.rule === evidence.rule &&
      known.evidence.symbol === evidence.symbol
    );
}
