/** @jsxImportSource hono/jsx */
import type { Child } from "hono/jsx";
import { formatScope } from "../../../core/conflicts/scope.ts";
import { displayName } from "../../../core/coordination/origin.ts";
import { transact } from "../../../core/coordination/workspace.ts";
import { readProvenance } from "../../../core/overview/provenance.ts";
import { collisionOf } from "../collisions.ts";
import { Badge, clipped, counted, Id, Mark, ScopeTag, Time, type Tone } from "../parts/basics.tsx";
import { CheckRun } from "../parts/code.tsx";
import { CollisionList } from "../parts/collision_list.tsx";
import type { IconName } from "../parts/icon.tsx";
import type { Page, Visit } from "../view.ts";

const MOST_NAMES = 40;

/** A ChangeSet's way from the idea to the commit. */
export function provenance({ workspace, asked }: Visit): Page {
  const { feature, intent, agent, conflicts, changeset, versions, attempts, decisions, feature_commit } = transact(
    workspace,
    (tx) => readProvenance(tx, asked.id!),
  );
  const { accepted_commit, integration_commit, acceptance_verification, provenance: { git }, returned } = changeset;
  return {
    title: clipped(changeset.summary, 200),
    parent: ["History", "/history"],
    lead: (
      <>
        <Badge of={changeset.status} /> by <bdi>{displayName(agent)}</bdi>
        {agent.model && ` (${agent.model})`} · <Id of={changeset.id} />
      </>
    ),
    body: (
      <ol class="timeline">
        {feature && (
          <Step icon="pipeline" title="Idea" at={feature.created_at}>
            <p>{clipped(feature.idea, 600)}</p>
            <a href={`/pipeline/${feature.name}`}>{feature.name}</a>
          </Step>
        )}
        {Object.entries(feature?.approvals ?? {}).map(([artifact, { by, at, sha256 }]) => (
          <Step key={artifact} icon="document" title={`The ${artifact} was approved`} at={at}>
            <p>
              By {by}, as <Id of={sha256} />
            </p>
          </Step>
        ))}
        <Step icon="fleet" title="Intent declared" at={intent.created_at}>
          <p>{intent.summary}</p>
          {intent.task !== intent.summary && <p class="muted">For: {clipped(intent.task, 600)}</p>}
          {intent.rationale && <p class="muted">{intent.rationale}</p>}
          <div class="tags">
            {intent.scopes.slice(0, MOST_NAMES).map((scope) => <ScopeTag key={formatScope(scope)} scope={scope} />)}
          </div>
        </Step>
        {conflicts.length > 0 && (
          <Step icon="conflict" tone="amber" title={`It met ${counted(conflicts.length, "conflict")}`}>
            <div class="card">
              <CollisionList collisions={conflicts.map(collisionOf)} brief />
            </div>
          </Step>
        )}
        {decisions.map(({ id, title, rationale, created_at }) => (
          <Step key={id} icon="document" title="Decision" at={created_at}>
            <p>{title}</p>
            <p class="muted">{rationale}</p>
          </Step>
        ))}
        <Step icon="dot" tone="blue" title="ChangeSet published" at={changeset.created_at}>
          <p>
            {counted(changeset.files.length, "file")} on <code>{git.branch ?? intent.target ?? "no branch"}</code>{" "}
            {git.candidate && (
              <>
                at <Id of={git.candidate} />
              </>
            )}
            {git.dirty && ", with uncommitted changes"}
          </p>
          <div class="tags">
            {changeset.files.slice(0, MOST_NAMES).map((file) => (
              <code key={file} class="scope">
                <bdi>{file}</bdi>
              </code>
            ))}
          </div>
          {versions.length > 1 && (
            <p class="muted">
              Versions: {versions.map(({ id }, at) => [
                id === changeset.id
                  ? <strong key={id}>{at + 1}</strong>
                  : <a key={id} href={`/changesets/${id}`}>{at + 1}</a>,
                " ",
              ])}
            </p>
          )}
        </Step>
        <Step
          icon="check"
          tone={attempts.at(-1)?.passed === false ? "red" : "green"}
          title="Checks"
          at={attempts.at(-1)?.run_at}
          isAhead={attempts.length === 0 && !changeset.origin}
        >
          {changeset.origin && <p class="muted">They ran in the other clone, and do not count here.</p>}
          {attempts.map((run) => (
            <CheckRun
              key={run.id}
              id={run.id}
              name={`${run.check ?? "command"}${run.authoritative ? "" : " (does not count)"}`}
              run={run}
            />
          ))}
        </Step>
        {returned && (
          <Step icon="cross" tone="red" title="Sent back by the queue">
            <p>{returned.message}</p>
          </Step>
        )}
        <Step icon="check" tone="green" title="Accepted" isAhead={!accepted_commit}>
          {accepted_commit && (
            <p>
              <Badge of={acceptance_verification ?? "in another clone"} /> <Id of={accepted_commit} />{" "}
              {changeset.acceptance_reason}
            </p>
          )}
        </Step>
        <Step
          icon="landing"
          tone="violet"
          title="Landed"
          at={integration_commit ? changeset.updated_at : undefined}
          isAhead={!integration_commit}
        >
          {integration_commit && (
            <p>
              In <Id of={integration_commit} />
              {intent.target && " "}
              {intent.target && (
                <>
                  on <code>{intent.target}</code>
                </>
              )}
              {feature_commit && (
                <>
                  , and with its feature in <Id of={feature_commit} />
                </>
              )}
            </p>
          )}
        </Step>
      </ol>
    ),
  };
}

function Step(props: { icon: IconName; tone?: Tone; title: string; at?: string; isAhead?: boolean; children: Child }) {
  const { icon, tone = "grey", title, at, isAhead, children } = props;
  return (
    <li class={isAhead ? "ahead" : undefined}>
      <Mark icon={isAhead ? "dot" : icon} tone={isAhead ? "grey" : tone} />
      <div class="step">
        <h2>
          {title} <span class="row-detail">{isAhead ? "not yet" : at && <Time at={at} />}</span>
        </h2>
        {children}
      </div>
    </li>
  );
}
