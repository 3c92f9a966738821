/** @jsxImportSource hono/jsx */
import { agents } from "../../../core/coordination/agents.ts";
import { displayName } from "../../../core/coordination/origin.ts";
import { transact } from "../../../core/coordination/workspace.ts";
import { listDecisions, searchDecisions } from "../../../core/operations/memory.ts";
import { perform } from "../../../core/operations/operation.ts";
import { readLogs, type Stream, STREAMS } from "../../../core/pipeline/logs.ts";
import { Badge, clipped, Empty, number, Row, ScopeTag, Tabs, Time } from "../parts/basics.tsx";
import { Choice, Filters } from "../parts/forms.tsx";
import { LogRow } from "../parts/log_row.tsx";
import type { Page, Visit } from "../view.ts";

const EXPLAINED: Record<Stream | "decisions", string> = {
  events: "Every change to the ledger is logged here, in a hash chain.",
  mutations: "Each file that an agent changes is logged here by the hooks.",
  audit: "Each tool call that passes the guard, or is denied, is logged here.",
  usage: "Each call to a model is logged here, with its tokens and cost.",
  decisions: "Choices from ChangeSets, resolved conflicts and ADRs are kept here.",
};

const TITLES: Record<string, string> = { mutations: "File changes", audit: "Tool calls", usage: "Model calls" };

const FIRST_PAGE = 50, LAST_PAGE = 1250, MOST_AGENTS = 200;

/** The four log streams, and the decisions. */
export async function history(visit: Visit): Promise<Page> {
  const tab = visit.asked.tab === "decisions"
    ? "decisions"
    : STREAMS.find((stream) => stream === visit.asked.tab) ?? "events";
  const tabs = Object.keys(EXPLAINED).map((name) => ({
    name: TITLES[name] ?? name,
    to: `/history/${name}`,
    isOn: name === tab,
  }));
  const { filters, rows, more } = tab === "decisions" ? await decisions(visit) : logs(visit, tab);
  const isFiltered = !!(visit.asked.q || visit.asked.agent);
  return {
    title: "History",
    lead: EXPLAINED[tab],
    body: (
      <>
        {filters}
        <section class="card" id="entries" aria-label="Entries">
          <header>
            <Tabs label="Streams" tabs={tabs} />
          </header>
          {rows}
          {rows.length === 0 && (isFiltered
            ? <Empty icon="search" title="Nothing matches">Try fewer words, or another stream.</Empty>
            : (
              <Empty
                icon="history"
                title="Nothing here yet"
                command={tab === "decisions" ? 'fmg decisions add "Use PostgreSQL"' : undefined}
              >
                New entries show as they are made.
              </Empty>
            ))}
          {more}
        </section>
      </>
    ),
  };
}

function logs({ workspace, asked: { q = "", agent = "", last: given } }: Visit, stream: Stream) {
  const last = Math.min(LAST_PAGE, Math.max(FIRST_PAGE, Math.floor(Number(given)) || 0));
  const hasAgents = stream !== "usage",
    entries = readLogs(workspace, [stream], last, `${q} ${hasAgents ? agent : ""}`).reverse();
  const { recent, names } = transact(workspace, ({ db }) => {
    const ids = new Set(entries.flatMap((entry) => "agent_id" in entry && entry.agent_id || []));
    const recent = agents.select(db, "ORDER BY id = ? DESC, seq DESC LIMIT ?", agent, MOST_AGENTS);
    return { recent, names: new Map([...ids].map((id) => [id, agents.find(db, id)])) };
  });
  const nameOf = (id: string | null) => names.get(id!) && displayName(names.get(id!)!);
  const choices = recent.map((agent): [string, string] => [agent.id, displayName(agent)]).sort((one, other) =>
    one[1].localeCompare(other[1])
  );
  const further = `/history/${stream}?${new URLSearchParams({ q, agent, last: String(5 * last) })}`;
  return {
    filters: (
      <Filters label="Filter by any words, such as a type, an id or a path" value={q}>
        {hasAgents && <Choice name="agent" label="Every agent" value={agent} choices={choices} />}
      </Filters>
    ),
    rows: entries.map((entry, at) => (
      <LogRow key={at} entry={entry} who={"agent_id" in entry ? nameOf(entry.agent_id) : entry.role} />
    )),
    more: entries.length === last &&
      (last < LAST_PAGE ? <a class="more" href={further} data-stay>Show more</a> : (
        <p class="more">
          These are the newest {number(last)}. Filter, or run <code>fmg logs</code>, for older ones.
        </p>
      )),
  };
}

async function decisions({ workspace, asked: { q = "" } }: Visit) {
  const { data } = q.trim()
    ? await perform(searchDecisions, workspace, { query: q, limit: FIRST_PAGE })
    : await perform(listDecisions, workspace, { limit: FIRST_PAGE });
  return {
    filters: <Filters label="Search the decisions" value={q} />,
    rows: data.map(({ id, title, rationale, status, scopes, subject_id, created_at, file }) => (
      <Row
        key={id}
        id={id}
        to={subject_id?.startsWith("chg_")
          ? `/changesets/${subject_id}`
          : subject_id?.startsWith("cfl_")
          ? `/conflicts/${subject_id}`
          : undefined}
        title={clipped(title, 400)}
        detail={
          <span class="whole">
            {clipped(rationale, 400)} {file && <code>{file}</code>}{" "}
            {scopes.slice(0, 4).map((scope) => [<ScopeTag key={scope.key} scope={scope} />, " "])}
          </span>
        }
        end={
          <>
            <Time at={created_at} />
            <Badge of={status} />
          </>
        }
      />
    )),
    more: data.length === FIRST_PAGE && <p class="more">These are the first {FIRST_PAGE}. Search to narrow them.</p>,
  };
}
