/** @jsxImportSource hono/jsx */
import { type FeatureDetail, readFeature } from "../../../core/overview/feature_detail.ts";
import { CLIENT, STAGES } from "../../../core/pipeline/features.ts";
import { Artifact } from "../parts/artifact.tsx";
import { Badge, Card, dollars, Mark, Notice, Row } from "../parts/basics.tsx";
import { CommandLine } from "../parts/code.tsx";
import { Action } from "../parts/forms.tsx";
import { Icon } from "../parts/icon.tsx";
import { TaskGraph } from "../parts/task_graph.tsx";
import type { Page, Visit } from "../view.ts";

const PROOFS = {
  "command": "Passed:",
  "output": "passed in",
  "broken test": "is run by",
};

/** One feature: its stage, what waits for approval, its tasks and the evidence for its criteria. */
export async function feature({ workspace, asked }: Visit): Promise<Page> {
  const feature = await readFeature(workspace, asked.name!), { id, state, spend, tasks, failure, awaiting } = feature;
  const artifact = <Artifact feature={feature} tab={asked.tab} />,
    done = tasks.filter(({ state }) => state === "done").length;
  return {
    title: feature.title,
    parent: ["Pipeline", "/pipeline"],
    lead: (
      <>
        <Badge of={state} /> <code>{feature.branch ?? id}</code> into <code>{feature.target}</code> · {feature.provider}
        {" "}
        · {dollars(spend.spent_usd)} of {dollars(spend.budget_usd)}
      </>
    ),
    actions: <Controls {...feature} />,
    body: (
      <>
        <Stages {...feature} />
        {feature.warnings?.map((warning) => <Notice key={warning} tone="grey">{warning}</Notice>)}
        {feature.provider === CLIENT && state === "ready" && (
          <Notice tone="blue">
            An agent in your client has been taking the steps. Tell it to go on, or press Run to hand over to a
            provider.
          </Notice>
        )}
        {failure && (
          <Notice tone="red">
            <strong>{failure.message}</strong>
            {Object.entries(failure.tasks).map(([task, why]) => <pre key={task} class="output">{task}: {why}</pre>)}
          </Notice>
        )}
        {awaiting && artifact}
        {tasks.length > 0 && (
          <Card title="Tasks" aside={`${done} of ${tasks.length} done`}>
            <TaskGraph tasks={tasks} />
          </Card>
        )}
        {feature.criteria.length > 0 && awaiting?.artifact !== "spec" && <Criteria {...feature} />}
        {!awaiting && artifact}
      </>
    ),
  };
}

function Controls({ id, state, target }: FeatureDetail) {
  const at = `/v1/features/${id}`, hasEnded = state === "landed" || state === "cancelled";
  const question = "Cancel this feature for good? Its branch and its artifacts stay.";
  return (
    <>
      {!hasEnded && (
        <Action
          id="cancel"
          post={`${at}/cancel`}
          label="Cancel the feature"
          done="The feature is cancelled"
          confirm={question}
        />
      )}
      {state === "running" && <Action id="pause" post={`${at}/pause`} label="Pause" done="No more tasks will start" />}
      {/ready|paused|failed/.test(state) && (
        <Action
          id="resume"
          post={`${at}/resume`}
          label={state === "failed" ? "Try again" : "Run"}
          done="The run has started"
          look="primary"
        />
      )}
      {state === "done" && (
        <Action
          id="land"
          post="/v1/land"
          fields={{ changeset_ids: [id] }}
          label={`Land on ${target}`}
          done="The feature has landed"
          look="primary"
        />
      )}
    </>
  );
}

function Stages({ stage, state, quick }: FeatureDetail) {
  const stages = STAGES.filter((each) => !quick || !/discovery|ir|design|plan/.test(each));
  const reached = stage === "done" ? stages.length : stages.indexOf(stage);
  return (
    <ol class="stages" id="stages" aria-label="Stages">
      {stages.map((each, at) => (
        <li
          key={each}
          class={at < reached ? "passed" : at === reached ? `current ${state}` : undefined}
          aria-current={at === reached ? "step" : undefined}
        >
          <span>{at < reached && <Icon name="check" />}</span>
          {each === "ir" ? "brief" : each}
        </li>
      ))}
    </ol>
  );
}

function Criteria({ criteria, verified, tasks }: FeatureDetail) {
  const findings = verified?.current ? verified.criteria : [],
    proved = findings.filter(({ status }) => status === "verified").length;
  const coverage = verified?.current && verified.coverage.percent !== null
    ? ` · ${verified.coverage.percent}% coverage`
    : "";
  return (
    <Card
      title="Criteria"
      aside={findings.length > 0
        ? `${proved} of ${criteria.length} verified${coverage}`
        : "Verified once the tasks are built"}
    >
      {criteria.map(({ id, text }) => {
        const finding = findings.find((each) => each.id === id), evidence = finding?.evidence;
        const covering = tasks.filter((task) => task.criteria.includes(id)).map((task) => task.id).join(", ");
        return (
          <Row
            key={id}
            id={`criterion-${id}`}
            mark={evidence
              ? <Mark icon="check" tone="green" />
              : finding
              ? <Mark icon="cross" tone="red" />
              : <Mark icon="dot" tone="grey" />}
            title={
              <span class="whole">
                <code class="id">{id}</code> {text}
              </span>
            }
            detail={evidence
              ? (
                <span class="whole">
                  {evidence.test && <code>{evidence.test}</code>} {PROOFS[evidence.proof]}{" "}
                  <CommandLine argv={evidence.command} />
                </span>
              )
              : finding?.problem}
            end={<span class="wide-only">{covering} {finding && <Badge of={finding.status} />}</span>}
          />
        );
      })}
    </Card>
  );
}
