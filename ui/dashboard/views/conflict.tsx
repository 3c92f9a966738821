/** @jsxImportSource hono/jsx */
import type { Child } from "hono/jsx";
import type { Conflict } from "../../../core/conflicts/conflict.ts";
import { isOpen } from "../../../core/coordination/conflicts.ts";
import { type ConflictSide, readConflict, readFindingSides } from "../../../core/overview/conflict_detail.ts";
import { type Collision, collisionOf, foundCollision } from "../collisions.ts";
import {
  Avatar,
  Badge,
  Card,
  clipped,
  Empty,
  Facts,
  Id,
  Notice,
  Row,
  ScopeTag,
  Sentence,
  Time,
} from "../parts/basics.tsx";
import { Lines } from "../parts/code.tsx";
import { ScanNote } from "../parts/collision_list.tsx";
import { Action, Field } from "../parts/forms.tsx";
import type { Page, Visit } from "../view.ts";

type Stored = Awaited<ReturnType<typeof readConflict>>;

const PARENT: Page["parent"] = ["Conflicts", "/conflicts"];

/** One conflict: both sides' code, the evidence, and what can be done about it. */
export async function conflict({ workspace, asked: { id = "" }, look }: Visit): Promise<Page> {
  if (!id.startsWith("scan_")) {
    const stored = await readConflict(workspace, id);
    return pageOf(collisionOf(stored.conflict), stored.conflict, stored.sides, <Settling {...stored} />);
  }
  const finding = look?.scan?.conflicts.find((each) => foundCollision(each, look).id === id);
  if (!finding) {
    const body = (
      <Card title="Finding" aside={<ScanNote look={look} />}>
        {look?.scan && <Empty icon="check" title="The code no longer has this conflict" />}
      </Card>
    );
    return { title: "Conflict", parent: PARENT, body };
  }
  const collision = foundCollision(finding, look!), sides = await readFindingSides(workspace, look!.scan!, finding);
  const named = sides.map((side, at) => ({ ...side, name: collision.parties[at]!.name }));
  const ending = (
    <Card title="Settle it" aside={<ScanNote look={look} />}>
      <p class="padded">
        This ends when the code changes. If a HIGH still stands when its owner finishes, it blocks acceptance, and you
        can override it here.
      </p>
    </Card>
  );
  return pageOf(collision, finding, named, ending);
}

function pageOf(
  { id, subject, severity, status, at }: Collision,
  finding: Conflict,
  sides: ConflictSide[],
  ending: Child,
): Page {
  const { explanation, suggestion, kind, score, evidence: { rule, left: _, right: __, ...evidence } } = finding;
  return {
    title: clipped(subject, 200),
    parent: PARENT,
    lead: (
      <>
        <Badge of={severity} /> <Badge of={status} /> {kind.replaceAll("_", " ")} {at && (
          <>
            · found <Time at={at} /> · <Id of={id} />
          </>
        )}
      </>
    ),
    body: (
      <>
        <div class="summary">
          <p>
            <Sentence text={explanation} />
          </p>
          <p>
            <strong>Suggestion.</strong> <Sentence text={suggestion} />
          </p>
        </div>
        <div class="sides">{sides.map((side, at) => <Side key={at} {...side} />)}</div>
        <div class="columns wide-first">
          <div class="stack">{ending}</div>
          <Card title="Evidence">
            <Facts of={{ rule: <code>{rule}</code>, score, ...factsOf(evidence, sides) }} />
          </Card>
        </div>
      </>
    ),
  };
}

/** The evidence in words, with the sides' names in the place of "source" and "target". */
function factsOf(evidence: Record<string, unknown>, [source, target]: ConflictSide[]): Record<string, string> {
  const names: Record<string, string> = source!.name === target!.name
    ? {}
    : { source: `${source!.name}'s`, target: `${target!.name}'s` };
  const labelOf = (field: string) =>
    field.replaceAll("_", " ").replace(/^(source|target)/, (side) => names[side] ?? side);
  const wordsOf = (value: unknown) => typeof value === "object" ? JSON.stringify(value) : String(value);
  const given = Object.entries(evidence).filter(([, value]) => value !== null && value !== false);
  return Object.fromEntries(given.map(([field, value]) => [labelOf(field), value === true ? "yes" : wordsOf(value)]));
}

function Side({ name, intent, declared, code, seen, should_change }: ConflictSide) {
  const file = code?.file ?? seen?.file, state = code?.missing ? "deleted" : code && !code.changed && "not changed yet";
  const lines = code?.lines ??
    (seen?.source ? [{ kind: "same" as const, number: seen.line, text: seen.source, focus: true }] : null);
  return (
    <section class="card side" aria-label={name}>
      <Row
        mark={<Avatar name={name} />}
        title={
          <>
            <bdi>{name}</bdi> {declared && <ScopeTag scope={declared} />}
          </>
        }
        detail={intent && clipped(intent.summary, 400)}
        end={[
          should_change && <Badge key="change" of="should change" tone="amber" />,
          intent && <Badge key="status" of={intent.status} />,
        ]}
      />
      {file && (
        <div class="file">
          <code>{file}{seen && `:${seen.line}`}</code>
          <span>{state}</span>
        </div>
      )}
      {lines ? <Lines lines={lines} label={`The code of ${name}`} /> : (
        <p class="padded muted">
          {intent?.rationale ?? "There is no code to show: the scope names nothing in this side's worktree yet."}
        </p>
      )}
    </section>
  );
}

function Settling({ conflict, messages, decisions }: Stored) {
  const { id, proposal, parties, in_code } = conflict;
  const nameOf = (agentId: string | null) =>
    agentId ? parties.find(({ agent_id }) => agent_id === agentId)?.name ?? "Another agent" : "The operator";
  return (
    <>
      {decisions.map(({ id, title, rationale, agent_id, created_at }) => (
        <Notice key={id} tone="green">
          <strong>{title}</strong>
          <p>{rationale}</p>
          <small>
            {nameOf(agent_id)} · <Time at={created_at} />
          </small>
        </Notice>
      ))}
      {proposal && (
        <Notice tone="amber">
          <strong>{nameOf(proposal.agent_id)} proposes: {proposal.resolution}</strong>
          <p>{proposal.rationale}</p>
        </Notice>
      )}
      {isOpen(conflict) && (
        <Card title="Settle it">
          <div class="padded stack">
            {in_code ? <p>This is in the code, so no agreement ends it. It closes when the code changes.</p> : (
              <Action
                id="resolve"
                post={`/v1/conflicts/${id}/resolve`}
                label="Resolve"
                done="The conflict is resolved"
                look="primary"
              >
                <Field name="resolution" label="What was decided" hint="Both agents are told this" />
                <Field name="rationale" label="Why" />
              </Action>
            )}
            <details id="overriding" open={in_code}>
              <summary>Override it{!in_code && " instead"}</summary>
              <Action
                id="override"
                post={`/v1/conflicts/${id}/override`}
                label="Override"
                done="The conflict is overridden"
                look="danger"
              >
                <Field name="reason" label="Why the work may be accepted although this stands" />
              </Action>
            </details>
          </div>
        </Card>
      )}
      {messages.length > 0 && (
        <Card title="Messages" count={messages.length}>
          {messages.map(({ id, from_agent_id, to_agent_id, message, created_at }) => (
            <div key={id} class="message">
              <span class="row-detail">
                <bdi>{nameOf(from_agent_id)}</bdi> to <bdi>{nameOf(to_agent_id)}</bdi> · <Time at={created_at} />
              </span>
              <p>
                <Sentence text={message} />
              </p>
            </div>
          ))}
        </Card>
      )}
    </>
  );
}
