import { transact, type Workspace } from "../../core/coordination/workspace.ts";
import { countStranded } from "../../core/overview/fleet.ts";
import { openFeatures } from "../../core/pipeline/features.ts";
import { type FeatureReport, reportFeature } from "../../core/pipeline/report.ts";
import { readBreakers } from "../../core/workers/breaker.ts";
import { counted, type Tone } from "./parts/basics.tsx";
import type { IconName } from "./parts/icon.tsx";
import type { Visit } from "./view.ts";

/** Something that waits for the operator. It is done on the page at `to`, or by a `command`. */
interface Need {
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
export function needsOf(visit: Visit): Need[] {
  const needs = [
    ...visit.features.map(featureNeed),
    ...conflictNeeds(visit),
    ...landingNeeds(visit),
    ...otherNeeds(visit),
  ];
  return needs.filter((need) => !!need);
}

function conflictNeeds({ collisions }: Visit): (Need | false)[] {
  const shown = collisions.worst.filter(({ severity }) => severity === "HIGH").slice(0, MOST_CONFLICTS);
  const look = { icon: "conflict", tone: "red" } as const, more = collisions.high - shown.length;
  return [
    ...shown.map(({ id, parties: [one, other], explanation }) => ({
      id,
      ...look,
      title: `${one.name} clashes with ${other.name}`,
      detail: explanation,
      to: `/conflicts/${id}`,
      verb: "Review",
    })),
    more > 0 && {
      id: "high",
      ...look,
      title: counted(more, "more HIGH conflict"),
      detail: "Each blocks acceptance until it is resolved or the code changes.",
      to: "/conflicts",
      verb: "See all",
    },
  ];
}

function landingNeeds({ queue }: Visit): (Need | false)[] {
  return [
    ...queue.returned.map(({ changeset: { id, summary, returned } }): Need => ({
      id,
      icon: "cross",
      tone: "amber",
      title: `Could not land: ${summary}`,
      detail: returned!.message,
      to: "/landing",
      verb: "See why",
    })),
    queue.total_queued > 0 && !queue.is_landing && {
      id: "queue",
      icon: "landing",
      tone: "green",
      title: `${counted(queue.total_queued, "ChangeSet")} ready to land`,
      detail: queue.queued.map(({ changeset }) => changeset.summary).join(" · "),
      to: "/landing",
      verb: "Open",
    },
  ];
}

function otherNeeds({ workspace }: Visit): (Need | false)[] {
  const stranded = transact(workspace, countStranded), { untrusted } = workspace.config;
  return [
    ...readBreakers(workspace).filter(({ state }) => state === "open").map(({ provider, last_error }): Need => ({
      id: provider,
      icon: "warning",
      tone: "red",
      title: `Calls to ${provider} are stopped`,
      detail: last_error,
      to: "/spend",
      verb: "See why",
    })),
    stranded > 0 && {
      id: "stranded",
      icon: "history",
      tone: "amber",
      title: `${counted(stranded, "intent")} stranded`,
      detail: "The owner has gone quiet. Another agent can adopt the work.",
      to: "/fleet",
      verb: "See who",
    },
    untrusted.length > 0 && {
      id: "trust",
      icon: "warning",
      tone: "amber",
      title: `${counted(untrusted.length, "setting")} waiting for your trust`,
      detail: untrusted.map(({ key }) => key).join(", "),
      command: "fmg trust",
    },
  ];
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
    const detail = awaiting.edited
      ? "It has changed since you approved it."
      : `${id} · ${criteria.length} ${criteria.length === 1 ? "criterion" : "criteria"}`;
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
