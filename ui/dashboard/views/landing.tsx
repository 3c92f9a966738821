/** @jsxImportSource hono/jsx */
import type { Child } from "hono/jsx";
import type { QueueEntry } from "../../../core/overview/landing_queue.ts";
import { Badge, Card, clipped, counted, Empty, Id, Mark, Row, Time } from "../parts/basics.tsx";
import { CheckRun } from "../parts/code.tsx";
import { Action } from "../parts/forms.tsx";
import type { Page, Visit } from "../view.ts";

/** The merge queue, with what comes before it and after. */
export function landing({ queue }: Visit): Page {
  const { queued, returned, in_review, landed, is_landing, total_queued } = queue;
  // What the button lands is what the page shows, whatever is accepted meanwhile.
  const changeset_ids = queued.filter(({ waits_for }) => !waits_for).map(({ changeset }) => changeset.id);
  return {
    title: "Landing",
    lead: "The branch moves only to a merge that has passed every check.",
    actions: changeset_ids.length > 0 && (
      <Action
        id="land"
        post="/v1/land"
        fields={{ changeset_ids }}
        label={`Land ${counted(changeset_ids.length, "ChangeSet")}`}
        done="Everything has landed"
        look="primary"
      />
    ),
    body: (
      <>
        <Card title="Queue" count={total_queued} aside={is_landing && <Badge of="landing" />}>
          {queued.map((entry, at) => (
            <Entry
              key={entry.changeset.id}
              {...entry}
              mark={<span class={is_landing ? "mark blue busy" : "mark grey"}>{at + 1}</span>}
            >
              {entry.waits_for && (
                <p class="amber-text">
                  It builds on <Id of={entry.waits_for} />, which cannot land yet.
                </p>
              )}
            </Entry>
          ))}
          {queued.length === 0 && (
            <Empty icon="landing" title="The queue is empty" command="fmg work finish">
              Work joins it when its checks have passed and it is accepted.
            </Empty>
          )}
        </Card>
        {returned.length > 0 && (
          <Card title="Sent back" count={returned.length}>
            {returned.map((entry) => {
              const { id, returned: cause } = entry.changeset;
              return (
                <Entry key={id} {...entry} runs={[]} status="returned" mark={<Mark icon="cross" tone="red" />}>
                  <p>{cause!.message}</p>
                  {cause!.check && <CheckRun id={`returned-${id}`} name={cause!.check.name} run={cause!.check} />}
                </Entry>
              );
            })}
          </Card>
        )}
        {in_review.length > 0 && (
          <Card title="In review" count={in_review.length}>
            {in_review.map((entry) => {
              const hasFailed = entry.runs.some(({ passed }) => !passed);
              return (
                <Entry
                  key={entry.changeset.id}
                  {...entry}
                  status={hasFailed ? "failed" : undefined}
                  mark={hasFailed ? <Mark icon="cross" tone="red" /> : <Mark icon="dot" tone="blue" />}
                />
              );
            })}
          </Card>
        )}
        {landed.length > 0 && (
          <Card title="Landed">
            {landed.map((entry) => (
              <Entry key={entry.changeset.id} {...entry} runs={[]} mark={<Mark icon="landing" tone="violet" />} />
            ))}
          </Card>
        )}
      </>
    ),
  };
}

function Entry(
  { changeset, agent, runs, mark, status, children }: QueueEntry & { mark: Child; status?: string; children?: Child },
) {
  const { id, summary, files, updated_at, integration_commit, acceptance_verification } = changeset;
  const isUnverified = acceptance_verification !== null && acceptance_verification !== "VERIFIED";
  return (
    <div class="entry" id={id}>
      <Row
        to={`/changesets/${id}`}
        mark={mark}
        title={clipped(summary, 300)}
        detail={
          <>
            <bdi>{agent}</bdi> · {counted(files.length, "file")} · <Time at={updated_at} /> ·{" "}
            <Id of={integration_commit ?? id} />
          </>
        }
        end={
          <>
            {isUnverified && <Badge of="unverified" />}
            <Badge of={status ?? changeset.status} />
          </>
        }
      />
      {(children || runs.length > 0) && (
        <div class="entry-body">
          {children}
          {runs.map((run) => <CheckRun key={run.id} id={run.id} name={run.check} run={run} />)}
        </div>
      )}
    </div>
  );
}
