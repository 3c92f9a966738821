/** @jsxImportSource hono/jsx */
import { transact } from "../../../core/coordination/workspace.ts";
import { readConflictsBehind } from "../../../core/overview/named_conflicts.ts";
import { collisionOf } from "../collisions.ts";
import { Card, number } from "../parts/basics.tsx";
import { CollisionList, NoCollisions, ScanNote } from "../parts/collision_list.tsx";
import type { Page, Visit } from "../view.ts";

const MOST_BEHIND = 20;

/** The conflicts that lie ahead, those with work that has landed, and the last that were settled. */
export function conflicts({ workspace, look, collisions: { worst: shown, open: total } }: Visit): Page {
  const { withLanded, settled } = transact(workspace, (tx) => readConflictsBehind(tx, MOST_BEHIND));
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
        {withLanded.length > 0 && (
          <Card title="With work that has landed" aside="These block nothing">
            <CollisionList collisions={withLanded.map(collisionOf)} />
          </Card>
        )}
        {settled.length > 0 && (
          <Card title="Settled">
            <CollisionList collisions={settled.map(collisionOf)} />
          </Card>
        )}
      </>
    ),
  };
}
