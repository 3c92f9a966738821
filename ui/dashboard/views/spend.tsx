/** @jsxImportSource hono/jsx */
import { reportSpend } from "../../../core/specs/reports/spend.ts";
import { type Breaker, readBreakers } from "../../../core/workers/breaker.ts";
import { Badge, Card, counted, dollars, Empty, Mark, Notice, number, Row, Tabs, Time } from "../parts/basics.tsx";
import { Action } from "../parts/forms.tsx";
import type { Page, Visit } from "../view.ts";

type Report = Awaited<ReturnType<typeof reportSpend>>;
type Sum = Report["total"];

const SPANS = [
  { name: "24 hours", days: 1, bucket: "hour" },
  { name: "30 days", days: 30, bucket: "day" },
  { name: "12 months", days: 365, bucket: "week" },
] as const;

const MOST_ROWS = 15;

/** A breaker that is "open" lets nothing through, which is the opposite of what the word suggests. */
const BREAKER_WORDS = { "none": "OK", "closed": "Failing", "open": "Stopped", "half-open": "Retrying" };

const tokensOf = ({ input_tokens, output_tokens }: Sum) => input_tokens + output_tokens;

/** Tokens and dollars over time, by role and model, against the budget, and the breakers. */
export async function spend({ workspace, asked }: Visit): Promise<Page> {
  const span = SPANS.find(({ days }) => String(days) === asked.days) ?? SPANS[1],
    report = await reportSpend(workspace, span);
  const { total, advice } = report, breakers = readBreakers(workspace);
  const worst = breakers.find(({ state }) => state !== "closed") ?? breakers[0];
  const tabs = SPANS.map(({ name, days }) => ({ name, to: `/spend?days=${days}`, isOn: days === span.days }));
  return {
    title: "Spend",
    lead: `What the pipeline's calls to models have cost. Each feature stops at ${dollars(report.budget_usd)}.`,
    actions: <Tabs label="Span" tabs={tabs} />,
    body: (
      <>
        <div class="tiles">
          <Tile
            label="Cost"
            value={dollars(total.cost_usd)}
            note={total.estimated_usd > 0 ? `${dollars(total.estimated_usd)} of it estimated` : `in ${span.name}`}
          />
          <Tile
            label="Tokens"
            value={compact(tokensOf(total))}
            note={`${compact(total.input_tokens)} in, ${compact(total.output_tokens)} out`}
          />
          <Tile
            label="Calls"
            value={number(total.calls)}
            note={`${Math.round(100 * (total.cache_share ?? 0))}% of input from the cache`}
          />
          <Tile
            label="Providers"
            value={BREAKER_WORDS[worst?.state ?? "none"]}
            note={worst ? `${counted(breakers.length, "provider")} with failed calls` : "Calls go through"}
          />
        </div>
        {breakers.length > 0 && <Breakers breakers={breakers} />}
        {total.calls === 0
          ? (
            <Card title="Over time">
              <Empty icon="spend" title={`No calls in the last ${span.name}`} command='fmg run "A REST API for notes"'>
                Each call to a model is recorded before it is sent, with its role and its cost.
              </Empty>
            </Card>
          )
          : (
            <>
              <div class="columns">
                <Card title="US dollars">
                  <Chart {...report} valueOf={({ cost_usd }) => cost_usd} format={dollars} hue="hue-0" />
                </Card>
                <Card title="Tokens">
                  <Chart {...report} valueOf={tokensOf} format={compact} hue="hue-1" />
                </Card>
              </div>
              {advice.map(({ message, command }) => (
                <Notice key={message} tone="amber">{message} {command && <code>{command}</code>}</Notice>
              ))}
              <Budgets {...report} />
              <div class="columns">
                <Shares title="By role" sums={report.by_role} total={total} />
                <Shares title="By model" sums={report.by_model} total={total} />
              </div>
            </>
          )}
      </>
    ),
  };
}

function Tile({ label, value, note }: Record<"label" | "value" | "note", string>) {
  return (
    <div class="card tile">
      <span class="muted">{label}</span>
      <strong>{value}</strong>
      <span class="row-detail">{note}</span>
    </div>
  );
}

function Breakers({ breakers }: { breakers: Breaker[] }) {
  return (
    <Card
      title="Failing providers"
      aside={<Action id="reset" post="/v1/breakers/reset" label="Reset the breakers" done="Calls go through again" />}
    >
      {breakers.map(({ provider, state, failures, last_error, retry_at }) => (
        <Row
          key={provider}
          mark={<Mark icon="warning" tone={state === "open" ? "red" : "amber"} />}
          title={`${provider}: ${counted(failures, "failed call")} in a row`}
          detail={<span class="whole">{last_error}</span>}
          end={
            <>
              {state === "open" && (
                <span>
                  retries <Time at={retry_at!} />
                </span>
              )}
              <Badge of={BREAKER_WORDS[state]} tone={state === "open" ? "red" : "amber"} />
            </>
          }
        />
      ))}
    </Card>
  );
}

function Chart(
  { buckets, bucket, valueOf, format, hue }: Report & {
    valueOf(sum: Sum): number;
    format(value: number): string;
    hue: string;
  },
) {
  const highest = Math.max(...buckets.map(valueOf)) || 1, step = 10 ** Math.floor(Math.log10(highest)) / 2;
  const top = Math.ceil(highest / step) * step;
  const when = (start: string) => bucket === "hour" ? `${start.slice(11, 16)} UTC` : start.slice(0, 10);
  return (
    <figure class={`chart ${hue}`}>
      <div class="up">{[top, top / 2, 0].map((value) => <span key={value}>{format(value)}</span>)}</div>
      <svg
        viewBox={`0 0 ${buckets.length} 100`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`By the ${bucket}, up to ${format(highest)}`}
      >
        {[0.5, 50].map((y) => <line key={y} x1={0} x2={buckets.length} y1={y} y2={y} />)}
        {buckets.map((sum, at) => {
          const height = valueOf(sum) > 0 ? Math.max(1, 100 * valueOf(sum) / top) : 0;
          return (
            <rect key={at} x={at + 0.15} width={0.7} y={100 - height} height={height}>
              <title>{when(sum.start)}: {format(valueOf(sum))}</title>
            </rect>
          );
        })}
      </svg>
      <div class="along">
        <span>{when(buckets[0]!.start)}</span>
        <span>{when(buckets.at(-1)!.start)}</span>
      </div>
    </figure>
  );
}

function Budgets({ forecast: { features } }: Report) {
  if (features.length === 0) return null;
  return (
    <Card title="Open features against their budget">
      {features.slice(-MOST_ROWS).map(({ feature, spent_usd, budget_usd, expected_usd, tasks_left }) => (
        <Row
          key={feature}
          to={`/pipeline/${feature}`}
          title={feature}
          detail={!!tasks_left && expected_usd !== null &&
            `On course for ${dollars(expected_usd)}, with ${counted(tasks_left, "task")} left`}
          end={
            <>
              <progress
                class={spent_usd > 0.8 * budget_usd ? "red" : undefined}
                value={spent_usd}
                max={budget_usd}
                aria-label="Budget used"
              />{" "}
              {dollars(spent_usd)} of {dollars(budget_usd)}
            </>
          }
        />
      ))}
    </Card>
  );
}

function Shares({ title, sums, total }: { title: string; sums: Report["by_role"]; total: Sum }) {
  return (
    <Card title={title}>
      {sums.slice(0, MOST_ROWS).map((sum) => (
        <Row
          key={sum.name}
          title={sum.name}
          detail={`${counted(sum.calls, "call")} · ${compact(tokensOf(sum))} tokens`}
          end={
            <>
              <progress value={sum.cost_usd} max={total.cost_usd || 1} aria-label="Share of the cost" />
              <span class="figure sum">{dollars(sum.cost_usd)}</span>
            </>
          }
        />
      ))}
    </Card>
  );
}

function compact(count: number): string {
  const [size, unit] = count >= 1e9 ? [1e9, "B"] : count >= 1e6 ? [1e6, "M"] : count >= 1e3 ? [1e3, "k"] : [1, ""];
  return `${Number((count / size).toPrecision(3))}${unit}`;
}
