import type { Child } from "hono/jsx";
import type { Workspace } from "../../core/coordination/workspace.ts";
import type { readLandingQueue } from "../../core/overview/landing_queue.ts";
import type { FeatureReport } from "../../core/pipeline/report.ts";
import type { readCollisions } from "./collisions.ts";
import type { WorktreeLook } from "./worktree_watch.ts";

/** What a view is given. */
export interface Visit {
  workspace: Workspace;
  /** The parts of the path, and the query. */
  asked: Record<string, string | undefined>;
  /** The newest open features. */
  features: FeatureReport[];
  /** The last look at the worktrees, if there has been one. */
  look: WorktreeLook | undefined;
  /** With as many entries as this view shows. */
  queue: ReturnType<typeof readLandingQueue>;
  collisions: ReturnType<typeof readCollisions>;
}

/** What a view gives. */
export interface Page {
  title: string;
  /** Under the title. */
  lead?: Child;
  /** The list that it is one of. */
  parent?: [label: string, path: string];
  actions?: Child;
  body: Child;
}

/** One screen of the dashboard. */
export type View = (visit: Visit) => Page | Promise<Page>;
