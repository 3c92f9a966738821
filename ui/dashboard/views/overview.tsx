/** @jsxImportSource hono/jsx */
import { transact } from "../../../core/coordination/workspace.ts";
import { type Member, readFleet } from "../../../core/overview/fleet.ts";
import { needsOf } from "../needs.ts";
import { Avatar, Badge, Card, clipped, counted, Empty, Mark, Row, Sentence, Time } from "../parts/basics.tsx";
import { ClashPicture } from "../parts/clash_picture.tsx";
import { CollisionList, NoCollisions, ScanNote } from "../parts/collision_list.tsx";
import type { Page, Visit } from "../view.ts";

const MOST_AGENTS = 8, MOST_COLLISIONS = 4;

/** What needs me, who is doing what, and what will collide. */
export function overview(visit: Visit): Page {
  const { look, collisions: { worst: collisions, open: total } } = visit, needs = needsOf(visit);
  const { members, totals: { agents, live_intents } } = transact(visit.workspace, (tx) => readFleet(tx, MOST_AGENTS));
  const busy = members.filter(({ work, changed }) => work.length + changed.length > 0);
  return {
    title: "Overview",
    lead: `${counted(agents, "agent")} · ${counted(live_intents, "live intent")} · ${counted(total, "open conflict")}`,
    body: (
      <>
        <Card title="Needs you" count={needs.length}>
          {needs.length === 0 && (
            <Row
              mark={<Mark icon="check" tone="green" />}
              title="Nothing needs you"
              detail="Approvals, blocking conflicts, failures and work that is ready to land show here."
            />
          )}
          {needs.map(({ id, to, icon, tone, title, detail, verb, command }) => (
            <Row
              key={id}
              id={`need-${id}`}
              to={to}
              mark={<Mark icon={icon} tone={tone} />}
              title={title}
              detail={<Sentence text={clipped(detail, 300)} />}
              end={command ? <code class="command">{command}</code> : <span class="button">{verb}</span>}
            />
          ))}
        </Card>
        <div class="columns">
          <Card title="Who is doing what" aside={agents > 0 && <a href="/fleet">All {counted(agents, "agent")}</a>}>
            {busy.map((member) => <Worker key={member.agent.id} {...member} />)}
            {busy.length === 0 && (
              <Empty icon="fleet" title="Nobody is at work" command={agents === 0 ? "fmg setup" : undefined}>
                {agents === 0
                  ? "Connect your agent clients, and each session shows here as it works."
                  : "An agent shows here once it declares an intent or edits a file."}
              </Empty>
            )}
          </Card>
          <Card title="What will collide" count={total} aside={<ScanNote look={look} />}>
            {collisions.length === 0 ? <NoCollisions look={look} /> : <ClashPicture collisions={collisions} />}
            <CollisionList collisions={collisions.slice(0, MOST_COLLISIONS)} brief />
            {total > MOST_COLLISIONS && <a class="more" href="/conflicts">All {counted(total, "conflict")}</a>}
          </Card>
        </div>
      </>
    ),
  };
}

function Worker({ agent, name, work: [first], changed, live_intents }: Member) {
  return (
    <Row
      id={agent.id}
      to={`/fleet?q=${encodeURIComponent(name.toWellFormed())}`}
      mark={<Avatar name={name} />}
      title={clipped(first?.intent.summary ?? `Changed ${changed.join(", ")}`, 200)}
      detail={
        <>
          <bdi>{name}</bdi> · <Time at={agent.last_seen_at} />
          {live_intents > 1 && ` · ${live_intents - 1} more`}
        </>
      }
      end={<Badge of={first?.stranded ? "stranded" : first?.intent.status ?? "undeclared"} />}
    />
  );
}
