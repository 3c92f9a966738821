/** @jsxImportSource hono/jsx */
import { compareTexts } from "../../../core/overview/code_excerpt.ts";
import type { FeatureDetail } from "../../../core/overview/feature_detail.ts";
import { Card, Id, Notice, Tabs, Time } from "./basics.tsx";
import { CommandLine, Lines } from "./code.tsx";
import { Action, Field } from "./forms.tsx";
import { Markdown } from "./markdown.tsx";

type Document = FeatureDetail["artifacts"][number];

/** The spec, the plan, the tasks, the idea or the constitution, with the verdict that one of them waits for. */
export function Artifact({ feature, tab }: { feature: FeatureDetail; tab: string | undefined }) {
  const { id, artifacts, awaiting, idea, constitution_text } = feature;
  const names = [...artifacts.map(({ artifact }) => artifact), "idea", ...constitution_text ? ["constitution"] : []];
  const chosen = [tab, awaiting?.artifact, names[0]].find((name) => names.includes(name!));
  const shown = artifacts.find(({ artifact }) => artifact === chosen),
    isAwaited = !!shown && awaiting?.artifact === chosen;
  const tabs = names.map((name) => ({ name, to: `/pipeline/${id}?tab=${name}`, isOn: name === chosen }));
  return (
    <div class={isAwaited ? "columns review" : "stack"} id="artifact">
      <div class="stack">
        {shown?.approved_text && (
          <Card title="Changes since you approved it">
            <Lines lines={compareTexts(shown.approved_text, shown.text)} label="Changes" />
          </Card>
        )}
        <section class="card" id="document" aria-label="Documents">
          <header>
            <Tabs label="Documents" tabs={tabs} />
            <span class="aside">
              {shown?.approval && (
                <>
                  Approved by {shown.approval.by.replace(/ <.*/, "")} <Time at={shown.approval.at} />
                </>
              )}
            </span>
          </header>
          {shown?.rejection && (
            <div class="padded">
              <Notice tone="amber">Sent back, to be written again: {shown.rejection.reason}</Notice>
            </div>
          )}
          <Markdown text={shown?.text ?? (chosen === "idea" ? idea : constitution_text!)} />
        </section>
      </div>
      {isAwaited && <Verdict feature={feature} document={shown} />}
    </div>
  );
}

function Verdict(
  { feature: { id, commands, awaiting, exceptions }, document: { artifact, sha256, path } }: {
    feature: FeatureDetail;
    document: Document;
  },
) {
  const fields = { artifact, sha256 };
  return (
    <Card title="Your verdict">
      <div class="padded stack">
        <p>
          Approving covers exactly this text, <Id of={sha256} />. Any edit voids it.
        </p>
        {awaiting?.constitution_changed && (
          <Notice tone="amber">The constitution has changed since you approved the spec. Read it too.</Notice>
        )}
        {artifact === "plan" && exceptions.length > 0 && (
          <Notice tone="amber">
            The plan asks to break {exceptions.map(({ id }) => id).join(", ")} of the constitution.
          </Notice>
        )}
        {commands.length > 0 && (
          <div>
            <p>It lets fmg run:</p>
            <ul class="commands">
              {commands.map((argv, at) => (
                <li key={at}>
                  <CommandLine argv={argv} />
                </li>
              ))}
            </ul>
          </div>
        )}
        <Action
          id={`approve-${artifact}`}
          post={`/v1/features/${id}/approve`}
          fields={fields}
          label={`Approve the ${artifact}`}
          done={`The ${artifact} is approved`}
          look="primary"
        >
          <fieldset class="reread notice amber" data-kept hidden disabled>
            <label>
              <input type="checkbox" required /> The text changed while this page was open. I have read it again.
            </label>
          </fieldset>
        </Action>
        <details id="rejecting">
          <summary>Ask for changes</summary>
          <Action
            id="reject"
            post={`/v1/features/${id}/reject`}
            fields={fields}
            label="Reject"
            done={`The next run writes the ${artifact} again`}
            look="danger"
          >
            <Field name="reason" label="What should change" />
          </Action>
        </details>
        <p class="row-detail whole">
          Or edit <code title={path}>{path.slice(path.lastIndexOf("/.sdd/") + 1)}</code>, and this page follows.
        </p>
      </div>
    </Card>
  );
}
