/** @jsxImportSource hono/jsx */
import type { FeatureReport } from "../../../core/pipeline/report.ts";
import { clipped, toneOf } from "./basics.tsx";

type Task = FeatureReport["tasks"][number];

const BOX = { width: 196, height: 52 }, GAP = { x: 44, y: 12 }, MARGIN = 16;

/** The tasks in columns, each to the right of all that it depends on. */
export function TaskGraph({ tasks }: { tasks: Task[] }) {
  const byId = new Map(tasks.map((task) => [task.id, task])), depths = new Map<string, number>();
  function depthOf({ id, depends_on }: Task): number {
    if (!depths.has(id)) depths.set(id, Math.max(-1, ...depends_on.map((needed) => depthOf(byId.get(needed)!))) + 1);
    return depths.get(id)!;
  }
  const columns = Map.groupBy(tasks, depthOf);
  const places = new Map(
    [...columns].flatMap(([depth, column]) =>
      column.map((
        { id },
        row,
      ) => [id, { x: MARGIN + depth * (BOX.width + GAP.x), y: MARGIN + row * (BOX.height + GAP.y) }])
    ),
  );
  const far = (axis: "x" | "y") => Math.max(...[...places.values()].map((place) => place[axis])) + MARGIN;
  return (
    <div class="graph" tabindex={0} role="group" aria-label="The tasks and what each depends on">
      <svg width={far("x") + BOX.width} height={far("y") + BOX.height}>
        {tasks.flatMap(({ id, depends_on }) =>
          depends_on.map((needed) => {
            const from = places.get(needed)!, to = places.get(id)!, x = from.x + BOX.width;
            const [start, end] = [from.y + BOX.height / 2, to.y + BOX.height / 2];
            return (
              <path
                key={id + needed}
                d={`M${x} ${start}C${x + GAP.x / 2} ${start} ${to.x - GAP.x / 2} ${end} ${to.x} ${end}`}
              />
            );
          })
        )}
        {tasks.map(({ id, title, role, state, intent_id, depends_on }) => {
          const { x, y } = places.get(id)!;
          return (
            <a
              key={id}
              id={`task-${id}`}
              class={`task ${toneOf(state)} ${state}`}
              href={state === "done" ? `/changesets/${intent_id}` : undefined}
            >
              <title>
                {id}: {title} ({role}, {state}
                {depends_on.length > 0 && `, after ${depends_on.join(", ")}`})
              </title>
              <rect x={x} y={y} {...BOX} rx={8} />
              <circle cx={x + 15} cy={y + 17} r={4} />
              <text class="meta" x={x + 26} y={y + 21}>{id} · {clipped(role, 11)}</text>
              <text class="state" x={x + BOX.width - 10} y={y + 21} text-anchor="end">{state}</text>
              <text x={x + 11} y={y + 40}>{clipped(title, 27)}</text>
            </a>
          );
        })}
      </svg>
    </div>
  );
}
