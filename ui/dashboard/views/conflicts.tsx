/** @jsxImportSource hono/jsx */
import { transact } from "../../../core/coordination/workspace.ts";
import { readNamedConflicts } from "../../../core/overview/fleet.ts";
import { collisionOf } from "../collisions.ts";
import { Card, number } from "../parts/basics.tsx";
import { CollisionList, NoCollisions, ScanNote } from "../parts/collision_list.tsx";
import type { Page, Visit } from "../view.ts";

const MOST_SETTLED = 20;

/** The open conflicts, and the last that were settled. */
export function conflicts({ workspace, look, collisions: { worst: shown, open: total } }: Visit): Page {
  const settled = transact(workspace, (tx) => readNamedConflicts(tx, MOST_SETTLED, "settled"));
  return {
    title: "Conflicts",
    lead: "A HIGH is proved, and blocks acceptance. A MEDIUM is worth a word between the owners.",
    body: (
      <>
        <Card title="Open" count={total} aside={<ScanNote look={look} />}>
          {total === 0 ? <NoCollisions look={look} /> : <CollisionList collisions={shown} />}
          {total > shown.length && (
            <p class="more">
              {number(total - shown.length)} more are listed by <code>fmg conflicts list</code>.
            </p>
          )}
        </Card>
        {settled.length > 0 && (
          <Card title="Settled">
            <CollisionList collisions={settled.map(collisionOf)} />
          </Card>
        )}
      </>
    ),
  };
}
