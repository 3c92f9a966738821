/** @jsxImportSource hono/jsx */
import { listFeatures } from "../../../core/overview/feature_detail.ts";
import { Badge, Card, dollars, Empty, Mark, Row, toneOf } from "../parts/basics.tsx";
import type { Page, Visit } from "../view.ts";

const MOST_FEATURES = 30;

/** The newest features. */
export async function pipeline({ workspace }: Visit): Promise<Page> {
  const features = await listFeatures(workspace, MOST_FEATURES);
  return {
    title: "Pipeline",
    lead: "Each feature goes from an idea, through a spec that you approve, to verified code.",
    body: (
      <Card title="Features" count={features.length}>
        {features.map(({ id, title, stage, state, tasks, spend }) => {
          const done = tasks.filter(({ state }) => state === "done").length;
          return (
            <Row
              key={id}
              id={`feature-${id}`}
              to={`/pipeline/${id}`}
              mark={<Mark icon={stage === "done" ? "check" : "pipeline"} tone={toneOf(state)} />}
              title={title}
              detail={`${id} · ${stage === "done" ? "built" : `at ${stage}`} · ${dollars(spend.spent_usd)}`}
              end={
                <>
                  {tasks.length > 0 && (
                    <>
                      <progress value={done} max={tasks.length} aria-label="Tasks done" /> {done}/{tasks.length}
                    </>
                  )}
                  <Badge of={state} />
                </>
              }
            />
          );
        })}
        {features.length === 0 && (
          <Empty icon="pipeline" title="No features yet" command='fmg run "A REST API for notes"'>
            Start one in a terminal, or with /forge in your agent client. Its spec then waits on this page for you.
          </Empty>
        )}
      </Card>
    ),
  };
}
