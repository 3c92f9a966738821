/** @jsxImportSource hono/jsx */
import type { Child } from "hono/jsx";
import type { Activity } from "../../../core/clients/activity.ts";
import { formatScope, type Scope } from "../../../core/conflicts/scope.ts";
import type { Event } from "../../../core/ledger/events.ts";
import type { LogEntry } from "../../../core/pipeline/logs.ts";
import type { UsageRecord } from "../../../core/workers/spend.ts";
import { Badge, clipped, dollars, Id, number, Time } from "./basics.tsx";

/** What a row says of an entry. The `key` keeps it open while newer ones arrive above it. */
interface Summary {
  key: string | number;
  kind: Child;
  words: Child;
  to?: string;
}

/** The fields of events' payloads that say something in a few words. */
type Payload =
  & Partial<Record<"summary" | "resolution" | "message" | "reason" | "title" | "name", string>>
  & Partial<Record<"from" | "to" | "task" | "task_id" | "changeset_id", string>>
  & { conflict?: { explanation: string }; scope?: Scope; passed?: boolean };

const SHOWN_WORDS = 300, SHOWN_JSON = 6000;

/** One entry of any log in a line, which opens to all of it. */
export function LogRow({ entry, who }: { entry: LogEntry; who: string | undefined }) {
  const { key, kind, words, to } = entry.stream === "events"
    ? ofEvent(entry)
    : entry.stream === "usage"
    ? ofCall(entry)
    : ofActivity(entry);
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

function ofCall({ at, feature, task, model, input_tokens, output_tokens, cost_usd, status }: UsageRecord): Summary {
  const tokens = `${number(input_tokens)} in, ${number(output_tokens)} out`;
  return {
    key: `${at}${task}`,
    kind: (
      <>
        <Badge of={status} /> <code>{model}</code>
      </>
    ),
    words: `${feature} ${task ?? ""} · ${tokens} · ${dollars(cost_usd)}`,
    to: `/pipeline/${feature}`,
  };
}

function ofActivity({ at, kind, tool, detail, subject, agent_id }: Activity): Summary {
  const denial = kind === "denied" && (
    <>
      <Badge of="denied" /> {detail}
    </>
  );
  return {
    key: `${at}${agent_id}`,
    kind: denial || <code>{kind === "change" ? detail : tool}</code>,
    words: <code>{clipped(subject, SHOWN_WORDS)}</code>,
  };
}

function ofEvent({ seq, event_type, entity_id, ...event }: Event): Summary {
  const payload = (event.payload ?? {}) as Payload, words = wordsOf(payload);
  const pages: Record<string, string> = {
    cfl: `/conflicts/${entity_id}`,
    chg: `/changesets/${entity_id}`,
    fea: `/pipeline/${entity_id}`,
    val: `/changesets/${payload.changeset_id}`,
  };
  return {
    key: seq,
    kind: <code>{event_type}</code>,
    words: words ? clipped(words, SHOWN_WORDS) : <Id of={entity_id} />,
    to: pages[entity_id.slice(0, 3)],
  };
}

function wordsOf(payload: Payload): string {
  const { conflict, summary, resolution, message, reason, title, name, scope, passed, from, to } = payload;
  const verdict = passed === undefined ? undefined : passed ? "passed" : "failed";
  const said = conflict?.explanation ?? summary ?? resolution ?? message ?? reason ?? title ?? name;
  // An intent's task is long text. A feature's is a short id.
  const task = payload.task_id === undefined && payload.task;
  return [said ?? (scope ? formatScope(scope) : verdict), task, to && `${from ?? ""} → ${to}`]
    .filter((part) => typeof part === "string").join(" · ");
}
