/** @jsxImportSource hono/jsx */
import { agents } from "../../../core/coordination/agents.ts";
import { displayName } from "../../../core/coordination/origin.ts";
import { transact } from "../../../core/coordination/workspace.ts";
import { listDecisions, searchDecisions } from "../../../core/operations/memory.ts";
import { perform } from "../../../core/operations/operation.ts";
import { type LogEntry, readLogs, type Stream, STREAMS } from "../../../core/pipeline/logs.ts";
import { formatScope } from "../../../core/conflicts/scope.ts";
import { Badge, clipped, dollars, Empty, Id, number, Row, ScopeTag, Tabs, Time } from "../parts/basics.tsx";
import { Choice, Filters } from "../parts/forms.tsx";
import type { Page, Visit } from "../view.ts";

const EXPLAINED: Record<Stream | "decisions", string> = {
  events: "Every change to the ledger is logged here, in a hash chain.",
  mutations: "Each file that an agent changes is logged here by the hooks.",
  audit: "Each tool call that passes the guard, or is denied, is logged here.",
  usage: "Each call to a model is logged here, with its tokens and cost.",
  decisions: "Choices from ChangeSets, resolved conflicts and ADRs are kept here.",
};

const FIRST_PAGE = 50, LAST_PAGE = 1250, MOST_AGENTS = 200, SHOWN_JSON = 6000;

/** The four log streams, and the decisions. */
export async function history(visit: Visit): Promise<Page> {
  const tab = visit.asked.tab === "decisions"
    ? "decisions"
    : STREAMS.find((stream) => stream === visit.asked.tab) ?? "events";
  const tabs = Object.keys(EXPLAINED).map((name) => ({ name, to: `/history/${name}`, isOn: name === tab }));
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
      <Log key={at} entry={entry} who={"agent_id" in entry ? nameOf(entry.agent_id) : entry.role} />
    )),
    more: entries.length === last &&
      (last < LAST_PAGE ? <a class="more" href={further} data-stay>Show more</a> : (
        <p class="more">
          These are the newest {number(last)}. Filter, or run <code>fmg logs</code>, for older ones.
        </p>
      )),
  };
}

function Log({ entry, who }: { entry: LogEntry; who: string | undefined }) {
  const { key, kind, words, to } = describe(entry);
  return (
    <details class="log" id={`log-${key}`}>
      <summary>
        <Time at={entry.at} />
        <span>{kind}</span>
        <bdi class="muted">{who ?? "–"}</bdi>
        <span>{to ? <a href={to}>{words}</a> : words}</span>
      </summary>
      <pre class="output" tabindex={0}>{clipped(JSON.stringify(entry, null, 2), SHOWN_JSON)}</pre>
    </details>
  );
}

function describe(entry: LogEntry) {
  if (entry.stream === "usage") {
    const { feature, task, model, input_tokens, output_tokens, cost_usd, status } = entry;
    const words = `${feature} ${task ?? ""} · ${number(input_tokens)} in, ${number(output_tokens)} out · ${
      dollars(cost_usd)
    }`;
    return {
      key: `${entry.at}${task}`,
      kind: (
        <>
          <Badge of={status} /> <code>{model}</code>
        </>
      ),
      words,
      to: `/pipeline/${feature}`,
    };
  }
  if (entry.stream !== "events") {
    const { kind, tool, detail, subject, agent_id } = entry;
    const what = kind === "denied"
      ? (
        <>
          <Badge of="denied" /> {detail}
        </>
      )
      : <code>{kind === "change" ? detail : tool}</code>;
    return { key: `${entry.at}${agent_id}`, kind: what, words: <code>{clipped(subject, 300)}</code> };
  }
  const { seq, event_type, entity_id } = entry, payload = (entry.payload ?? {}) as Record<string, unknown>;
  const { conflict, scope, from, to } = payload as {
    conflict?: { explanation: string };
    scope?: Parameters<typeof formatScope>[0];
    from?: string;
    to?: string;
  };
  const said = ["summary", "resolution", "message", "reason", "title", "name"].map((field) => payload[field]).find((
    value,
  ) => typeof value === "string");
  const passed = typeof payload.passed === "boolean" && (payload.passed ? "passed" : "failed");
  const text = [
    conflict?.explanation ?? said ?? (scope?.key ? formatScope(scope) : passed),
    payload.task_id === undefined && payload.task,
    to && `${from ?? ""} → ${to}`,
  ].filter((part) => typeof part === "string").join(" · ");
  const pages: Record<string, unknown> = {
    cfl: `/conflicts/${entity_id}`,
    chg: `/changesets/${entity_id}`,
    fea: `/pipeline/${entity_id}`,
    val: `/changesets/${payload.changeset_id}`,
  };
  return {
    key: seq,
    kind: <code>{event_type}</code>,
    words: text ? clipped(text, 300) : <Id of={entity_id} />,
    to: pages[entity_id.slice(0, 3)] as string | undefined,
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
