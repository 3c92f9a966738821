import { transact, type Workspace } from "../../core/coordination/workspace.ts";
import { countStranded } from "../../core/overview/fleet.ts";
import { readLandingQueue } from "../../core/overview/landing_queue.ts";
import { openFeatures } from "../../core/pipeline/features.ts";
import { type FeatureReport, reportFeature } from "../../core/pipeline/report.ts";
import { readBreakers } from "../../core/workers/breaker.ts";

import { counted, type Tone } from "./parts/basics.tsx";
import type { IconName } from "./parts/icon.tsx";
import type { Visit } from "./view.ts";

/** Something that waits for the operator. It is done on the page at `to`, or by a `command`. */
export interface Need {
  id: string;
  icon: IconName;
  tone: Tone;
  title: string;
  detail: string;
  to?: string;
  verb?: string;
  command?: string;
}

const MOST_CONFLICTS = 3, MOST_FEATURES = 20;

/** What waits for the operator. */
export function needsOf({ workspace, features, collisions }: Visit): Need[] {
  const { queue, stranded } = transact(
    workspace,
    (tx) => ({ queue: readLandingQueue(tx, 3), stranded: countStranded(tx) }),
  );
  const high = collisions.worst.filter(({ severity }) => severity === "HIGH"), { untrusted } = workspace.config;
  const moreHigh = collisions.high - MOST_CONFLICTS;
  const needs: (Need | false | undefined)[] = [
    ...features.map(featureNeed),
    ...high.slice(0, MOST_CONFLICTS).map(({ id, parties: [one, other], explanation }): Need => ({
      ...{ id, icon: "conflict", tone: "red", to: `/conflicts/${id}`, verb: "Review" },
      title: `${one.name} clashes with ${other.name}`,
      detail: explanation,
    })),
    moreHigh > 0 && {
      ...{ id: "high", icon: "conflict", tone: "red", to: "/conflicts", verb: "See all" },
      title: counted(moreHigh, "more HIGH conflict"),
      detail: "Each blocks acceptance until it is resolved or the code changes.",
    },
    ...readBreakers(workspace).filter(({ state }) => state === "open").map(({ provider, last_error }): Need => (
      {
        id: provider,
        icon: "warning",
        tone: "red",
        title: `Calls to ${provider} are stopped`,
        detail: last_error,
        to: "/spend",
        verb: "See why",
      }
    )),
    ...queue.returned.map(({ changeset: { id, summary, returned } }): Need => (
      {
        id,
        icon: "cross",
        tone: "amber",
        title: `Could not land: ${summary}`,
        detail: returned!.message,
        to: "/landing",
        verb: "See why",
      }
    )),
    queue.total_queued > 0 && !queue.is_landing && {
      ...{ id: "queue", icon: "landing", tone: "green", to: "/landing", verb: "Open" },
      title: `${counted(queue.total_queued, "ChangeSet")} ready to land`,
      detail: queue.queued.map(({ changeset }) => changeset.summary).join(" · "),
    },
    stranded > 0 && {
      ...{ id: "stranded", icon: "history", tone: "amber", to: "/fleet", verb: "See who" },
      title: `${counted(stranded, "intent")} stranded`,
      detail: "The owner has gone quiet. Another agent can adopt the work.",
    },
    untrusted.length > 0 && {
      ...{ id: "trust", icon: "warning", tone: "amber", command: "fmg trust" },
      title: `${counted(untrusted.length, "setting")} waiting for your trust`,
      detail: untrusted.map(({ key }) => key).join(", "),
    },
  ];
  return needs.filter((need) => !!need);
}

/** The newest open features. */
export function reportOpenFeatures(workspace: Workspace): Promise<FeatureReport[]> {
  return Promise.all(
    transact(workspace, openFeatures).slice(-MOST_FEATURES).map((feature) => reportFeature(workspace, feature)),
  );
}

/** What a feature wants of the operator, if anything. */
export function featureNeed({ id, title, state, awaiting, failure, criteria }: FeatureReport): Need | undefined {
  const about = { id, to: `/pipeline/${id}` };
  if (awaiting && state === "waiting") {
    const detail = awaiting.edited ? "It has changed since you approved it." : `${id} · ${criteria.length} criteria`;
    return {
      ...about,
      icon: "document",
      tone: "blue",
      title: `Approve the ${awaiting.artifact}: ${title}`,
      detail,
      verb: "Review",
    };
  }
  if (failure) {
    return {
      ...about,
      icon: "cross",
      tone: "red",
      title: `Failed: ${title}`,
      detail: failure.message,
      verb: "See why",
    };
  }
  if (state !== "done") return undefined;
  return {
    ...about,
    icon: "landing",
    tone: "green",
    title: `Ready to land: ${title}`,
    detail: `${id} is built and verified.`,
    verb: "Open",
  };
}
