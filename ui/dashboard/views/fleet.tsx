/** @jsxImportSource hono/jsx */
import { basename } from "node:path";
import { formatScope } from "../../../core/conflicts/scope.ts";
import { describePeers } from "../../../core/coordination/sync/peers.ts";
import { transact } from "../../../core/coordination/workspace.ts";
import type { WorktreeSurvey } from "../../../core/coordination/worktrees/survey_worktrees.ts";
import { type Member, readFleet } from "../../../core/overview/fleet.ts";
import type { Collision } from "../collisions.ts";
import { Avatar, Badge, Card, clipped, counted, Empty, Id, number, Row, ScopeTag, Time } from "../parts/basics.tsx";
import { ClashPicture } from "../parts/clash_picture.tsx";
import { CollisionList, ScanNote } from "../parts/collision_list.tsx";
import { Filters } from "../parts/forms.tsx";
import type { Page, Visit } from "../view.ts";

const MOST_AGENTS = 50, MOST_SCOPES = 6, MOST_WORKTREES = 100;

/** The agents with their intents and claims, the worktrees, and who clashes with whom. */
export function fleet({ workspace, asked: { q = "" }, look, collisions: { worst } }: Visit): Page {
  const { members, totals } = transact(workspace, (tx) => readFleet(tx, MOST_AGENTS, q)),
    peers = transact(workspace, describePeers);
  const isAsked = (name: string) => name.toLowerCase().includes(q.toLowerCase());
  const collisions = worst.filter(({ parties }) => parties.some(({ name }) => isAsked(name)));
  const worktrees = look?.worktrees.filter(({ owner, branch }) => isAsked(`${owner?.name ?? ""} ${branch ?? ""}`)) ??
    [];
  return {
    title: "Fleet",
    lead: "Every agent, what it has declared and claimed, and where it works.",
    actions: <Filters label="Find an agent" value={q} />,
    body: (
      <>
        {collisions.length > 0 && (
          <Card title="Who clashes with whom" aside={<ScanNote look={look} />}>
            <div class="beside">
              <ClashPicture collisions={collisions} />
              <div>
                <CollisionList collisions={collisions.slice(0, 7)} brief />
                {collisions.length > 7 && <a class="more" href="/conflicts">All conflicts</a>}
              </div>
            </div>
          </Card>
        )}
        <Card title="Agents" count={totals.agents} aside={members.length > 0 && <span class="key-claim">claimed</span>}>
          {members.map((member) => <AgentRow key={member.agent.id} member={member} collisions={collisions} />)}
          {members.length === 0 && (q
            ? <Empty icon="search" title="No agent has that in its name" />
            : (
              <Empty icon="fleet" title="No agents yet" command="fmg setup">
                Connect your agent clients. Each session then registers itself.
              </Empty>
            ))}
          {totals.agents > members.length && (
            <p class="more">{number(totals.agents - members.length)} more. Search by name to find them.</p>
          )}
        </Card>
        {peers.length > 0 && (
          <Card title="Other clones" count={peers.length}>
            {peers.map(({ id, name, seen_at, problem, live_intents }) => (
              <Row
                key={id}
                to={`/fleet?q=${encodeURIComponent(`@${name}`)}`}
                mark={<Avatar name={name} />}
                title={name}
                detail={problem
                  ? <span class="whole red-text">Skipped: {problem}</span>
                  : counted(live_intents, "live intent")}
                end={seen_at && (
                  <span>
                    changed <Time at={seen_at} />
                  </span>
                )}
              />
            ))}
          </Card>
        )}
        <Card title="Worktrees" count={worktrees.length}>
          {worktrees.length > 0
            ? <Worktrees worktrees={worktrees.slice(0, MOST_WORKTREES)} />
            : <p class="more">{look ? "None." : "Looking…"}</p>}
        </Card>
      </>
    ),
  };
}

function AgentRow(
  { member: { agent, name, stale, work, changed, live_intents }, collisions }: {
    member: Member;
    collisions: Collision[];
  },
) {
  const own = collisions.filter(({ parties }) => parties.some(({ agent_id }) => agent_id === agent.id));
  return (
    <div class={stale ? "agent is-stale" : "agent"} id={agent.id}>
      <div class="agent-name">
        <Avatar name={name} />
        <div>
          <strong title={name}>
            <bdi>{name}</bdi>
          </strong>
          <span class="row-detail">
            {stale && "stale · "}
            <Time at={agent.last_seen_at} />
            {agent.model && ` · ${agent.model}`}
          </span>
          {agent.origin && (
            <span class="row-detail">
              in another clone, synced <Time at={agent.origin.seen_at} />
            </span>
          )}
        </div>
      </div>
      <div class="agent-work">
        {work.map((each) => <Work key={each.intent.id} {...each} />)}
        {work.length === 0 && (
          <span class="row-detail">
            {changed.length > 0
              ? clipped(`Has declared nothing, and changed ${changed.join(", ")}`, 300)
              : "No live work"}
          </span>
        )}
        {live_intents > work.length && (
          <span class="row-detail">and {counted(live_intents - work.length, "older intent")}</span>
        )}
      </div>
      <div class="row-end">
        {own[0] && (
          <a class={`badge ${own[0].severity === "HIGH" ? "red" : "amber"}`} href={`/conflicts/${own[0].id}`}>
            {counted(own.length, "conflict")}
          </a>
        )}
      </div>
    </div>
  );
}

function Work({ intent, claims, stranded }: Member["work"][number]) {
  const held = new Set(claims.map(({ scope }) => formatScope(scope))),
    declared = new Set(intent.scopes.map(formatScope));
  const scopes = [
    ...intent.scopes,
    ...claims.map(({ scope }) => scope).filter((scope) => !declared.has(formatScope(scope))),
  ];
  const summary = clipped(intent.summary, 300), hasCode = /PROVISIONAL|VALIDATED|ACCEPTED/.test(intent.status);
  return (
    <div class="work" id={intent.id}>
      <div>
        {hasCode ? <a href={`/changesets/${intent.id}`}>{summary}</a> : summary}{" "}
        <Badge of={stranded ? "stranded" : intent.status} /> <Id of={intent.id} />
      </div>
      <div class="tags">
        {scopes.slice(0, MOST_SCOPES).map((scope) => (
          <ScopeTag key={formatScope(scope)} scope={scope} claimed={held.has(formatScope(scope))} />
        ))}
        {scopes.length > MOST_SCOPES && <span class="row-detail">+{scopes.length - MOST_SCOPES}</span>}
      </div>
    </div>
  );
}

function Worktrees({ worktrees }: { worktrees: WorktreeSurvey[] }) {
  return (
    <div class="scroll" tabindex={0} role="group" aria-label="Worktrees">
      <table>
        <thead>
          <tr>
            <th>Folder</th>
            <th>Branch</th>
            <th>Agent</th>
            <th class="figure">Ahead</th>
            <th class="figure">Behind</th>
            <th>State</th>
          </tr>
        </thead>
        <tbody>
          {worktrees.map(({ path, branch, owner, ahead, behind, missing, landed, uncommitted }) => (
            <tr key={path}>
              <td title={path}>{basename(path)}</td>
              <td>
                <code>{branch ?? "detached"}</code>
              </td>
              <td>{owner?.name}</td>
              <td class="figure">{ahead}</td>
              <td class="figure">{behind}</td>
              <td>
                {missing
                  ? <Badge of="missing" />
                  : uncommitted.length > 0
                  ? counted(uncommitted.length, "uncommitted file")
                  : landed
                  ? <Badge of="landed" />
                  : <span class="muted">clean</span>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
