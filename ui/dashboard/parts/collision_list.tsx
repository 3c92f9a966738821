/** @jsxImportSource hono/jsx */
import type { Collision } from "../collisions.ts";
import type { WorktreeLook } from "../worktree_watch.ts";
import { Badge, clipped, counted, Empty, Row, Sentence, Time } from "./basics.tsx";
import { Icon } from "./icon.tsx";

/** Collisions, each leading to its page. */
export function CollisionList({ collisions, brief }: { collisions: Collision[]; brief?: boolean }) {
  return (
    <div class="rows">
      {collisions.map(({ id, severity, subject, explanation, status, kind, inCode, parties, at }) => (
        <Row
          key={id}
          id={id}
          to={`/conflicts/${id}`}
          mark={
            <span class="severity">
              <Badge of={severity} />
            </span>
          }
          title={[
            <span key="who" class="pair">
              <bdi>{parties[0].name}</bdi>
              <Icon name="swap" />
              <bdi>{parties[1].name}</bdi>
            </span>,
            <code key="what">{clipped(subject, 120)}</code>,
          ]}
          detail={!brief && <Sentence text={clipped(explanation, 300)} />}
          end={[
            status !== "OPEN" && <Badge key="status" of={status} />,
            <span key="how" class="wide-only">
              {inCode
                ? "in the code"
                : !brief && at
                ? <Time at={at} />
                : status === "OPEN" && kind.replaceAll("_", " ")}
            </span>,
          ]}
        />
      ))}
    </div>
  );
}

/** Says that nothing clashes, as far as that is known. */
export function NoCollisions({ look }: { look: WorktreeLook | undefined }) {
  return (
    <Empty icon="check" title={look?.scan ? "Nothing collides" : "No declared conflicts"}>
      Clashes between what agents declare, and between the code in their worktrees, show here as they arise.
    </Empty>
  );
}

/** When the code was last scanned, and whether all of it could be. */
export function ScanNote({ look }: { look: WorktreeLook | undefined }) {
  if (!look) return <span>Scanning the code…</span>;
  if (!look.scan) return <span class="red-text">The scan failed: {clipped(look.problem!, 200)}</span>;
  const gaps = look.scan.coverage.gaps.filter(({ reason }) => reason !== "unsupported language");
  const which = gaps.slice(0, 10).map(({ side, path, reason }) => `${side}: ${path ?? "all"} (${reason})`).join("\n");
  return (
    <span>
      Code scanned <Time at={look.at} />
      {gaps.length > 0 && <span class="amber-text" title={which}>, with {counted(gaps.length, "gap")}</span>}
    </span>
  );
}
